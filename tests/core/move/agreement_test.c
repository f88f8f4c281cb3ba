/* Every rule of movement at once: the four queries against the slow search over states. */
#include "core/move/random_rules.h"
#include "core/move/reference_geometry.h"
#include "core/move/reference_states.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAP_SIZE = 9,
    QUESTIONS = 4,
    WRAPPED = 1 /* the second round of a test is on maps that wrap */
};

typedef struct trial {
    uint64_t state;
    int seed;
    hexmap_map *map;
    hexmap_map *indexed; /* the same content, with indexes */
    hexmap_scratch *scratch;
    full_question ask;
    hexmap_path_request *request; /* inside `ask` */
    reference slow;
    pose start;
} trial;

#define CHECK(condition) EXPECT(condition, "seed %d: not so: %s", test->seed, #condition)

static void run_seeds(void (*check)(trial *), bool wraps, int first, int last)
{
    trial test = {.scratch = hexmap_scratch_new()};
    test.request = &test.ask.basic.path;
    for (test.seed = first; test.seed <= last; test.seed++) {
        test.state = (uint64_t)test.seed;
        test.map = full_map(&test.state, MAP_SIZE, wraps);
        test.indexed = random_map_twin(&test.state, test.map);
        build_indexes(&test.state, test.indexed, test.scratch);
        for (int i = 0; i < QUESTIONS; i++) {
            full_question_fill(&test.state, test.map, &test.ask);
            test.slow = reference_new(test.map, test.request->mover);
            test.start.hex = test.request->from;
            test.start.facing = reference_rotates(&test.slow) ? test.request->mover.facing : 0;
            check(&test);
            reference_free(&test.slow);
        }
        hexmap_map_release(test.map);
        hexmap_map_release(test.indexed);
    }
    hexmap_scratch_free(test.scratch);
}

/* HEXMAP_TEST_SCALE multiplies the number of maps, for a longer run by hand. */
static void run_trials(void (*check)(trial *), bool wraps, int maps)
{
    const char *scale = getenv("HEXMAP_TEST_SCALE");
    run_seeds(check, wraps, 0, maps * (scale ? (int)strtol(scale, NULL, 10) : 1) - 1);
}

static pose pose_at(const trial *test, size_t node)
{
    return (pose){test->slow.hexes[node / HEXMAP_HEXTORS], (int)(node % HEXMAP_HEXTORS)};
}

/* The reference's ends from a start, without those that are over the budget. Free them. */
static effort *ends_within_budget(const trial *test, pose start)
{
    effort *ends = reference_ends(&test->slow, start);
    for (size_t node = 0; node < HEXMAP_HEXTORS * test->slow.count; node++)
        if (ends[node].cost > test->request->budget)
            ends[node].cost = NO_WAY;
    return ends;
}

static hexmap_cost least_cost_to_goal(const trial *test, const effort *ends)
{
    hexmap_cost least = NO_WAY;
    for (size_t node = 0; node < HEXMAP_HEXTORS * test->slow.count; node++)
        if (ends[node].cost < least &&
            reference_meets(&test->slow, test->request, pose_at(test, node)))
            least = ends[node].cost;
    return least;
}

static void check_turns(const trial *test, const hexmap_cost *costs, const int64_t *turns,
                        size_t count)
{
    bool has_turns = test->request->mover.per_turn > 0;
    CHECK(count == 0 || has_turns == (turns != NULL));
    for (size_t i = 0; turns && i < count; i++)
        CHECK(turns[i] == reference_turn(&test->slow, costs[i]));
}

static void compare_reach(trial *test)
{
    const hexmap_path_request *path = test->request;
    hexmap_reach_request request = question_reach(&test->ask.basic);
    request.end_facings = path->end_facings;
    request.has_goal = random_chance(&test->state, 25);
    if (request.has_goal) {
        request.to = path->to;
        request.to_count = path->to_count;
        request.within = path->within;
        request.min_within = path->min_within;
        request.sight = path->sight;
    }
    effort *ends = ends_within_budget(test, test->start);
    size_t count = 0;
    for (size_t node = 0; node < HEXMAP_HEXTORS * test->slow.count; node++) {
        pose end = pose_at(test, node);
        if (!reference_allows_facing(&test->slow, path->end_facings, end.facing) ||
            (request.has_goal && !reference_meets(&test->slow, path, end)))
            ends[node].cost = NO_WAY;
        count += ends[node].cost != NO_WAY;
    }

    hexmap_reach_result reach;
    CHECK(hexmap_reach(test->indexed, &request, test->scratch, &reach) == HEXMAP_OK);
    uint64_t hash = mix_list(0, reach.count, reach.hexes, reach.costs);
    CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
    CHECK(hash == mix_list(0, reach.count, reach.hexes, reach.costs));
    CHECK(reach.count == count);
    check_turns(test, reach.costs, reach.turns, reach.count);
    for (size_t i = 0; i < reach.count; i++) {
        size_t node = HEXMAP_HEXTORS * reference_position(&test->slow, reach.hexes[i]) +
                      (size_t)(reach.facings ? reach.facings[i] : 0);
        CHECK(reach.costs[i] == ends[node].cost);
        CHECK(i == 0 || reach.costs[i - 1] <= reach.costs[i]);
        ends[node].cost = NO_WAY; /* so that it cannot be listed twice */
    }
    free(ends);
}

START_TEST(reach_lists_the_references_ends)
{
    run_trials(compare_reach, _i == WRAPPED, 250);
}
END_TEST

/* A copy of a move, which outlives the scratch's lists. */
typedef struct walk {
    hexmap_hex hexes[REFERENCE_MOVE_MAX];
    int facings[REFERENCE_MOVE_MAX];
    hexmap_cost costs[REFERENCE_MOVE_MAX];
    size_t count;
    bool found;
} walk;

/* Compares check-path with the reference. Gives whether the move is valid, and its costs. */
static bool compare_check(const trial *test, const walk *given, hexmap_cost *costs)
{
    hexmap_check_path_request request = {.hexes = given->hexes,
                                         .hex_count = given->count,
                                         .facings = given->facings,
                                         .budget = test->request->budget,
                                         .mover = test->request->mover};
    hexmap_check_path_result expected = reference_check(&test->slow, &request, costs);
    hexmap_check_path_result check;
    CHECK(hexmap_check_path(test->map, &request, test->scratch, &check) == HEXMAP_OK);
    EXPECT(check.reason == expected.reason && check.failed_at == expected.failed_at,
           "seed %d: reason %d at %zu, not %d at %zu", test->seed, check.reason, check.failed_at,
           expected.reason, expected.failed_at);
    CHECK(check.valid == expected.valid && check.cost == expected.cost);
    CHECK(check.count == expected.count && (check.valid || check.stop_at == expected.stop_at));
    for (size_t i = 0; i < check.count; i++)
        CHECK(check.costs[i] == costs[i]);
    check_turns(test, check.costs, check.turns, check.count);
    return check.valid;
}

static void find_path(const trial *test, const hexmap_map *map, walk *found)
{
    hexmap_path_result path;
    CHECK(hexmap_path(map, test->request, test->scratch, &path) == HEXMAP_OK);
    CHECK(path.count <= REFERENCE_MOVE_MAX);
    CHECK(path.count == 0 || path.cost == path.costs[path.count - 1]);
    CHECK(path.count == 0 || reference_rotates(&test->slow) == (path.facings != NULL));
    check_turns(test, path.costs, path.turns, path.count);
    *found = (walk){.count = path.count, .found = path.found};
    for (size_t i = 0; i < path.count; i++) {
        found->hexes[i] = path.hexes[i];
        found->costs[i] = path.costs[i];
        found->facings[i] = path.facings ? path.facings[i] : 0;
    }
}

static int32_t range_to_goals(const trial *test, hexmap_hex hex)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < test->request->to_count; i++) {
        int32_t range = reference_range(&test->slow, hex, test->request->to[i]);
        least = range < least ? range : least;
    }
    return least;
}

/* No end is nearer to the goals than the path's, and none as near is cheaper. */
static void check_closest(const trial *test, const effort *ends, const walk *path)
{
    const hexmap_path_request *request = test->request;
    for (size_t node = 0; node < HEXMAP_HEXTORS * test->slow.count; node++) {
        pose end = pose_at(test, node);
        if (ends[node].cost == NO_WAY ||
            !reference_allows_facing(&test->slow, request->end_facings, end.facing))
            continue;
        CHECK(path->count > 0);
        size_t last = path->count - 1;
        int32_t nearer = range_to_goals(test, path->hexes[last]) - range_to_goals(test, end.hex);
        CHECK(nearer < 0 || (nearer == 0 && path->costs[last] <= ends[node].cost));
        CHECK(reference_allows_facing(&test->slow, request->end_facings, path->facings[last]));
    }
}

static void check_fewest_rotations(const trial *test, const walk *path)
{
    hexmap_hex route[REFERENCE_MOVE_MAX] = {path->hexes[0]};
    size_t count = 1;
    for (size_t i = 1; i < path->count; i++)
        if (!hexmap_equal(path->hexes[i], path->hexes[i - 1]))
            route[count++] = path->hexes[i];
    effort best = reference_along(&test->slow, test->start, route, count, test->request);
    CHECK(best.cost == path->costs[path->count - 1]);
    CHECK((size_t)best.rotations == path->count - count);
}

static void compare_path(trial *test)
{
    static walk path;
    static walk indexed;
    find_path(test, test->map, &path);
    find_path(test, test->indexed, &indexed);
    CHECK(path.found == indexed.found && path.count == indexed.count);
    CHECK(memcmp(path.hexes, indexed.hexes, sizeof path.hexes) == 0);
    CHECK(memcmp(path.facings, indexed.facings, sizeof path.facings) == 0);

    effort *ends = ends_within_budget(test, test->start);
    hexmap_cost least = least_cost_to_goal(test, ends);
    CHECK(path.found == (least != NO_WAY));
    if (path.found) {
        size_t last = path.count - 1;
        CHECK(path.costs[last] == least);
        CHECK(reference_meets(&test->slow, test->request,
                              (pose){path.hexes[last], path.facings[last]}));
        check_fewest_rotations(test, &path);
    } else if (test->request->closest && test->request->to_count > 0) {
        check_closest(test, ends, &path);
    } else {
        CHECK(path.count == 0);
    }
    free(ends);
    if (path.count == 0)
        return;
    hexmap_cost costs[REFERENCE_MOVE_MAX];
    CHECK(hexmap_equal(path.hexes[0], test->start.hex) && path.facings[0] == test->start.facing);
    CHECK(compare_check(test, &path, costs));
    CHECK(memcmp(path.costs, costs, path.count * sizeof *costs) == 0);
}

START_TEST(path_is_a_cheapest_legal_move_with_or_without_an_index)
{
    run_trials(compare_path, _i == WRAPPED, 400);
}
END_TEST

/* With no points left, a large unit rotates freely off a friend, waits, and can rotate back. */
START_TEST(path_is_traced_through_free_rotations_at_the_end_of_a_turn)
{
    run_seeds(compare_path, false, 2802, 2802);
}
END_TEST

static pose random_next_pose(trial *test, pose at)
{
    int32_t choice = random_between(&test->state, 0, 19);
    int hextor = random_between(&test->state, 0, HEXMAP_HEXTORS - 1);
    if (choice == 0)
        return (pose){random_map_hex(&test->state, test->map), at.facing};
    if (choice == 1)
        return (pose){reference_neighbor(&test->slow, at.hex, hextor), hextor};
    if (choice < 7)
        return (pose){at.hex, hextor};
    for (size_t i = 0; choice < 10 && i < test->slow.step_count; i++) {
        reference_step step = test->slow.steps[test->slow.step_count - 1 - i]; /* roads are last */
        if (hexmap_equal(test->slow.hexes[step.from], at.hex))
            return (pose){test->slow.hexes[step.to], at.facing};
    }
    hextor = choice < 15 ? hextor : at.facing;
    return (pose){reference_neighbor(&test->slow, at.hex, hextor), at.facing};
}

/* Grows a walk by random actions, and takes back most of those that fail. */
static void compare_walk(trial *test)
{
    static walk given;
    hexmap_cost costs[REFERENCE_MOVE_MAX];
    given.hexes[0] = test->start.hex;
    given.facings[0] = test->start.facing;
    given.count = 1;
    for (int tries = 0; tries < 40; tries++) {
        size_t last = given.count++;
        pose next = random_next_pose(test, (pose){given.hexes[last - 1], given.facings[last - 1]});
        given.hexes[last] = next.hex;
        given.facings[last] = next.facing;
        bool is_valid = compare_check(test, &given, costs);
        bool is_on_a_friend = !reference_may_end(&test->slow, test->start, next);
        if (!is_valid && !random_chance(&test->state, is_on_a_friend ? 60 : 2))
            given.count--;
    }
}

START_TEST(check_path_keeps_the_references_timetable)
{
    run_trials(compare_walk, _i == WRAPPED, 400);
}
END_TEST

static hexmap_cost path_cost_from(const trial *test, hexmap_hex from)
{
    effort *ends = ends_within_budget(test, (pose){from, 0});
    hexmap_cost least = least_cost_to_goal(test, ends);
    free(ends);
    return least;
}

/* The least cost of a move from a hex that starts with this step. */
static hexmap_cost cost_by_way_of(const trial *test, hexmap_hex from, hexmap_hex next)
{
    reference narrowed = test->slow;
    narrowed.steps = calloc(narrowed.step_count + 1, sizeof *narrowed.steps);
    narrowed.step_count = 0;
    for (size_t i = 0; i < test->slow.step_count; i++) {
        reference_step step = test->slow.steps[i];
        if (!hexmap_equal(narrowed.hexes[step.from], from) ||
            hexmap_equal(narrowed.hexes[step.to], next))
            narrowed.steps[narrowed.step_count++] = step;
    }
    effort *ends = reference_ends(&narrowed, (pose){from, 0});
    hexmap_cost least = least_cost_to_goal(test, ends);
    free(ends);
    free(narrowed.steps);
    return least;
}

static void compare_flow(trial *test)
{
    const hexmap_mover *mover = &test->request->mover;
    hexmap_flow_request request = question_flow(&test->ask.basic);
    request.min_within = test->request->min_within;
    request.sight = test->request->sight;
    hexmap_flow_result flow;
    hexmap_status status = hexmap_flow(test->map, &request, test->scratch, &flow);
    bool is_refused = mover->per_turn > 0 || reference_rotates(&test->slow) ||
                      test->slow.profile.footprint_count > 0;
    CHECK(status == (is_refused ? HEXMAP_BAD_VALUE : HEXMAP_OK));
    if (is_refused)
        return;

    size_t count = 0;
    for (size_t i = 0; i < test->slow.count; i++) {
        hexmap_hex hex = test->slow.hexes[i];
        bool may_be_listed =
            hexmap_equal(hex, test->start.hex) ||
            (reference_can_stand(&test->slow, hex) &&
             !reference_lists(&test->slow, mover->blocked, mover->blocked_count, hex));
        hexmap_cost cost = may_be_listed ? path_cost_from(test, hex) : NO_WAY;
        if (cost == NO_WAY)
            continue;
        size_t at = 0;
        while (at < flow.count && !hexmap_equal(flow.hexes[at], hex))
            at++;
        CHECK(at < flow.count && flow.costs[at] == cost);
        CHECK(cost_by_way_of(test, hex, flow.next[at]) == cost);
        count++;
    }
    CHECK(flow.count == count);
}

START_TEST(flow_has_the_cost_of_the_path_from_each_hex)
{
    run_trials(compare_flow, _i == WRAPPED, 100);
}
END_TEST

static void check_near_the_line(const hexmap_path_result *path, hexmap_hex to)
{
    hexmap_hex line[32];
    size_t count = hexmap_line_size(path->hexes[0], to);
    hexmap_line_fill(path->hexes[0], to, line);
    for (size_t i = 0; i < path->count; i++) {
        bool is_near = false;
        for (size_t k = 0; k < count; k++)
            is_near |= hexmap_range(path->hexes[i], line[k]) <= 1;
        EXPECT(is_near, "the path to (%d, %d) strays at %zu", to.q, to.r, i);
    }
}

/* A unit that pays to rotate rightly takes two straight legs, so only the others hug the line. */
START_TEST(paths_on_open_ground_hug_the_line)
{
    static const hexmap_hex tail[] = {{-1, 0}};
    hexmap_map *map = finish_draft(open_ground(14));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_profile profile = hexmap_profile_defaults();
    profile.footprint = tail;
    profile.footprint_count = _i & 1 ? COUNT_OF(tail) : 0;
    profile.has_rotate_cost = _i & 2;
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t state = seed;
        hexmap_hex to = {0, 0};
        to.q = random_between(&state, -6, 6);
        to.r = random_between(&state, -6, 6);
        hexmap_path_request request = path_between((hexmap_hex){-to.r, to.q}, &to);
        request.mover.profile = &profile;
        request.mover.has_facing = true;
        request.mover.per_turn = request.mover.left = _i & 4 ? 3 : 0;
        hexmap_path_result path;
        EXPECT(hexmap_path(map, &request, scratch, &path) == HEXMAP_OK, "failed");
        EXPECT(path.found && path.cost == hexmap_range(request.from, to), "not the cheapest");
        check_near_the_line(&path, to);
    }
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* Even where rotating is free, a unit that faces its goal goes straight there. */
START_TEST(no_needless_rotation_on_open_ground)
{
    hexmap_map *map = finish_draft(open_ground(8));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_profile profile = hexmap_profile_defaults();
    profile.has_rotate_cost = true;
    profile.rotate_cost = _i % 2;
    for (int facing = 0; facing < HEXMAP_HEXTORS; facing++) {
        hexmap_hex step = hexmap_neighbor((hexmap_hex){0, 0}, facing);
        hexmap_hex to = {7 * step.q, 7 * step.r};
        hexmap_path_request request = path_between((hexmap_hex){0, 0}, &to);
        request.mover = (hexmap_mover){.profile = &profile, .has_facing = true, .facing = facing};
        request.mover.per_turn = request.mover.left = _i / 2 * 3;
        hexmap_path_result path;
        ASSERT_OK(hexmap_path(map, &request, scratch, &path));
        ck_assert_uint_eq(path.count, 8);
    }
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reach_lists_the_references_ends, 0, 2);
    tcase_add_loop_test(tests, path_is_a_cheapest_legal_move_with_or_without_an_index, 0, 2);
    tcase_add_test(tests, path_is_traced_through_free_rotations_at_the_end_of_a_turn);
    tcase_add_loop_test(tests, check_path_keeps_the_references_timetable, 0, 2);
    tcase_add_loop_test(tests, flow_has_the_cost_of_the_path_from_each_hex, 0, 2);
    tcase_add_loop_test(tests, paths_on_open_ground_hug_the_line, 0, 8);
    tcase_add_loop_test(tests, no_needless_rotation_on_open_ground, 0, 4);
}
