/* Maps and drafts, against a plain model of their content. */
#include "core/storage/frame.h"
#include "support/random.h"
#include "support/suite.h"

#include <hexmap.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REACH = 40, /* the model holds axial coordinates within this */
    SPAN = 2 * REACH + 1,
    TERRAINS = 3,
    VERSIONS = 12
};

static const char *const terrain_names[] = {NULL, "grass", "wood", "lake"};

/* The obvious way to hold a map. */
typedef struct model {
    hexmap_cell cells[SPAN][SPAN];
    double normals[SPAN][SPAN];
    hexmap_id edges[SPAN][SPAN][HEXMAP_HEXTORS];
} model;

#define AT(array, hex) (array)[(hex).r + REACH][(hex).q + REACH]

static hexmap_draft *new_draft(hexmap_coords coords)
{
    hexmap_settings settings = hexmap_settings_defaults(coords);
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    for (int id = 1; id <= TERRAINS; id++) {
        hexmap_terrain terrain = {.label.name = terrain_names[id], .cost = id};
        ASSERT_OK(hexmap_draft_set_terrain(draft, &terrain, NULL));
    }
    ASSERT_OK(hexmap_draft_set_barrier(draft, &(hexmap_barrier){.label.name = "river"}, NULL));
    ASSERT_OK(hexmap_draft_set_barrier(draft, &(hexmap_barrier){.label.name = "wall"}, NULL));
    return draft;
}

static hexmap_map *finish(hexmap_draft *draft)
{
    hexmap_map *map;
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static hexmap_map *shaped(hexmap_coords coords, hexmap_shape shape)
{
    hexmap_draft *draft = new_draft(coords);
    ASSERT_OK(hexmap_draft_fill(draft, shape, 1));
    return finish(draft);
}

START_TEST(frames_number_each_hex_once_and_keep_the_rim_apart)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 200 && hexmap_coords_is_grid((hexmap_coords)_i); round++) {
        hexmap_box box = {(hexmap_coords)_i, random_between(&seed, -9, 9),
                          random_between(&seed, -9, 9), random_between(&seed, 1, 7),
                          random_between(&seed, 1, 7)};
        frame grid = hexmap_frame_for(box);
        bool inside[128] = {false};
        EXPECT(grid.size <= COUNT_OF(inside), "size %u", grid.size);
        for (int pass = 0; pass < 2; pass++) {
            for (int32_t i = 0; i < box.columns * box.rows; i++) {
                hexmap_hex hex = hexmap_hex_at(box.column + i % box.columns,
                                               box.row + i / box.columns, box.coords);
                uint32_t index = frame_index(&grid, hex);
                EXPECT(hexmap_equal(frame_hex(&grid, index), hex), "round trip of %u", index);
                inside[index] = true;
                for (int k = 0; pass == 1 && k < HEXMAP_HEXTORS; k++) {
                    uint32_t next = frame_neighbor(&grid, index, k);
                    EXPECT(next < grid.size &&
                               inside[next] == frame_contains(&grid, hexmap_neighbor(hex, k)),
                           "neighbour %d of %u", k, index);
                }
            }
        }
    }
}
END_TEST

static void set_edge(hexmap_draft *draft, model *truth, hexmap_hex hex, int k, hexmap_id barrier)
{
    EXPECT(hexmap_draft_set_edge(draft, hex, k, barrier) == HEXMAP_OK, "set_edge");
    AT(truth->edges, hex)[k] = barrier;
    AT(truth->edges, hexmap_neighbor(hex, k))[(k + 3) % HEXMAP_HEXTORS] = barrier;
}

static void edit_at_random(hexmap_draft *draft, model *truth, int32_t reach, uint64_t *seed)
{
    hexmap_hex hex = {random_between(seed, -reach, reach), random_between(seed, -reach, reach)};
    hexmap_cell cell = {(uint16_t)random_between(seed, 0, TERRAINS),
                        (int16_t)random_between(seed, INT16_MIN, INT16_MAX)};
    EXPECT(hexmap_draft_set_cell(draft, hex, cell) == HEXMAP_OK, "set_cell");
    if (cell.terrain == HEXMAP_NONE) {
        AT(truth->cells, hex) = (hexmap_cell){0, 0};
        AT(truth->normals, hex) = 0;
        for (int k = 0; k < HEXMAP_HEXTORS; k++)
            set_edge(draft, truth, hex, k, HEXMAP_NONE);
        return;
    }
    AT(truth->cells, hex) = cell;
    if (random_chance(seed, 10)) {
        AT(truth->normals, hex) = random_real(seed, 0.1, 1);
        hexmap_normal normal = {0, 0, AT(truth->normals, hex)};
        EXPECT(hexmap_draft_set_normal(draft, hex, normal) == HEXMAP_OK, "set_normal");
    }
    int k = random_between(seed, 0, 5);
    if (AT(truth->cells, hexmap_neighbor(hex, k)).terrain != HEXMAP_NONE)
        set_edge(draft, truth, hex, k, (hexmap_id)random_between(seed, 0, 2));
}

static void expect_same(const hexmap_map *map, const model *truth)
{
    const hexmap_layout *layout = &hexmap_map_settings(map)->layout;
    hexmap_rect bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    size_t hexes = 0;
    size_t sides = 0;
    for (int32_t i = 0; i < SPAN * SPAN; i++) {
        hexmap_hex hex = {i % SPAN - REACH, i / SPAN - REACH};
        hexmap_cell cell = hexmap_map_cell(map, hex);
        EXPECT(memcmp(&cell, &AT(truth->cells, hex), sizeof cell) == 0, "cell %d", i);
        hexmap_normal normal = {0, 0, 0};
        hexmap_map_normal(map, hex, &normal);
        EXPECT(normal.up == AT(truth->normals, hex), "normal %d", i);
        hexes += cell.terrain != HEXMAP_NONE;
        for (int k = 0; k < HEXMAP_HEXTORS && cell.terrain != HEXMAP_NONE; k++) {
            EXPECT(hexmap_map_edge(map, hex, k) == AT(truth->edges, hex)[k], "edge %d", i);
            sides += AT(truth->edges, hex)[k] != HEXMAP_NONE;
            hexmap_point corner = hexmap_layout_corner(layout, hex, k);
            bounds = (hexmap_rect){{fmin(bounds.min.x, corner.x), fmin(bounds.min.y, corner.y)},
                                   {fmax(bounds.max.x, corner.x), fmax(bounds.max.y, corner.y)}};
        }
    }
    ck_assert_uint_eq(hexmap_map_hex_count(map), hexes);
    ck_assert_uint_eq(2 * hexmap_map_edge_count(map), sides);
    hexmap_rect got = hexmap_map_bounds(map, layout);
    ck_assert_double_le(fabs(got.min.x - bounds.min.x) + fabs(got.min.y - bounds.min.y) +
                            fabs(got.max.x - bounds.max.x) + fabs(got.max.y - bounds.max.y),
                        1e-9);
}

START_TEST(every_version_keeps_its_content_through_later_edits)
{
    uint64_t seed = (uint64_t)_i;
    model *truths = calloc(VERSIONS, sizeof *truths);
    hexmap_map *maps[VERSIONS];
    for (int version = 0; version < VERSIONS; version++) {
        hexmap_draft *draft;
        if (version == 0) {
            draft = new_draft((hexmap_coords)_i);
        } else {
            int parent = random_between(&seed, (version - 1) / 2, version - 1);
            truths[version] = truths[parent];
            ASSERT_OK(hexmap_draft_from(maps[parent], &draft));
        }
        int32_t reach = random_between(&seed, 3, 3 + 3 * version);
        for (int edits = random_between(&seed, 20, 1500); edits > 0; edits--)
            edit_at_random(draft, &truths[version], reach, &seed);
        maps[version] = finish(draft);
    }
    for (int version = 0; version < VERSIONS; version++) {
        expect_same(maps[version], &truths[version]);
        hexmap_map_release(maps[version]);
    }
    free(truths);
}
END_TEST

START_TEST(shapes_hold_exactly_their_hexes)
{
    int32_t radius = _i;
    hexmap_map *hexagon = shaped(HEXMAP_CUBE, (hexmap_shape){HEXMAP_HEXAGON, .radius = radius});
    hexmap_map *circle = shaped(HEXMAP_ODD_Q, (hexmap_shape){HEXMAP_CIRCLE, .radius = radius});
    hexmap_map *rectangle =
        shaped(HEXMAP_EVEN_Q, (hexmap_shape){HEXMAP_RECTANGLE, .width = radius + 1, .height = 4});
    for (int32_t i = 0; i < SPAN * SPAN; i++) {
        hexmap_hex hex = {i % SPAN - REACH, i / SPAN - REACH};
        hexmap_position at = hexmap_to_coords(hex, HEXMAP_EVEN_Q);
        int32_t column = at.x + (radius + 1) / 2;
        EXPECT(hexmap_map_contains(hexagon, hex) ==
                   (hexmap_range(hex, (hexmap_hex){0, 0}) <= radius),
               "hexagon");
        EXPECT(hexmap_map_contains(circle, hex) ==
                   (hex.q * hex.q + hex.q * hex.r + hex.r * hex.r <= radius * radius),
               "circle");
        EXPECT(hexmap_map_contains(rectangle, hex) ==
                   (column >= 0 && column <= radius && at.y >= -2 && at.y < 2),
               "rectangle");
    }
    hexmap_map_release(hexagon);
    hexmap_map_release(circle);
    hexmap_map_release(rectangle);
}
END_TEST

START_TEST(a_viewport_lists_just_the_hexes_that_overlap_it)
{
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = shaped((hexmap_coords)_i, (hexmap_shape){HEXMAP_HEXAGON, .radius = 12});
    hexmap_hex all[469];
    hexmap_hex seen[469];
    ck_assert_uint_eq(hexmap_map_hexes(map, NULL, NULL, all, COUNT_OF(all)), COUNT_OF(all));
    for (int round = 0; round < 200; round++) {
        hexmap_layout layout = hexmap_layout_squashed((hexmap_orientation)(round % 2), 2, 1.5,
                                                      random_real(&seed, 0, 1.5));
        hexmap_rect view = {.min = {random_real(&seed, -30, 25), random_real(&seed, -30, 25)}};
        view.max.x = view.min.x + (round % 3 == 1 ? 0 : random_real(&seed, 0, 30));
        view.max.y = view.min.y + (round % 3 == 2 ? 0 : random_real(&seed, 0, 30));
        size_t count = hexmap_map_hexes(map, &layout, &view, seen, COUNT_OF(seen));
        size_t next = 0;
        for (size_t i = 0; i < COUNT_OF(all); i++)
            if (hexmap_layout_overlaps(&layout, all[i], view))
                EXPECT(next < count && hexmap_equal(seen[next++], all[i]), "round %d", round);
        EXPECT(next == count, "round %d", round);
    }
    hexmap_map_release(map);
}
END_TEST

static void expect_fault(hexmap_draft *draft, hexmap_status status, const char *name)
{
    hexmap_map *map;
    hexmap_fault fault;
    ck_assert_int_eq(hexmap_draft_finish(draft, &map, &fault), status);
    ck_assert_str_eq(fault.name, name);
}

START_TEST(what_is_in_use_cannot_be_removed)
{
    const hexmap_hex center = {0, 0};
    hexmap_draft *draft = new_draft(HEXMAP_AXIAL);
    ASSERT_OK(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = 1}, 1));
    ASSERT_OK(hexmap_draft_set_edge(draft, center, 4, 1));
    hexmap_profile profile = hexmap_profile_defaults();
    profile.label.name = "boat";
    profile.costs = &(hexmap_override){"lake", 1};
    profile.cost_count = 1;
    ASSERT_OK(hexmap_draft_set_profile(draft, &profile));
    ASSERT_OK(hexmap_draft_set_marker(draft,
                                      &(hexmap_marker){.label = {.name = "spawn"}, .hex = {1, 0}}));
    hexmap_road road = {.label.name = "lane", .hexes = &center, .hex_count = 1, .cost = 1};
    ASSERT_OK(hexmap_draft_set_road(draft, &road));

    ASSERT_OK(hexmap_draft_remove(draft, HEXMAP_TERRAINS, "grass"));
    expect_fault(draft, HEXMAP_IN_USE, "grass");
    ASSERT_OK(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = 1}, 2));
    ASSERT_OK(hexmap_draft_remove(draft, HEXMAP_BARRIERS, "river"));
    expect_fault(draft, HEXMAP_IN_USE, "river");
    ASSERT_OK(hexmap_draft_set_edge(draft, center, 4, 2));
    ASSERT_OK(hexmap_draft_remove(draft, HEXMAP_TERRAINS, "lake"));
    expect_fault(draft, HEXMAP_IN_USE, "lake");
    ASSERT_OK(hexmap_draft_remove(draft, HEXMAP_PROFILES, "boat"));
    ASSERT_OK(hexmap_draft_set_cell(draft, (hexmap_hex){1, 0}, (hexmap_cell){0, 0}));
    expect_fault(draft, HEXMAP_OFF_MAP, "spawn");
    ASSERT_OK(hexmap_draft_remove(draft, HEXMAP_MARKERS, "spawn"));
    ASSERT_OK(hexmap_draft_set_cell(draft, center, (hexmap_cell){0, 0}));
    expect_fault(draft, HEXMAP_OFF_MAP, "wall");
    ASSERT_OK(hexmap_draft_set_cell(draft, center, (hexmap_cell){2, 0}));

    hexmap_map *map = finish(draft);
    ck_assert_uint_eq(hexmap_map_count(map, HEXMAP_TERRAINS), 1);
    ck_assert_str_eq(hexmap_map_terrain(map, hexmap_map_cell(map, center).terrain)->label.name,
                     "wood");
    ck_assert_str_eq(hexmap_map_barrier(map, hexmap_map_edge(map, center, 4))->label.name, "wall");
    hexmap_map_release(map);
}
END_TEST

START_TEST(the_box_is_limited_in_the_system_that_fits_best)
{
    hexmap_draft *draft = new_draft(HEXMAP_AXIAL);
    const hexmap_cell grass = {1, 0};
    for (int i = 0; i < 4; i++)
        ASSERT_OK(hexmap_draft_set_cell(
            draft, hexmap_hex_at(i % 2 * 4095, i / 2 * 4095, HEXMAP_ODD_R), grass));
    ck_assert_int_eq(hexmap_draft_set_cell(draft, (hexmap_hex){4097, 0}, grass), HEXMAP_TOO_LARGE);
    ck_assert_int_eq(hexmap_draft_set_cell(draft, (hexmap_hex){INT32_MAX, INT32_MAX}, grass),
                     HEXMAP_TOO_LARGE);
    hexmap_shape vast = {HEXMAP_HEXAGON, .radius = 2048};
    ck_assert_int_eq(hexmap_draft_fill(draft, vast, 1), HEXMAP_TOO_LARGE);
    hexmap_map *map = finish(draft);
    ck_assert_int_eq(hexmap_map_grid(map), HEXMAP_ODD_R);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, frames_number_each_hex_once_and_keep_the_rim_apart, 0,
                        HEXMAP_COORDS_COUNT);
    tcase_add_loop_test(tests, every_version_keeps_its_content_through_later_edits, 0,
                        HEXMAP_COORDS_COUNT);
    tcase_add_loop_test(tests, shapes_hold_exactly_their_hexes, 0, 30);
    tcase_add_loop_test(tests, a_viewport_lists_just_the_hexes_that_overlap_it, 0,
                        HEXMAP_COORDS_COUNT);
    tcase_add_test(tests, what_is_in_use_cannot_be_removed);
    tcase_add_test(tests, the_box_is_limited_in_the_system_that_fits_best);
}
