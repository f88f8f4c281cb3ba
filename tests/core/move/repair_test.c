/* A repaired index gives the answers of no index, on every version and fork that shares it. */
#include "random_rules.h"
#include "support/random.h"
#include "support/suite.h"

#include <pthread.h>

enum {
    VERSIONS = 12,
    FIELD_RADIUS = 70
};

static bool has_index(const hexmap_map *map)
{
    return hexmap_map_index_bytes(map) > 0;
}

static uint64_t hash_of_path(const hexmap_map *map, const hexmap_path_request *request,
                             hexmap_scratch *scratch)
{
    hexmap_path_result path;
    hexmap_status status = hexmap_path(map, request, scratch, &path);
    return status == HEXMAP_OK ? mix_list(path.found, path.count, path.hexes, path.costs)
                               : (uint64_t)status;
}

/* Gives one hex the cell of another, or takes a barrier off one of its sides. */
static hexmap_map *with_small_edit(uint64_t *state, hexmap_map *map)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    hexmap_hex hex = random_map_hex(state, map);
    ASSERT_OK(hexmap_draft_set_cell(draft, hex, hexmap_map_cell(map, random_map_hex(state, map))));
    ASSERT_OK(hexmap_draft_set_edge(draft, hex, random_between(state, 0, 5), HEXMAP_NONE));
    return finish_draft(draft);
}

static void compare_with_no_index(uint64_t *state, const hexmap_map *map, hexmap_scratch *scratch)
{
    hexmap_map *bare = hexmap_map_without_indexes(map);
    for (int trial = 0; trial < 12; trial++) {
        full_question ask;
        if (trial % 3 == 0)
            full_question_fill(state, map, &ask);
        else
            question_fill(state, map, &ask.basic);
        EXPECT(hash_of_path(map, &ask.basic.path, scratch) ==
                   hash_of_path(bare, &ask.basic.path, scratch),
               "trial %d differs", trial);
    }
    hexmap_map_release(bare);
}

START_TEST(forks_of_random_maps_keep_their_answers)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    int indexed = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t state = seed * 4 + (uint64_t)_i;
        hexmap_map *maps[VERSIONS];
        maps[0] = _i == 0   ? random_map(&state, 24)
                  : _i == 1 ? random_wrapped_map(&state, 24)
                            : full_map(&state, 24, _i == 3);
        build_indexes(&state, maps[0], scratch);
        for (int32_t i = 1; i < VERSIONS; i++) {
            hexmap_map *source = maps[random_between(&state, i / 2, i - 1)];
            maps[i] = _i < 2 && random_chance(&state, 15) ? random_map_edit(&state, source)
                                                          : with_small_edit(&state, source);
            indexed += has_index(maps[i]);
            compare_with_no_index(&state, maps[random_between(&state, 0, i)], scratch);
            compare_with_no_index(&state, maps[i], scratch);
        }
        for (int i = 0; i < VERSIONS; i++)
            hexmap_map_release(maps[i]);
    }
    ck_assert_int_gt(indexed, 100);
    hexmap_scratch_free(scratch);
}
END_TEST

/* Lakes that nearly cut it into regions, and woods. Variety 1 has a road, and 2 has wide lanes. */
static hexmap_map *lake_country(uint64_t *state, int variety, hexmap_scratch *scratch)
{
    hexmap_draft *draft = open_ground(0);
    hexmap_terrain wood = {.label.name = "wood", .cost = variety == 2 ? 900 : 4};
    hexmap_id wood_id;
    ASSERT_OK(hexmap_draft_set_terrain(draft, &wood, &wood_id));
    for (int32_t q = -FIELD_RADIUS; q <= FIELD_RADIUS; q++) {
        for (int32_t r = -10; r <= 10; r++) {
            hexmap_id land = random_chance(state, 40) ? wood_id : GROUND_GRASS;
            hexmap_cell cell = {(uint16_t)(random_chance(state, 38) ? GROUND_LAKE : land), 0};
            ASSERT_OK(hexmap_draft_set_cell(draft, (hexmap_hex){q, r}, cell));
        }
    }
    const hexmap_hex hexes[] = {{0, 0}, {1, 0}, {2, 0}};
    if (variety == 1)
        ASSERT_OK(hexmap_draft_set_road(
            draft,
            &(hexmap_road){.label.name = "road", .hexes = hexes, .hex_count = 3, .cost = 1}));
    hexmap_map *map = finish_draft(draft);
    ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    return map;
}

/* Lays grass on a hex, and asks for paths. Returns whether the index was kept. */
static bool pave_and_compare(uint64_t *state, hexmap_map **map, hexmap_scratch *scratch)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(*map, &draft));
    ASSERT_OK(
        hexmap_draft_set_cell(draft, random_map_hex(state, *map), (hexmap_cell){GROUND_GRASS, 0}));
    hexmap_map_release(*map);
    *map = finish_draft(draft);
    hexmap_map *bare = hexmap_map_without_indexes(*map);
    for (int trial = 0; trial < 10; trial++) {
        hexmap_hex to = random_map_hex(state, *map);
        hexmap_path_request request = path_between(random_map_hex(state, *map), &to);
        EXPECT(hash_of_path(*map, &request, scratch) == hash_of_path(bare, &request, scratch),
               "trial %d differs", trial);
    }
    hexmap_map_release(bare);
    return has_index(*map);
}

START_TEST(an_index_lasts_for_many_edits_but_not_for_ever)
{
    uint64_t state = (uint64_t)_i;
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_map *map = lake_country(&state, _i % 3, scratch);
    int edits = 0;
    while (edits < 1000 && pave_and_compare(&state, &map, scratch))
        edits++;
    ck_assert(edits > 50 && edits < 1000);
    hexmap_map_release(map);
    hexmap_scratch_free(scratch);
}
END_TEST

static void *pave_a_fork(void *map)
{
    static _Atomic(uint64_t) forks;
    uint64_t state = forks++;
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_map *fork = hexmap_map_retain(map);
    for (int edit = 0; edit < 30; edit++)
        pave_and_compare(&state, &fork, scratch);
    hexmap_map_release(fork);
    hexmap_scratch_free(scratch);
    return NULL;
}

START_TEST(threads_edit_forks_that_share_an_index)
{
    uint64_t state = 0;
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_map *map = lake_country(&state, _i, scratch);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, pave_a_fork, map), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    ck_assert(has_index(map));
    hexmap_map_release(map);
    hexmap_scratch_free(scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, forks_of_random_maps_keep_their_answers, 0, 4);
    tcase_add_loop_test(tests, an_index_lasts_for_many_edits_but_not_for_ever, 0, 12);
    tcase_add_loop_test(tests, threads_edit_forks_that_share_an_index, 0, 2);
}
