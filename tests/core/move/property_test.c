/* The four queries against the slow reference, and against each other, on random maps. */
#include "core/move/question.h"
#include "core/move/reference_geometry.h"
#include "core/move/reference_states.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAP_SIZE = 14,
    HEXES_MAX = 2 * MAP_SIZE * MAP_SIZE,
    QUESTIONS = 4,
    WRAPPED = 1 /* the second round of a test is on maps that wrap */
};

typedef struct trial {
    uint64_t state;
    int seed;
    const hexmap_map *map;
    hexmap_scratch *scratch;
    question ask;
    reference slow;
} trial;

/* Puts questions to each of `maps` random maps; if `edits`, then to each of a series of edits. */
static void run_trials(void (*check)(trial *), bool wraps, int maps, bool indexed, int edits)
{
    trial test = {.scratch = hexmap_scratch_new()};
    for (test.seed = 0; test.seed < maps; test.seed++) {
        test.state = (uint64_t)test.seed;
        hexmap_map *map =
            wraps ? random_wrapped_map(&test.state, MAP_SIZE) : random_map(&test.state, MAP_SIZE);
        for (int version = 0; version <= edits; version++) {
            test.map = map;
            if (indexed && version % 4 == 0)
                build_indexes(&test.state, map, test.scratch);
            for (int i = 0; i < QUESTIONS; i++) {
                question_fill(&test.state, map, &test.ask);
                test.slow = reference_new(map, test.ask.path.mover);
                check(&test);
                reference_free(&test.slow);
            }
            hexmap_map *edited = random_map_edit(&test.state, map);
            hexmap_map_release(map);
            map = edited;
        }
        hexmap_map_release(map);
    }
    hexmap_scratch_free(test.scratch);
}

static hexmap_check_path_result check_path(trial *test, const hexmap_hex *hexes, size_t count)
{
    hexmap_check_path_request request = {.hexes = hexes,
                                         .hex_count = count,
                                         .budget = test->ask.path.budget,
                                         .mover = test->ask.path.mover};
    hexmap_check_path_result result;
    EXPECT(hexmap_check_path(test->map, &request, test->scratch, &result) == HEXMAP_OK, "failed");
    hexmap_cost costs[REFERENCE_MOVE_MAX];
    hexmap_check_path_result expected = reference_check(&test->slow, &request, costs);
    EXPECT(result.valid == expected.valid && result.cost == expected.cost &&
               result.failed_at == expected.failed_at && result.reason == expected.reason,
           "seed %d: reason %d, not %d", test->seed, result.reason, expected.reason);
    return result;
}

static void compare_path(trial *test)
{
    hexmap_hex hexes[HEXES_MAX];
    hexmap_cost costs[HEXES_MAX];
    size_t count = reference_path(&test->slow, &test->ask.path, hexes, costs);
    hexmap_path_result path;
    EXPECT(hexmap_path(test->map, &test->ask.path, test->scratch, &path) == HEXMAP_OK, "failed");
    EXPECT(path.found == (count > 0) && path.count == count, "seed %d: %zu hexes, not %zu",
           test->seed, path.count, count);
    if (count == 0)
        return;
    EXPECT(path.cost == costs[count - 1] && memcmp(path.costs, costs, count * sizeof *costs) == 0 &&
               memcmp(path.hexes, hexes, count * sizeof *hexes) == 0,
           "seed %d: another path", test->seed);
    hexmap_check_path_result verdict = check_path(test, hexes, count);
    EXPECT(verdict.valid && verdict.cost == path.cost, "seed %d: path refused", test->seed);
}

START_TEST(path_matches_the_reference)
{
    run_trials(compare_path, _i == WRAPPED, 300, false, 0);
}
END_TEST

START_TEST(path_matches_with_indexes_and_after_edits)
{
    run_trials(compare_path, _i == WRAPPED, 70, true, 7);
}
END_TEST

static void compare_path_to_wide_range(trial *test)
{
    test->ask.path.within = random_between(&test->state, 2, MAP_SIZE / 2);
    compare_path(test);
}

START_TEST(path_matches_with_a_wide_range)
{
    run_trials(compare_path_to_wide_range, _i == WRAPPED, 200, false, 0);
}
END_TEST

/* Cheapest first, and each hex once. */
static void expect_ordered(const trial *test, const hexmap_hex *hexes, const hexmap_cost *costs,
                           size_t count)
{
    for (size_t i = 1; i < count; i++)
        EXPECT(costs[i - 1] <= costs[i] && !hexes_have(hexes, i, hexes[i]),
               "seed %d: out of order at %zu", test->seed, i);
}

static void compare_reach(trial *test)
{
    hexmap_reach_request request = question_reach(&test->ask);
    hexmap_reach_result reach;
    EXPECT(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK, "failed");
    expect_ordered(test, reach.hexes, reach.costs, reach.count);

    hexmap_cost *costs = reference_costs(&test->slow, request.from);
    size_t count = 0;
    for (size_t i = 0; i < test->slow.count; i++) {
        if (costs[i] > request.budget ||
            (costs[i] > 0 && reference_lists(&test->slow, request.mover.no_stop,
                                             request.mover.no_stop_count, test->slow.hexes[i])))
            costs[i] = NO_WAY;
        count += costs[i] != NO_WAY;
    }
    EXPECT(reach.count == count, "seed %d: %zu hexes, not %zu", test->seed, reach.count, count);
    for (size_t i = 0; i < reach.count; i++)
        EXPECT(reach.costs[i] == costs[reference_position(&test->slow, reach.hexes[i])],
               "seed %d: wrong cost", test->seed);
    free(costs);
}

START_TEST(reach_matches_the_reference)
{
    run_trials(compare_reach, _i == WRAPPED, 100, false, 1);
}
END_TEST

/* The cost of the reference's path from each hex that a flow should list; NO_WAY for the rest. */
static size_t expect_flow(trial *test, hexmap_cost *expected)
{
    hexmap_path_request request = test->ask.path;
    size_t listed = 0;
    for (size_t i = 0; i < test->slow.count; i++) {
        request.from = test->slow.hexes[i];
        hexmap_hex hexes[HEXES_MAX];
        hexmap_cost costs[HEXES_MAX];
        bool is_listed = hexmap_equal(request.from, test->ask.path.from) ||
                         (reference_can_stand(&test->slow, request.from) &&
                          !reference_lists(&test->slow, request.mover.blocked,
                                           request.mover.blocked_count, request.from));
        size_t count = is_listed ? reference_path(&test->slow, &request, hexes, costs) : 0;
        expected[i] = count > 0 ? costs[count - 1] : NO_WAY;
        listed += count > 0;
    }
    return listed;
}

/* The least cost of finishing a move that has just entered `hex`, where the lists apply to it. */
static hexmap_cost cost_after_entering(const trial *test, hexmap_hex hex)
{
    const hexmap_path_request *request = &test->ask.path;
    const hexmap_mover *mover = &request->mover;
    if (reference_lists(&test->slow, mover->blocked, mover->blocked_count, hex))
        return NO_WAY;
    bool must_stop = reference_lists(&test->slow, mover->must_stop, mover->must_stop_count, hex);
    hexmap_cost *costs = reference_costs(&test->slow, hex);
    hexmap_cost least = NO_WAY;
    for (size_t i = 0; i < test->slow.count; i++) {
        hexmap_hex end = test->slow.hexes[i];
        if ((must_stop && costs[i] > 0) ||
            reference_lists(&test->slow, mover->no_stop, mover->no_stop_count, end))
            continue;
        for (size_t j = 0; j < request->to_count; j++)
            if (reference_range(&test->slow, end, request->to[j]) <= request->within &&
                costs[i] < least)
                least = costs[i];
    }
    free(costs);
    return least;
}

/* Puts some units on or beside the goals, where the lists matter most. */
static void crowd_the_goals(trial *test)
{
    question *ask = &test->ask;
    hexmap_hex *lists[] = {ask->blocked, ask->no_stop, ask->must_stop};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < ask->path.to_count; i++) {
            int hextor = random_between(&test->state, 0, 2 * HEXMAP_HEXTORS);
            if (hextor < HEXMAP_HEXTORS)
                lists[list][i] = hexmap_neighbor(ask->to[i], hextor);
            else if (hextor % 2 == 0)
                lists[list][i] = ask->to[i];
        }
    }
}

static void compare_flow(trial *test)
{
    crowd_the_goals(test);
    hexmap_cost costs[HEXES_MAX] = {0};
    size_t count = expect_flow(test, costs);

    hexmap_flow_request request = question_flow(&test->ask);
    hexmap_flow_result flow;
    request.max_hexes = count - 1;
    EXPECT(count == 0 || hexmap_flow(test->map, &request, test->scratch, &flow) == HEXMAP_TOO_LARGE,
           "seed %d: passed max_hexes", test->seed);
    request.max_hexes = count;
    EXPECT(hexmap_flow(test->map, &request, test->scratch, &flow) == HEXMAP_OK, "failed");
    EXPECT(flow.count == count, "seed %d: %zu hexes, not %zu", test->seed, flow.count, count);
    expect_ordered(test, flow.hexes, flow.costs, flow.count);
    for (size_t i = 0; i < flow.count; i++) {
        hexmap_hex hex = flow.hexes[i];
        hexmap_hex next = flow.next[i];
        EXPECT(flow.costs[i] == costs[reference_position(&test->slow, hex)], "seed %d: wrong cost",
               test->seed);
        EXPECT(flow.costs[i] == 0 ? hexmap_equal(hex, next)
                                  : flow.costs[i] - reference_step_cost(&test->slow, hex, next) ==
                                        cost_after_entering(test, next),
               "seed %d: wrong next hex", test->seed);
    }
}

START_TEST(flow_agrees_with_the_path_from_every_hex)
{
    run_trials(compare_flow, _i == WRAPPED, 60, false, 1);
}
END_TEST

/* A walk that mostly keeps to open steps, and sometimes strays anywhere. */
static void compare_walk(trial *test)
{
    hexmap_hex hexes[8] = {test->ask.path.from};
    for (size_t count = 1; count < COUNT_OF(hexes); count++) {
        check_path(test, hexes, count);
        hexes[count] =
            reference_neighbor(&test->slow, hexes[count - 1], random_between(&test->state, 0, 5));
        if (random_chance(&test->state, 5))
            hexes[count] = random_map_hex(&test->state, test->map);
    }
    for (hexmap_id id = 1; id <= hexmap_map_count(test->map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(test->map, id);
        check_path(test, road->hexes, road->hex_count);
        const hexmap_hex back[] = {road->hexes[road->hex_count > 1], road->hexes[0]};
        check_path(test, back, COUNT_OF(back));
    }
}

START_TEST(check_path_matches_the_reference)
{
    run_trials(compare_walk, _i == WRAPPED, 150, false, 0);
}
END_TEST

/* So many paths tie here that the search leaves some of them for the trace to try. */
START_TEST(path_matches_on_nearly_open_ground)
{
    trial test = {.scratch = hexmap_scratch_new()};
    hexmap_draft *draft = open_ground(50);
    for (int i = 0; i < 120; i++) {
        hexmap_hex hex = random_map_hex(&test.state, hexmap_draft_peek(draft));
        ASSERT_OK(hexmap_draft_set_cell(draft, hex, (hexmap_cell){GROUND_LAKE, 0}));
    }
    hexmap_map *map = finish_draft(draft);
    test.map = map;
    if (_i == 1)
        ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, test.scratch));
    test.slow = reference_new(map, (hexmap_mover){0});
    for (test.seed = 0; test.seed < 12; test.seed++) {
        question_fill(&test.state, map, &test.ask);
        test.ask.path.from = hexmap_diagonal((hexmap_hex){0, 0}, test.seed);
        test.ask.path.from = (hexmap_hex){24 * test.ask.path.from.q, 24 * test.ask.path.from.r};
        test.ask.to[0] =
            (hexmap_hex){test.seed % 3 - 1 - test.ask.path.from.q, -test.ask.path.from.r};
        test.ask.path.mover.profile = NULL;
        test.slow.mover = test.ask.path.mover;
        compare_path(&test);
    }
    reference_free(&test.slow);
    hexmap_map_release(map);
    hexmap_scratch_free(test.scratch);
}
END_TEST

static uint64_t hash_answers(uint64_t seed, const hexmap_map *map, const hexmap_map *asked,
                             hexmap_scratch *scratch)
{
    uint64_t hash = 0;
    for (int i = 0; i < QUESTIONS; i++) {
        question ask;
        question_fill(&seed, map, &ask);
        hash = question_hash(hash, asked, &ask, scratch);
    }
    return hash;
}

/* The hash is the same for every compiler, optimisation level and machine. */
START_TEST(answers_depend_on_content_alone)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t total = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t state = seed;
        hexmap_map *first = random_map(&state, 40);
        build_indexes(&state, first, scratch);
        hexmap_map *map = random_map_edit(&state, first);
        hexmap_map *twin = random_map_twin(&state, map);
        hexmap_scratch *fresh = hexmap_scratch_new();
        uint64_t hash = hash_answers(seed, map, map, scratch);
        EXPECT(hash == hash_answers(seed, map, twin, fresh), "seed %d differs", (int)seed);
        total = total * 31 + hash;
        hexmap_scratch_free(fresh);
        hexmap_map_release(first);
        hexmap_map_release(map);
        hexmap_map_release(twin);
    }
    hexmap_scratch_free(scratch);
    ck_assert_uint_eq(total, 3387608734712728442U);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, path_matches_the_reference, 0, 2);
    tcase_add_loop_test(tests, path_matches_with_indexes_and_after_edits, 0, 2);
    tcase_add_loop_test(tests, path_matches_on_nearly_open_ground, 0, 2);
    tcase_add_loop_test(tests, path_matches_with_a_wide_range, 0, 2);
    tcase_add_loop_test(tests, reach_matches_the_reference, 0, 2);
    tcase_add_loop_test(tests, flow_agrees_with_the_path_from_every_hex, 0, 2);
    tcase_add_loop_test(tests, check_path_matches_the_reference, 0, 2);
    tcase_add_test(tests, answers_depend_on_content_alone);
}
