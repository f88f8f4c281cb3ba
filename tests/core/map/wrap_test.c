/* Maps that wrap, against a reference that tries every copy of a hex. */
#include "support/random.h"
#include "support/random_map.h"
#include "support/suite.h"

#include "core/map/wrap.h"

enum {
    MAPS = 150,
    SIZE = 9,
    FURTHEST_COPY = 14 /* periods either way */
};

static const hexmap_hex ORIGIN = {0, 0};

static hexmap_hex copy_of(const hexmap_map *map, hexmap_hex hex, int32_t i, int32_t j)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    int32_t radius = settings->wrap.radius;
    if (radius > 0)
        return (hexmap_hex){hex.q + i * (2 * radius + 1) + j * (radius + 1),
                            hex.r - i * radius - j * (2 * radius + 1)};
    hexmap_position at = hexmap_to_coords(hex, settings->coords);
    return hexmap_hex_at(at.x + i * settings->wrap.columns, at.y + j * settings->wrap.rows,
                         settings->coords);
}

static hexmap_hex random_copy(uint64_t *state, const hexmap_map *map, hexmap_hex hex)
{
    int32_t i = random_between(state, -1000, 1000);
    return copy_of(map, hex, i, random_between(state, -1000, 1000));
}

static int64_t length_of(hexmap_hex from, hexmap_hex to)
{
    hexmap_hex way = hexmap_subtract(to, from);
    return hexmap_range(from, to) * 1000000LL + way.q * way.q + way.q * way.r + way.r * way.r;
}

static bool holds(const hexmap_hex *hexes, size_t count, hexmap_hex hex)
{
    for (size_t i = 0; i < count; i++)
        if (hexmap_equal(hexes[i], hex))
            return true;
    return false;
}

static size_t slow_copies(const hexmap_map *map, hexmap_hex from, hexmap_hex to, hexmap_hex *copies)
{
    size_t count = 0;
    int64_t least = INT64_MAX;
    for (int32_t i = -FURTHEST_COPY; i <= FURTHEST_COPY; i++)
        for (int32_t j = -FURTHEST_COPY; j <= FURTHEST_COPY; j++)
            if (length_of(from, copy_of(map, to, i, j)) < least)
                least = length_of(from, copy_of(map, to, i, j));
    for (int32_t i = -FURTHEST_COPY; i <= FURTHEST_COPY; i++) {
        for (int32_t j = -FURTHEST_COPY; j <= FURTHEST_COPY; j++) {
            hexmap_hex copy = copy_of(map, to, i, j);
            if (length_of(from, copy) == least && !holds(copies, count, copy))
                copies[count++] = copy;
        }
    }
    return count;
}

static void check_way(uint64_t *state, const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex wanted[HEXMAP_COPIES_MAX];
    hexmap_hex found[HEXMAP_COPIES_MAX];
    size_t count = slow_copies(map, from, to, wanted);
    EXPECT(hexmap_wrap_copies(map, from, random_copy(state, map, to), found) == count, "count");
    for (size_t i = 0; i < count; i++)
        EXPECT(holds(found, count, wanted[i]), "a copy is missing");
    EXPECT(hexmap_wrap_range(map, from, to) == hexmap_range(from, wanted[0]), "range");

    hexmap_hex nearest = hexmap_wrap_nearest(map, from, to);
    hexmap_hex way = hexmap_subtract(nearest, from);
    EXPECT(holds(wanted, count, nearest), "not a nearest copy");
    EXPECT(hexmap_equal(hexmap_subtract(to, hexmap_wrap_nearest(map, to, from)), way), "reverse");

    hexmap_hex shift = random_map_hex(state, map);
    hexmap_hex moved = hexmap_add(from, shift);
    bool is_half_way = holds(wanted, count, hexmap_subtract(from, way));
    EXPECT(is_half_way || hexmap_equal(hexmap_wrap_nearest(map, moved, hexmap_add(to, shift)),
                                       hexmap_add(moved, way)),
           "moving both ends changed the way");
}

START_TEST(the_nearest_copies_are_those_of_a_search)
{
    uint64_t state = 1;
    for (int i = 0; i < MAPS; i++) {
        hexmap_map *map = random_wrapped_map(&state, i % 2 ? SIZE : 3);
        for (int pair = 0; pair < 60; pair++) {
            hexmap_hex from = random_map_hex(&state, map);
            EXPECT(hexmap_equal(hexmap_wrap_hex(map, random_copy(&state, map, from)), from), "own");
            check_way(&state, map, from, random_map_hex(&state, map));
        }
        hexmap_map_release(map);
    }
}
END_TEST

static void check_sides(const hexmap_map *map, hexmap_hex hex)
{
    uint32_t index = frame_index(&map->frame, hex);
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexmap_hex beyond = hexmap_wrap_hex(map, hexmap_neighbor(hex, hextor));
        EXPECT(frame_wrapped_neighbor(&map->frame, index, hextor) ==
                   frame_index(&map->frame, beyond),
               "neighbour");
        hexmap_id barrier = hexmap_map_edge(map, hex, hextor);
        EXPECT(barrier == hexmap_map_edge(map, beyond, (hextor + 3) % HEXMAP_HEXTORS), "edge");
        EXPECT((map_walls_at(map, index) >> hextor & 1) ==
                   (barrier && barrier_is_wall(hexmap_map_barrier(map, barrier))),
               "wall");
    }
    if (!(map_marks_at(map, index) & MARK_ROAD))
        return;
    for (const road_link *link = road_first_link(map->roads, index); link;
         link = road_next_link(link)) {
        hexmap_hex there = hexmap_wrap_nearest(map, hex, frame_hex(&map->frame, link->other));
        int wanted =
            hexmap_range(hex, there) == 1 ? hexmap_hextor(hex, there).hextor : HEXMAP_NO_HEXTOR;
        EXPECT(link->other == index || link->hextor == wanted, "a road's hextor");
    }
}

START_TEST(barriers_and_roads_cross_the_seam_through_edits)
{
    uint64_t state = 2;
    for (int i = 0; i < MAPS; i++) {
        hexmap_map *map = random_wrapped_map(&state, i % 2 ? SIZE : 3);
        for (int edit = 0; edit < 10; edit++) {
            hexmap_map *next =
                edit == 5 ? random_map_twin(&state, map) : random_map_edit(&state, map);
            EXPECT(edit != 5 || hexmap_map_edge_count(next) == hexmap_map_edge_count(map), "twin");
            hexmap_map_release(map);
            map = next;
            for (int tried = 0; tried < 10; tried++)
                check_sides(map, random_map_hex(&state, map));
        }
        hexmap_map_release(map);
    }
}
END_TEST

START_TEST(a_bad_wrap_is_told_apart)
{
    static const struct {
        hexmap_wrap wrap;
        hexmap_coords coords;
        hexmap_wrap_fault fault;
    } cases[] = {
        {{.columns = 3, .rows = 4}, HEXMAP_ODD_R, HEXMAP_WRAP_OK},
        {{.radius = 2047}, HEXMAP_CUBE, HEXMAP_WRAP_OK},
        {{.radius = 2048}, HEXMAP_CUBE, HEXMAP_WRAP_TOO_LARGE},
        {{.radius = INT32_MAX}, HEXMAP_CUBE, HEXMAP_WRAP_TOO_LARGE},
        {{.columns = 4098, .rows = 4096}, HEXMAP_AXIAL, HEXMAP_WRAP_TOO_LARGE},
        {{.columns = 4, .radius = 1}, HEXMAP_AXIAL, HEXMAP_WRAP_MIXED},
        {{.columns = 4}, HEXMAP_DOUBLED_WIDTH, HEXMAP_WRAP_NOT_A_GRID},
        {{.rows = 2}, HEXMAP_AXIAL, HEXMAP_WRAP_TOO_SMALL},
        {{.columns = 5}, HEXMAP_USER, HEXMAP_WRAP_ODD_COLUMNS},
        {{.rows = 5}, HEXMAP_EVEN_R, HEXMAP_WRAP_ODD_ROWS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_int_eq(hexmap_wrap_check(cases[i].wrap, cases[i].coords), cases[i].fault);
}
END_TEST

START_TEST(a_wrap_can_be_given_once_if_it_holds_every_hex)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    ASSERT_OK(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){.label.name = "a", .cost = 1}, NULL));
    ASSERT_OK(hexmap_draft_fill(draft, (hexmap_shape){.type = HEXMAP_HEXAGON, .radius = 2}, 1));
    settings.wrap.radius = 1;
    ck_assert_int_eq(hexmap_draft_set_settings(draft, &settings), HEXMAP_OFF_MAP);
    ck_assert(!hexmap_map_wraps(hexmap_draft_peek(draft)));
    settings.wrap.radius = 2;
    ASSERT_OK(hexmap_draft_set_settings(draft, &settings));
    ck_assert(hexmap_equal(hexmap_wrap_hex(hexmap_draft_peek(draft), (hexmap_hex){5, -2}), ORIGIN));
    settings.wrap.radius = 3;
    ck_assert_int_eq(hexmap_draft_set_settings(draft, &settings), HEXMAP_BAD_VALUE);
    hexmap_draft_free(draft);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_nearest_copies_are_those_of_a_search);
    tcase_add_test(tests, barriers_and_roads_cross_the_seam_through_edits);
    tcase_add_test(tests, a_bad_wrap_is_told_apart);
    tcase_add_test(tests, a_wrap_can_be_given_once_if_it_holds_every_hex);
}
