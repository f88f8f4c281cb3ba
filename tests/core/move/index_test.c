/* An index's life, and failures of memory. The linker routes allocations through this file. */
#include "question.h"
#include "support/random.h"
#include "support/suite.h"

#include <pthread.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

static _Thread_local long countdown; /* the allocation that brings this to 0 fails */

void *__wrap_malloc(size_t size)
{
    return --countdown == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return --countdown == 0 ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return --countdown == 0 ? NULL : __real_aligned_alloc(alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static hexmap_map *with_terrain(hexmap_map *map, hexmap_hex hex, uint16_t terrain)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    ASSERT_OK(hexmap_draft_set_cell(draft, hex, (hexmap_cell){terrain, 0}));
    return finish_draft(draft);
}

static bool wants_index(const hexmap_map *map, const hexmap_profile *profile)
{
    hexmap_id id;
    return hexmap_index_is_wanted(map, profile, &id);
}

START_TEST(an_index_is_shared_until_a_step_gets_cheaper)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_index_meter *meter = hexmap_index_meter_new();
    const hexmap_hex pond = {1, 1};
    const hexmap_hex door = {2, 2};
    hexmap_map *plain = finish_draft(open_ground(8));
    hexmap_map *first = with_terrain(plain, pond, GROUND_LAKE);
    size_t size = hexmap_index_size(first);
    ck_assert_int_eq(
        hexmap_index_build(first, HEXMAP_NONE, hexmap_index_least_size(first) - 1, meter, scratch),
        HEXMAP_TOO_LARGE);
    ck_assert(wants_index(first, NULL));
    for (int i = 0; i < 2; i++)
        ASSERT_OK(hexmap_index_build(first, HEXMAP_NONE, size, meter, scratch));

    hexmap_map *shut = with_terrain(first, door, GROUND_LAKE);
    hexmap_map *reopened = with_terrain(shut, door, GROUND_GRASS);
    hexmap_map *drained = with_terrain(reopened, pond, GROUND_GRASS);
    ck_assert(!wants_index(shut, NULL) && wants_index(drained, NULL) && wants_index(plain, NULL));
    ck_assert_uint_eq(hexmap_map_index_bytes(reopened), size);
    ck_assert_uint_eq(hexmap_map_index_bytes(drained), 0);
    hexmap_map_release(first);
    hexmap_map_release(shut);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter), size);
    hexmap_map_release(reopened);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter), 0);

    ASSERT_OK(hexmap_index_build(drained, HEXMAP_NONE, size / 2, meter, scratch));
    ck_assert_uint_le(hexmap_index_meter_bytes(meter), size / 2);
    hexmap_index_meter_release(meter);
    hexmap_map_release(drained);
    hexmap_map_release(plain);
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(a_written_out_profile_wants_the_plain_index_unless_it_is_cheaper)
{
    hexmap_map *map = finish_draft(open_ground(3));
    hexmap_override cost = {"grass", 2};
    hexmap_profile profile = hexmap_profile_defaults();
    profile.costs = &cost;
    profile.cost_count = 1;
    ck_assert(wants_index(map, &profile));
    cost.name = "lake";
    ck_assert(!wants_index(map, &profile));
    hexmap_map_release(map);
}
END_TEST

/* Returns how many paths it takes to make an index due, up to a limit. */
static int paths_until_due(const hexmap_map *map, hexmap_hex to, int limit, hexmap_scratch *scratch)
{
    hexmap_path_request request = path_between((hexmap_hex){-10, -10}, &to);
    int count = 0;
    for (; count < limit && !hexmap_index_is_due(map, HEXMAP_NONE); count++)
        ASSERT_OK(hexmap_path(map, &request, scratch, &(hexmap_path_result){0}));
    return count;
}

START_TEST(an_index_is_earned_by_long_paths_across_edits)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex pond = {20, -20};
    const hexmap_hex far = {10, 10};
    hexmap_map *plain = finish_draft(open_ground(20));
    hexmap_map *first = with_terrain(plain, pond, GROUND_LAKE);
    ck_assert_int_eq(paths_until_due(first, (hexmap_hex){-8, -8}, 3000, scratch), 3000);
    int needed = paths_until_due(plain, far, 1000, scratch);
    ck_assert(needed > 8 && needed < 1000);

    ck_assert_int_eq(paths_until_due(first, far, 5, scratch), 5);
    hexmap_map *second = with_terrain(first, (hexmap_hex){-20, 20}, GROUND_LAKE);
    ck_assert_int_eq(paths_until_due(second, far, 1000, scratch), needed - 5);
    ASSERT_OK(hexmap_index_build(second, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_map *drained = with_terrain(second, pond, GROUND_GRASS);
    ck_assert_int_eq(paths_until_due(drained, far, 1000, scratch), needed);

    hexmap_map *maps[] = {plain, first, second, drained};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        hexmap_map_release(maps[i]);
    hexmap_scratch_free(scratch);
}
END_TEST

typedef struct midway {
    hexmap_map *map, *edited;
    bool stops;
} midway;

static bool edit_midway(void *context)
{
    midway *build = context;
    if (!build->edited)
        build->edited = with_terrain(build->map, (hexmap_hex){0, 0}, GROUND_LAKE);
    return build->stops;
}

START_TEST(a_map_made_during_a_build_gets_the_index)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_index_meter *meter = hexmap_index_meter_new();
    midway build = {finish_draft(open_ground(20)), NULL, _i == 1};
    hexmap_scratch_set_interrupt(scratch, edit_midway, &build);
    ck_assert_int_eq(hexmap_index_build(build.map, HEXMAP_NONE, SIZE_MAX, meter, scratch),
                     build.stops ? HEXMAP_INTERRUPTED : HEXMAP_OK);
    ck_assert_int_eq(wants_index(build.edited, NULL), build.stops);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter),
                      build.stops ? 0 : hexmap_index_size(build.map));
    hexmap_map_release(build.map);
    hexmap_map_release(build.edited);
    hexmap_index_meter_release(meter);
    hexmap_scratch_free(scratch);
}
END_TEST

static uint64_t hash_of_answers(const hexmap_map *map, hexmap_scratch *scratch)
{
    uint64_t state = 0;
    uint64_t hash = 0;
    for (int i = 0; i < 10; i++) {
        question ask;
        question_fill(&state, map, &ask);
        hash = question_hash(hash, map, &ask, scratch);
    }
    return hash;
}

static void *build_in_thread(void *map)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t state = 0;
    build_indexes(&state, map, scratch);
    hexmap_scratch_free(scratch);
    return NULL;
}

START_TEST(answers_hold_while_two_threads_build)
{
    uint64_t state = (uint64_t)_i;
    hexmap_map *map = random_map(&state, 50);
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t expected = hash_of_answers(map, scratch);
    pthread_t builders[2];
    for (size_t i = 0; i < COUNT_OF(builders); i++)
        ck_assert_int_eq(pthread_create(&builders[i], NULL, build_in_thread, map), 0);
    for (size_t i = 0; i < COUNT_OF(builders); i++) {
        ck_assert_uint_eq(hash_of_answers(map, scratch), expected);
        pthread_join(builders[i], NULL);
    }
    ck_assert(!wants_index(map, NULL));
    ck_assert_uint_eq(hash_of_answers(map, scratch), expected);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

static hexmap_status run_query(int which, const hexmap_map *map, const question *ask,
                               hexmap_scratch *scratch)
{
    hexmap_reach_request reach = question_reach(ask);
    hexmap_flow_request flow = question_flow(ask);
    switch (which) {
    case 0:
        return hexmap_path(map, &ask->path, scratch, &(hexmap_path_result){0});
    case 1:
        return hexmap_reach(map, &reach, scratch, &(hexmap_reach_result){0});
    case 2:
        return hexmap_flow(map, &flow, scratch, &(hexmap_flow_result){0});
    default:
        return hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch);
    }
}

START_TEST(each_failed_allocation_is_reported_and_harmless)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        uint64_t state = seed;
        hexmap_map *map = random_map(&state, 8);
        question ask;
        question_fill(&state, map, &ask);
        hexmap_scratch *scratch = hexmap_scratch_new();
        uint64_t expected = question_hash(0, map, &ask, scratch);
        bool failed = true;
        for (long nth = 1; failed; nth++) {
            hexmap_scratch_free(scratch);
            scratch = hexmap_scratch_new();
            countdown = nth;
            hexmap_status status = run_query(_i, map, &ask, scratch);
            failed = countdown <= 0;
            countdown = 0;
            EXPECT(status == (failed ? HEXMAP_NO_MEMORY : HEXMAP_OK), "allocation %ld", nth);
            EXPECT(question_hash(0, map, &ask, scratch) == expected, "after allocation %ld", nth);
        }
        hexmap_scratch_free(scratch);
        hexmap_map_release(map);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_index_is_shared_until_a_step_gets_cheaper);
    tcase_add_test(tests, a_written_out_profile_wants_the_plain_index_unless_it_is_cheaper);
    tcase_add_test(tests, an_index_is_earned_by_long_paths_across_edits);
    tcase_add_loop_test(tests, a_map_made_during_a_build_gets_the_index, 0, 2);
    tcase_add_loop_test(tests, answers_hold_while_two_threads_build, 0, 3);
    tcase_add_loop_test(tests, each_failed_allocation_is_reported_and_harmless, 0, 4);
}
