/* What maps and edits cost: bytes against those really allocated, and the limit on work. */
#include "support/random.h"
#include "support/random_map.h"
#include "support/suite.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* What the program holds. The linker sends its calls of the allocator here. */
static size_t held_bytes, held_blocks;

static void *count_in(void *block)
{
    held_bytes += malloc_usable_size(block);
    held_blocks += block != NULL;
    return block;
}

static void *count_out(void *block)
{
    held_bytes -= malloc_usable_size(block);
    held_blocks -= block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return count_in(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return count_in(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return count_in(__real_realloc(count_out(block), size));
}

void __wrap_free(void *block)
{
    __real_free(count_out(block));
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Releases the map, which must free what it does not share with `other`. */
static void expect_to_free_its_bytes(hexmap_map *map, const hexmap_map *other)
{
    size_t claimed = hexmap_map_bytes(map, other);
    size_t bytes = held_bytes;
    size_t blocks = held_blocks;
    hexmap_map_release(map);
    bytes -= held_bytes;
    blocks -= held_blocks;
    /* Allocators differ in what they add to a block, and in how much of that is usable. */
    EXPECT(claimed + 8 * blocks >= bytes && claimed <= bytes + 24 * blocks,
           "claimed %zu, freed %zu in %zu blocks", claimed, bytes, blocks);
}

START_TEST(a_map_frees_the_bytes_that_it_reports)
{
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 40);
    ck_assert_uint_eq(hexmap_map_bytes(map, map), 0);
    for (int round = 0; round < 30; round++) {
        hexmap_map *edited = random_map_edit(&seed, map);
        bool keeps_edit = random_chance(&seed, 70);
        expect_to_free_its_bytes(keeps_edit ? map : edited, keeps_edit ? edited : map);
        map = keeps_edit ? edited : map;
    }
    expect_to_free_its_bytes(map, NULL);
}
END_TEST

START_TEST(a_map_without_indexes_shares_the_content)
{
    uint64_t seed = 1;
    hexmap_map *map = random_map(&seed, 40);
    hexmap_scratch *scratch = hexmap_scratch_new();
    ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_map *bare = hexmap_map_without_indexes(map);
    ck_assert_uint_gt(hexmap_map_index_bytes(map), 0);
    ck_assert_uint_eq(hexmap_map_index_bytes(bare), 0);
    ck_assert_uint_eq(hexmap_map_bytes(bare, NULL), hexmap_map_bytes(map, NULL));
    ck_assert_uint_lt(hexmap_map_bytes(bare, map), 1024);
    hexmap_map_release(map);
    expect_to_free_its_bytes(bare, NULL);
    hexmap_scratch_free(scratch);
}
END_TEST

enum {
    RADIUS = 100,
    WORK = 2000
};

static const hexmap_shape hexagon = {HEXMAP_HEXAGON, .radius = RADIUS};

/* Grass, with a fence by each hex near the centre. */
static hexmap_map *meadow(void)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    ASSERT_OK(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "grass"}, .cost = 2}, NULL));
    ASSERT_OK(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "sand"}, .cost = 3}, NULL));
    ASSERT_OK(hexmap_draft_set_barrier(draft, &(hexmap_barrier){.label.name = "fence"}, NULL));
    ASSERT_OK(hexmap_draft_fill(draft, hexagon, 1));
    /* This many edges leave their table due to grow. */
    for (int32_t i = 0; i < 2048; i++)
        EXPECT(hexmap_draft_set_edge(draft, (hexmap_hex){i % 50, i / 50}, 0, 1) == HEXMAP_OK,
               "edge");
    hexmap_map *map;
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

enum {
    ONE_CELL,
    BEYOND_THE_RIM,
    OFF_THE_RIM,
    FILL,
    ONE_EDGE_TOO_MANY,
    OPAQUE_FENCE,
    NO_SAND,
    EDITS
};

static hexmap_status make_edit(hexmap_draft *draft, int edit)
{
    switch (edit) {
    case ONE_CELL:
        return hexmap_draft_set_cell(draft, (hexmap_hex){1, 1}, (hexmap_cell){2, 0});
    case BEYOND_THE_RIM:
        return hexmap_draft_set_cell(draft, (hexmap_hex){0, RADIUS + 1}, (hexmap_cell){1, 0});
    case OFF_THE_RIM:
        return hexmap_draft_set_cell(draft, (hexmap_hex){0, RADIUS}, (hexmap_cell){0, 0});
    case FILL:
        return hexmap_draft_fill(draft, hexagon, 2);
    case ONE_EDGE_TOO_MANY:
        return hexmap_draft_set_edge(draft, (hexmap_hex){-5, -5}, 0, 1);
    case OPAQUE_FENCE:
        return hexmap_draft_set_barrier(draft, &(hexmap_barrier){{.name = "fence"}, .opaque = true},
                                        NULL);
    default:
        return hexmap_draft_remove(draft, HEXMAP_TERRAINS, "sand");
    }
}

START_TEST(a_long_step_is_refused_and_can_be_taken_later)
{
    hexmap_map *map = meadow();
    hexmap_map *edited;
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    hexmap_draft_limit_work(draft, WORK);
    hexmap_status made = make_edit(draft, _i);
    hexmap_status status = made == HEXMAP_OK ? hexmap_draft_finish(draft, &edited, NULL) : made;
    ck_assert_int_eq(status, _i == ONE_CELL ? HEXMAP_OK : HEXMAP_INTERRUPTED);
    if (status != HEXMAP_OK) {
        ck_assert_int_eq(hexmap_draft_finish(draft, &edited, NULL), HEXMAP_INTERRUPTED);
        hexmap_draft_limit_work(draft, SIZE_MAX);
        ASSERT_OK(
            hexmap_draft_conclude(draft, made == HEXMAP_OK ? made : make_edit(draft, _i), &edited));
    }
    ck_assert_uint_eq(hexmap_map_hex_count(edited),
                      hexmap_map_hex_count(map) + (_i == BEYOND_THE_RIM) - (_i == OFF_THE_RIM));
    ck_assert_uint_eq(hexmap_map_edge_count(edited),
                      hexmap_map_edge_count(map) + (_i == ONE_EDGE_TOO_MANY));
    hexmap_map_release(edited);
    hexmap_map_release(map);
}
END_TEST

/* Gives the meadow a short road and a marker, both named after their number. */
static hexmap_status add_lane(hexmap_draft *draft, int32_t number, int32_t row)
{
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    hexmap_hex hexes[2] = {{number % 99 - 50, row}, {number % 99 - 49, row}};
    hexmap_road road = {.label.name = name, .hexes = hexes, .hex_count = 2, .cost = 1};
    hexmap_status status = hexmap_draft_set_road(draft, &road);
    return status == HEXMAP_OK ? hexmap_draft_set_marker(
                                     draft, &(hexmap_marker){.label = road.label, .hex = hexes[0]})
                               : status;
}

START_TEST(one_of_many_roads_takes_little_work_and_memory)
{
    const int32_t lanes = 9000;
    hexmap_map *bare = meadow();
    hexmap_map *map;
    hexmap_map *edited;
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_from(bare, &draft));
    for (int32_t i = 0; i < lanes; i++)
        EXPECT(add_lane(draft, i, i / 99 - 49) == HEXMAP_OK, "lane");
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));

    ASSERT_OK(hexmap_draft_from(map, &draft));
    hexmap_draft_limit_work(draft, WORK);
    hexmap_status status = _i == 0   ? add_lane(draft, lanes, 48)
                           : _i == 1 ? add_lane(draft, 7, 48)
                                     : hexmap_draft_remove(draft, HEXMAP_ROADS, "7");
    ASSERT_OK(hexmap_draft_conclude(draft, status, &edited));
    ck_assert_uint_lt(hexmap_map_bytes(edited, map), 24000);
    expect_to_free_its_bytes(edited, map);
    expect_to_free_its_bytes(map, bare);
    hexmap_map_release(bare);
}
END_TEST

START_TEST(removing_the_last_terrain_copies_no_cells)
{
    hexmap_map *map = meadow();
    hexmap_map *edited;
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    ASSERT_OK(hexmap_draft_conclude(draft, make_edit(draft, NO_SAND), &edited));
    ck_assert_uint_eq(hexmap_map_count(edited, HEXMAP_TERRAINS), 1);
    ck_assert_uint_lt(hexmap_map_bytes(edited, map), 2048);
    hexmap_map_release(edited);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_map_frees_the_bytes_that_it_reports, 0, 60);
    tcase_add_test(tests, a_map_without_indexes_shares_the_content);
    tcase_add_loop_test(tests, a_long_step_is_refused_and_can_be_taken_later, 0, EDITS);
    tcase_add_loop_test(tests, one_of_many_roads_takes_little_work_and_memory, 0, 3);
    tcase_add_test(tests, removing_the_last_terrain_copies_no_cells);
}
