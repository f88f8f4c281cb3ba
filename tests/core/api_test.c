/* What belongs to the API as a whole: reserved words, reading cells in bulk, and scratches. */
#include "core/move/question.h"
#include "support/random.h"
#include "support/suite.h"

#include <malloc.h>
#include <stdlib.h>

/* The call must fail while any one reserved word of the struct is set, and succeed otherwise. */
#define ASSERT_CHECKS_RESERVED(value, call)                                                        \
    do {                                                                                           \
        for (size_t word = 0; word < COUNT_OF((value).reserved); word++) {                         \
            (value).reserved[word] = UINT64_C(1) << (word * 9 % 64);                               \
            ck_assert_int_eq((call), HEXMAP_UNKNOWN_FIELD);                                        \
            (value).reserved[word] = 0;                                                            \
        }                                                                                          \
        ASSERT_OK(call);                                                                           \
    } while (0)

static const hexmap_hex ORIGIN = {0, 0};

START_TEST(a_draft_refuses_unknown_fields)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    hexmap_terrain terrain = {.label.name = "grass", .cost = 1};
    hexmap_barrier barrier = {.label.name = "wall"};
    hexmap_road road = {.label.name = "lane", .hexes = &ORIGIN, .hex_count = 1, .cost = 1};
    hexmap_marker marker = {.label.name = "camp"};
    hexmap_profile profile = hexmap_profile_defaults();
    profile.label.name = "foot";
    hexmap_draft *draft;
    ASSERT_CHECKS_RESERVED(settings, hexmap_draft_new(&settings, &draft));
    ASSERT_CHECKS_RESERVED(settings, hexmap_draft_set_settings(draft, &settings));
    ASSERT_CHECKS_RESERVED(terrain, hexmap_draft_set_terrain(draft, &terrain, NULL));
    ASSERT_CHECKS_RESERVED(barrier, hexmap_draft_set_barrier(draft, &barrier, NULL));
    ASSERT_CHECKS_RESERVED(road, hexmap_draft_set_road(draft, &road));
    ASSERT_CHECKS_RESERVED(marker, hexmap_draft_set_marker(draft, &marker));
    ASSERT_CHECKS_RESERVED(profile, hexmap_draft_set_profile(draft, &profile));
    hexmap_draft_free(draft);
}
END_TEST

/* The same for a request, its mover, and that mover's profile. */
#define ASSERT_CHECKS_REQUEST(request, call)                                                       \
    do {                                                                                           \
        hexmap_profile profile = hexmap_profile_defaults();                                        \
        (request).mover.profile = &profile;                                                        \
        ASSERT_CHECKS_RESERVED(request, call);                                                     \
        ASSERT_CHECKS_RESERVED((request).mover, call);                                             \
        ASSERT_CHECKS_RESERVED(profile, call);                                                     \
    } while (0)

START_TEST(movement_refuses_unknown_fields)
{
    hexmap_map *map = finish_draft(open_ground(2));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_reach_request reach = hexmap_reach_defaults();
    hexmap_path_request path = hexmap_path_defaults();
    hexmap_flow_request flow = hexmap_flow_defaults();
    hexmap_check_path_request check = hexmap_check_path_defaults();
    check.hexes = &ORIGIN;
    check.hex_count = 1;
    ASSERT_CHECKS_REQUEST(reach, hexmap_reach(map, &reach, scratch, &(hexmap_reach_result){0}));
    ASSERT_CHECKS_REQUEST(path, hexmap_path(map, &path, scratch, &(hexmap_path_result){0}));
    hexmap_regions_request parts = {0};
    ASSERT_CHECKS_REQUEST(parts, hexmap_regions(map, &parts, scratch, &(hexmap_regions_result){0}));
    ASSERT_CHECKS_REQUEST(flow, hexmap_flow(map, &flow, scratch, &(hexmap_flow_result){0}));
    ASSERT_CHECKS_REQUEST(check,
                          hexmap_check_path(map, &check, scratch, &(hexmap_check_path_result){0}));
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(sight_and_areas_refuse_unknown_fields)
{
    hexmap_map *map = finish_draft(open_ground(2));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_sight sight = hexmap_sight_defaults(map);
    hexmap_viewers viewers = hexmap_viewers_at(&ORIGIN, 1, 2);
    hexmap_shot shot;
    hexmap_seen seen;
    ASSERT_CHECKS_RESERVED(sight, hexmap_line_of_fire(map, ORIGIN, ORIGIN, &sight, scratch, &shot));
    ASSERT_CHECKS_RESERVED(sight, hexmap_view(map, &viewers, &sight, scratch, &seen));
    ASSERT_CHECKS_RESERVED(viewers, hexmap_view(map, &viewers, &sight, scratch, &seen));

    sight.reserved[0] = 1;
    const hexmap_layout *layout = &hexmap_map_settings(map)->layout;
    ck_assert(!hexmap_aim(map, ORIGIN, (hexmap_hex){1, 0}, &sight, layout).has_yaw);
    hexmap_area area = hexmap_area_disk(ORIGIN, 1);
    area.reserved[0] = 1;
    ck_assert(!hexmap_area_is_valid(&area) && !hexmap_area_contains(&area, ORIGIN));
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(aligning_refuses_unknown_fields)
{
    const hexmap_mesh mesh = {(const float[]){0, 0, 0, 9, 0, 0, 0, 0, 9}, 3,
                              (const uint32_t[]){0, 1, 2}, 1};
    const hexmap_scene scene = hexmap_scene_measure(&mesh, 1);
    hexmap_align_options options = hexmap_align_defaults(1);
    hexmap_voxels *voxels;
    ASSERT_OK(hexmap_voxels_new(&scene, 0.5, &voxels));
    hexmap_map *map;
    ASSERT_CHECKS_RESERVED(options, hexmap_align_rays(&scene, 0.5, &options, &map));
    hexmap_map_release(map);
    ASSERT_CHECKS_RESERVED(options, hexmap_align_voxels(&scene, voxels, &options, &map));
    hexmap_map_release(map);
    hexmap_voxels_free(voxels);
}
END_TEST

START_TEST(cells_read_in_bulk_are_those_read_one_by_one)
{
    enum {
        COLUMNS = 13,
        ROWS = 9,
        COUNT = COLUMNS * ROWS
    };
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 12);
    for (hexmap_coords coords = 0; coords < HEXMAP_COORDS_COUNT; coords++) {
        if (!hexmap_coords_is_grid(coords))
            continue;
        hexmap_position middle = hexmap_to_coords(random_map_hex(&seed, map), coords);
        hexmap_box box = {coords, middle.x - COLUMNS / 2, middle.y - ROWS / 2, COLUMNS, ROWS};
        hexmap_hex hexes[COUNT];
        for (int i = 0; i < COUNT; i++)
            hexes[i] = hexmap_hex_at(box.column + i % COLUMNS, box.row + i / COLUMNS, coords);
        hexmap_cell by_box[COUNT], by_list[COUNT], by_hex[COUNT];
        for (int i = 0; i < COUNT; i++)
            by_hex[i] = hexmap_map_cell(map, hexes[i]);
        ASSERT_OK(hexmap_map_box_cells(map, box, by_box));
        hexmap_map_cells(map, hexes, COUNT, by_list);
        ck_assert_int_ne(by_box[COUNT / 2].terrain, HEXMAP_NONE);
        ck_assert_mem_eq(by_box, by_hex, sizeof by_hex);
        ck_assert_mem_eq(by_list, by_hex, sizeof by_hex);
    }
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_box_within_the_map_holds_the_cells_read_one_by_one)
{
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 12);
    hexmap_box box = hexmap_map_box(map, hexmap_map_grid(map));
    for (; box.columns > 0; box.column++, box.columns--) {
        hexmap_cell *cells = calloc((size_t)box.columns * (size_t)box.rows, sizeof *cells);
        ASSERT_OK(hexmap_map_box_cells(map, box, cells));
        for (int i = 0; i < box.columns * box.rows; i++) {
            hexmap_cell cell =
                hexmap_map_cell(map, hexmap_hex_at(box.column + i % box.columns,
                                                   box.row + i / box.columns, box.coords));
            ck_assert(memcmp(&cells[i], &cell, sizeof cell) == 0);
        }
        free(cells);
    }
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_bad_box_is_refused_before_any_cell_is_written)
{
    const struct {
        hexmap_box box;
        hexmap_status status;
    } cases[] = {
        {{HEXMAP_AXIAL, 0, 0, 0, 5}, HEXMAP_OK},
        {{HEXMAP_CUBE, 0, 0, 1, 1}, HEXMAP_BAD_VALUE},
        {{HEXMAP_AXIAL, 0, 0, -1, 1}, HEXMAP_BAD_VALUE},
        {{HEXMAP_AXIAL, 0, 0, 1, -1}, HEXMAP_BAD_VALUE},
        {{HEXMAP_ODD_R, INT32_MAX, 0, 2, 1}, HEXMAP_TOO_LARGE},
        {{HEXMAP_ODD_R, 0, INT32_MIN, 1, 1}, HEXMAP_TOO_LARGE},
    };
    hexmap_map *map = finish_draft(open_ground(2));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_int_eq(hexmap_map_box_cells(map, cases[i].box, NULL), cases[i].status);
    hexmap_map_release(map);
}
END_TEST

/* Runs queries of every kind, and returns a hash of their answers. */
static uint64_t use_scratch(uint64_t seed, const hexmap_map *map, hexmap_scratch *scratch)
{
    uint64_t hash = 0;
    for (int i = 0; i < 20; i++) {
        question ask;
        question_fill(&seed, map, &ask);
        hash = question_hash(hash, map, &ask, scratch);
        hexmap_sight sight = hexmap_sight_defaults(map);
        sight.opaque = ask.blocked;
        sight.opaque_count = ask.path.mover.blocked_count;
        hexmap_viewers viewers = hexmap_viewers_at(ask.to, ask.path.to_count, 5 * i);
        hexmap_seen seen;
        EXPECT(hexmap_view(map, &viewers, &sight, scratch, &seen) == HEXMAP_OK, "view failed");
        hash += seen.count;
    }
    return hash;
}

static bool always_interrupt(void *context)
{
    (void)context;
    return true;
}

START_TEST(a_shrunk_scratch_gives_the_same_answers)
{
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 60);
    hexmap_scratch *scratch = hexmap_scratch_new();
    ck_assert_uint_eq(hexmap_scratch_bytes(scratch), 0);
    uint64_t answers = use_scratch(seed, map, scratch);
    size_t full = hexmap_scratch_bytes(scratch);
    hexmap_scratch_shrink(scratch, full);
    ck_assert_uint_eq(hexmap_scratch_bytes(scratch), full);

    hexmap_scratch_shrink(scratch, full - 1);
    ck_assert(hexmap_scratch_bytes(scratch) > 0 && hexmap_scratch_bytes(scratch) < full);
    ck_assert_uint_eq(use_scratch(seed, map, scratch), answers);
    hexmap_scratch_shrink(scratch, 0);
    ck_assert_uint_eq(hexmap_scratch_bytes(scratch), 0);
    ck_assert_uint_eq(use_scratch(seed, map, scratch), answers);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_shrunk_scratch_keeps_its_interrupt)
{
    hexmap_map *map = finish_draft(open_ground(200));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_scratch_set_interrupt(scratch, always_interrupt, NULL);
    const hexmap_reach_request everywhere = hexmap_reach_defaults();
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(hexmap_reach(map, &everywhere, scratch, &(hexmap_reach_result){0}),
                         HEXMAP_INTERRUPTED);
        hexmap_scratch_shrink(scratch, 0);
    }
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* The linker sends the library's calls of free here, where the blocks are measured. */
static size_t freed_bytes, freed_blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block)
{
    freed_bytes += malloc_usable_size(block);
    freed_blocks += block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

START_TEST(a_scratch_counts_all_that_shrinking_frees)
{
    const size_t most_rounding = 32; /* by malloc, of a block too small to be mapped by itself */
    mallopt(M_MMAP_MAX, 0);
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 60);
    hexmap_scratch *scratch = hexmap_scratch_new();
    use_scratch(seed, map, scratch);
    build_indexes(&seed, map, scratch);
    use_scratch(seed, map, scratch);

    size_t counted = hexmap_scratch_bytes(scratch);
    freed_bytes = freed_blocks = 0;
    hexmap_scratch_shrink(scratch, 0);
    size_t freed = freed_bytes, rounding = freed_blocks * most_rounding;
    ck_assert_uint_le(counted, freed);
    ck_assert_uint_ge(counted + rounding, freed);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_draft_refuses_unknown_fields);
    tcase_add_test(tests, movement_refuses_unknown_fields);
    tcase_add_test(tests, sight_and_areas_refuse_unknown_fields);
    tcase_add_test(tests, aligning_refuses_unknown_fields);
    tcase_add_loop_test(tests, cells_read_in_bulk_are_those_read_one_by_one, 0, 10);
    tcase_add_loop_test(tests, a_box_within_the_map_holds_the_cells_read_one_by_one, 0, 40);
    tcase_add_test(tests, a_bad_box_is_refused_before_any_cell_is_written);
    tcase_add_loop_test(tests, a_shrunk_scratch_gives_the_same_answers, 0, 5);
    tcase_add_test(tests, a_shrunk_scratch_keeps_its_interrupt);
    tcase_add_loop_test(tests, a_scratch_counts_all_that_shrinking_frees, 0, 10);
}
