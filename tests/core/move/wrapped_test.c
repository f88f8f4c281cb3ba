/* What holds only of movement on maps that wrap. Other suites compare it with the references. */
#include "core/map/wrap.h"
#include "core/move/random_rules.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>

enum {
    MAP_SIZE = 10,
    HEXES_MAX = 2 * MAP_SIZE * MAP_SIZE,
    QUESTIONS = 6
};

static size_t list_hexes(const hexmap_map *map, hexmap_hex hexes[HEXES_MAX])
{
    return hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, NULL, hexes, HEXES_MAX);
}

START_TEST(the_searches_range_is_that_of_the_nearest_copy)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t state = seed;
        hexmap_map *map = random_wrapped_map(&state, MAP_SIZE);
        hexmap_hex hexes[HEXES_MAX];
        size_t count = list_hexes(map, hexes);
        for (size_t i = 0; i < count * count; i++) {
            hexmap_hex from = hexes[i / count];
            hexmap_hex to = hexes[i % count];
            EXPECT(map_own_range(map, from, to) == hexmap_wrap_range(map, from, to), "seed %d",
                   (int)seed);
        }
        hexmap_map_release(map);
    }
}
END_TEST

static void shift_hexes(hexmap_hex *hexes, size_t count, hexmap_hex shift)
{
    for (size_t i = 0; i < count; i++)
        hexes[i] = hexmap_add(hexes[i], shift);
}

static void copy_shifted_roads(const hexmap_map *map, hexmap_draft *draft, hexmap_hex shift)
{
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        hexmap_road road = *hexmap_map_road(map, id);
        hexmap_hex hexes[RANDOM_ROAD_LONGEST];
        for (size_t i = 0; i < road.hex_count; i++)
            hexes[i] = hexmap_add(road.hexes[i], shift);
        road.hexes = hexes;
        ASSERT_OK(hexmap_draft_set_road(draft, &road));
    }
}

/* The same world, with the seam somewhere else. */
static hexmap_map *shifted_map(const hexmap_map *map, hexmap_hex shift)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(hexmap_map_settings(map), &draft));
    for (hexmap_id id = 1; id <= RANDOM_TERRAINS; id++)
        ASSERT_OK(hexmap_draft_set_terrain(draft, hexmap_map_terrain(map, id), NULL));
    for (hexmap_id id = 1; id <= RANDOM_BARRIERS; id++)
        ASSERT_OK(hexmap_draft_set_barrier(draft, hexmap_map_barrier(map, id), NULL));
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++)
        ASSERT_OK(hexmap_draft_set_profile(draft, hexmap_map_profile(map, id)));
    hexmap_hex hexes[HEXES_MAX];
    size_t count = list_hexes(map, hexes);
    for (size_t i = 0; i < count; i++)
        EXPECT(hexmap_draft_set_cell(draft, hexmap_add(hexes[i], shift),
                                     hexmap_map_cell(map, hexes[i])) == HEXMAP_OK,
               "no cell");
    for (size_t i = 0; i < count * HEXMAP_HEXTORS; i++) {
        hexmap_hex hex = hexes[i / HEXMAP_HEXTORS];
        int hextor = (int)(i % HEXMAP_HEXTORS);
        hexmap_id barrier = hexmap_map_edge(map, hex, hextor);
        EXPECT(barrier == HEXMAP_NONE || hexmap_draft_set_edge(draft, hexmap_add(hex, shift),
                                                               hextor, barrier) == HEXMAP_OK,
               "no edge");
    }
    copy_shifted_roads(map, draft, shift);
    return finish_draft(draft);
}

/* It then names hexes by copies that are far from the map's own. */
static void shift_question(full_question *ask, hexmap_hex shift)
{
    question *basic = &ask->basic;
    shift_hexes(&basic->path.from, 1, shift);
    shift_hexes(basic->to, basic->path.to_count, shift);
    shift_hexes(basic->blocked, basic->path.mover.blocked_count, shift);
    shift_hexes(basic->no_stop, basic->path.mover.no_stop_count, shift);
    shift_hexes(basic->must_stop, basic->path.mover.must_stop_count, shift);
    for (size_t i = 0; i < basic->path.mover.extra_count; i++) {
        shift_hexes(ask->extra_hexes[i][0], ask->extra[i].hex_count, shift);
        shift_hexes(ask->extra_hexes[i][1], ask->extra[i].from_count, shift);
    }
}

/* Hashes one of the map's own hexes as it was before the shift. */
static uint64_t mix_hex(uint64_t hash, const hexmap_map *map, hexmap_hex hex, hexmap_hex shift,
                        hexmap_cost value)
{
    EXPECT(hexmap_equal(hex, hexmap_wrap_hex(map, hex)), "a reply names a copy");
    hex = hexmap_wrap_hex(map, hexmap_subtract(hex, shift));
    return mix_list(hash, 1, &hex, &value);
}

/* The order of a path counts. That of a reach or a flow does not, so theirs are sums. */
static uint64_t hash_answers(const hexmap_map *map, const question *ask, hexmap_hex shift,
                             hexmap_scratch *scratch)
{
    uint64_t hash = 0;
    hexmap_path_result path;
    ASSERT_OK(hexmap_path(map, &ask->path, scratch, &path));
    for (size_t i = 0; i < path.count; i++)
        hash = mix_hex(hash + (uint64_t)(path.facings ? path.facings[i] : 0), map, path.hexes[i],
                       shift, path.costs[i]);

    hexmap_reach_request reach_request = question_reach(ask);
    hexmap_reach_result reach;
    ASSERT_OK(hexmap_reach(map, &reach_request, scratch, &reach));
    for (size_t i = 0; i < reach.count; i++)
        hash += mix_hex((uint64_t)(reach.facings ? reach.facings[i] : 0), map, reach.hexes[i],
                        shift, reach.costs[i]);

    hexmap_flow_request flow_request = question_flow(ask);
    hexmap_flow_result flow = {0};
    hash += hexmap_flow(map, &flow_request, scratch, &flow); /* some movers are refused */
    for (size_t i = 0; i < flow.count; i++)
        hash += mix_hex(mix_hex(0, map, flow.next[i], shift, 0), map, flow.hexes[i], shift,
                        flow.costs[i]);
    return hash;
}

START_TEST(moving_the_whole_map_moves_every_answer)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (uint64_t seed = 0; seed < 500; seed++) {
        uint64_t state = seed;
        hexmap_map *map = full_map(&state, MAP_SIZE, true);
        hexmap_hex shift = {random_between(&state, -50, 50), 0};
        shift.r = random_between(&state, -50, 50);
        hexmap_hex repeats[2];
        hexmap_map *moved = hexmap_wrap_periods(map, repeats) == 2 ? shifted_map(map, shift) : NULL;
        if (moved && seed % 2 == 0)
            build_indexes(&state, moved, scratch);
        for (int i = 0; moved && i < QUESTIONS; i++) {
            full_question ask;
            full_question_fill(&state, map, &ask);
            if (!ask.basic.path.sight && random_chance(&state, 10))
                ask.basic.path.within = INT32_MAX;
            uint64_t hash = hash_answers(map, &ask.basic, (hexmap_hex){0, 0}, scratch);
            shift_question(&ask, shift);
            EXPECT(hash == hash_answers(moved, &ask.basic, shift, scratch), "seed %d, question %d",
                   (int)seed, i);
        }
        hexmap_map_release(map);
        hexmap_map_release(moved);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

static const hexmap_wrap open_worlds[] = {
    {.columns = 12}, {.rows = 12}, {.columns = 12, .rows = 12}, {.radius = 6}};

/* Twelve rows of grass, or the whole of a hexagon. */
static hexmap_map *open_world(hexmap_wrap wrap, hexmap_coords coords, int32_t columns)
{
    hexmap_settings settings = hexmap_settings_defaults(coords);
    settings.wrap = wrap;
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    ASSERT_OK(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){.label.name = "grass", .cost = 1}, NULL));
    for (int32_t i = 0; i < 12 * columns; i++) {
        hexmap_hex hex =
            wrap.radius > 0 ? (hexmap_hex){i, 0} : hexmap_hex_at(i % columns, i / columns, coords);
        ASSERT_OK(hexmap_draft_set_cell(draft, hex, (hexmap_cell){GROUND_GRASS, 0}));
    }
    return finish_draft(draft);
}

static bool hugs_line_to(const hexmap_map *map, const hexmap_path_result *path, hexmap_hex copy)
{
    hexmap_hex line[HEXES_MAX];
    hexmap_line_fill(path->hexes[0], copy, line);
    for (size_t i = 0; i < path->count; i++)
        if (hexmap_wrap_range(map, path->hexes[i], line[i]) > 1)
            return false;
    return true;
}

START_TEST(paths_on_open_ground_hug_the_line_to_a_nearest_copy)
{
    hexmap_map *map = open_world(open_worlds[_i % 4], _i & 4 ? HEXMAP_AXIAL : HEXMAP_ODD_R, 12);
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_hex hexes[HEXES_MAX];
    size_t count = list_hexes(map, hexes);
    for (size_t i = 0; i < count * count; i += 5) {
        hexmap_path_request request = path_between(hexes[i / count], &hexes[i % count]);
        request.mover.per_turn = request.mover.left = _i & 8 ? 3 : 0;
        hexmap_path_result path;
        EXPECT(hexmap_path(map, &request, scratch, &path) == HEXMAP_OK, "failed");
        EXPECT(path.cost == hexmap_wrap_range(map, request.from, *request.to), "not the cheapest");
        hexmap_hex copies[HEXMAP_COPIES_MAX];
        bool hugs = false;
        for (size_t k = hexmap_wrap_copies(map, request.from, *request.to, copies); k-- > 0;)
            hugs |= hugs_line_to(map, &path, copies[k]);
        EXPECT(hugs, "pair %zu strays", i);
    }
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* With this many `to` in each row, a hex is tested by looking up those around it. */
START_TEST(a_crowd_of_targets_is_found_on_both_sides_of_the_seam)
{
    enum {
        COLUMNS = 1500,
        HEXES = 12 * COLUMNS
    };
    hexmap_wrap wrap = {.columns = _i > 0 ? COLUMNS : 0, .rows = _i > 1 ? 12 : 0};
    hexmap_map *map = open_world(wrap, HEXMAP_AXIAL, COLUMNS);
    static hexmap_hex to[HEXES / 3];
    bool is_beside[12][COLUMNS] = {0};
    size_t expected = 0;
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT_OF(to); i++) {
        to[i].q = random_between(&state, 0, COLUMNS - 1);
        to[i].r = random_between(&state, 0, 11);
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            hexmap_hex hex = hexmap_wrap_hex(map, hexmap_neighbor(to[i], hextor));
            if (hexmap_map_contains(map, hex) && !is_beside[hex.r][hex.q]) {
                is_beside[hex.r][hex.q] = true;
                expected++;
            }
        }
    }
    hexmap_reach_request request = hexmap_reach_defaults();
    request.has_goal = true;
    request.to = to;
    request.to_count = COUNT_OF(to);
    request.within = request.min_within = 1;
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_reach_result reach;
    ASSERT_OK(hexmap_reach(map, &request, scratch, &reach));
    ck_assert_uint_eq(reach.count, expected);
    for (size_t i = 0; i < reach.count; i++)
        EXPECT(is_beside[reach.hexes[i].r][reach.hexes[i].q], "hex %zu is beside no target", i);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_crowd_of_targets_is_found_on_both_sides_of_the_seam, 0, 3);
    tcase_add_test(tests, the_searches_range_is_that_of_the_nearest_copy);
    tcase_add_test(tests, moving_the_whole_map_moves_every_answer);
    tcase_add_loop_test(tests, paths_on_open_ground_hug_the_line_to_a_nearest_copy, 0, 16);
}
