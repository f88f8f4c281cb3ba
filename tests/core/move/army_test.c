/* Reach from many, regions and prepared lists, against the single queries that they stand for. */
#include "core/move/random_rules.h"
#include "support/random.h"
#include "support/suite.h"

#include <string.h>

enum {
    MAP_SIZE = 9,
    HEXES_MAX = 512,
    SOURCES_MAX = 6,
    NOT_LISTED = -1
};

typedef struct trial {
    uint64_t state;
    int seed;
    hexmap_map *map, *twin;
    hexmap_scratch *scratch;
    full_question ask;
    hexmap_hex hexes[HEXES_MAX];
    size_t count;
} trial;

#define CHECK(condition) EXPECT(condition, "seed %d: not so: %s", test->seed, #condition)

/* Every other map wraps. */
static void run_trials(void (*check)(trial *), int maps)
{
    trial test = {.scratch = hexmap_scratch_new()};
    for (test.seed = 0; test.seed < maps; test.seed++) {
        test.state = (uint64_t)test.seed;
        test.map = full_map(&test.state, MAP_SIZE, test.seed % 2);
        test.twin = random_map_twin(&test.state, test.map);
        test.count = hexmap_map_hexes(test.map, &hexmap_map_settings(test.map)->layout, NULL,
                                      test.hexes, HEXES_MAX);
        ck_assert_uint_lt(test.count, HEXES_MAX);
        for (int i = 0; i < 4; i++) {
            full_question_fill(&test.state, test.map, &test.ask);
            check(&test);
        }
        hexmap_map_release(test.map);
        hexmap_map_release(test.twin);
    }
    hexmap_scratch_free(test.scratch);
}

/* The count of hexes if it is not on the map. */
static size_t position_of(const trial *test, hexmap_hex hex)
{
    size_t at = 0;
    while (at < test->count && !hexmap_equal(test->hexes[at], hex))
        at++;
    return at;
}

static hexmap_reach_request random_reach(trial *test)
{
    const hexmap_path_request *path = &test->ask.basic.path;
    hexmap_reach_request request = question_reach(&test->ask.basic);
    request.end_facings = path->end_facings;
    request.has_goal = random_chance(&test->state, 25);
    request.to = path->to;
    request.to_count = request.has_goal ? path->to_count : 0;
    request.within = path->within;
    request.min_within = path->min_within;
    request.sight = path->sight;
    return request;
}

/* Units often stand on hexes of the lists, and now and then on the same one. */
static hexmap_hex random_source(trial *test)
{
    const hexmap_mover *mover = &test->ask.basic.path.mover;
    const hexmap_hex *lists[] = {mover->blocked, mover->no_stop, mover->must_stop, NULL};
    const size_t counts[] = {mover->blocked_count, mover->no_stop_count, mover->must_stop_count, 0};
    int32_t list = random_between(&test->state, 0, 3);
    if (counts[list] > 0) {
        hexmap_hex hex = lists[list][random_between(&test->state, 0, (int32_t)counts[list] - 1)];
        if (hexmap_map_contains(test->map, hex))
            return hex;
    }
    return random_map_hex(&test->state, test->map);
}

static void check_fringe(const trial *test, const hexmap_reach_result *reach)
{
    bool is_listed[HEXES_MAX] = {false};
    bool is_due[HEXES_MAX] = {false};
    for (size_t i = 0; i < reach->count; i++) {
        is_listed[position_of(test, reach->hexes[i])] = true;
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            is_due[position_of(
                test, hexmap_wrap_hex(test->map, hexmap_neighbor(reach->hexes[i], hextor)))] = true;
    }
    for (size_t i = 0; i < reach->fringe_count; i++) {
        size_t at = position_of(test, reach->fringe[i]);
        CHECK(at < test->count && is_due[at] && !is_listed[at]);
        is_due[at] = false;
    }
    for (size_t at = 0; at < test->count; at++)
        CHECK(is_listed[at] || !is_due[at]);
}

typedef struct best_end {
    hexmap_cost cost;
    int32_t source;
    int64_t turn;
} best_end;

typedef best_end end_table[HEXES_MAX][HEXMAP_HEXTORS];

/* Returns how many ends there are. */
static size_t merge_singles(const trial *test, const hexmap_reach_request *many, end_table best)
{
    size_t count = 0;
    memset(best, NOT_LISTED, sizeof(end_table));
    for (size_t source = 0; source < many->source_count; source++) {
        hexmap_reach_request single = *many;
        single.sources = NULL;
        single.source_count = 0;
        single.from = many->sources[source];
        if (many->source_facings)
            single.mover.facing = many->source_facings[source];
        hexmap_reach_result reach;
        CHECK(hexmap_reach(test->map, &single, test->scratch, &reach) == HEXMAP_OK);
        check_fringe(test, &reach);
        for (size_t i = 0; i < reach.count; i++) {
            best_end *end =
                &best[position_of(test, reach.hexes[i])][reach.facings ? reach.facings[i] : 0];
            count += end->cost == NOT_LISTED;
            if (end->cost == NOT_LISTED || reach.costs[i] < end->cost)
                *end =
                    (best_end){reach.costs[i], (int32_t)source, reach.turns ? reach.turns[i] : 0};
        }
    }
    return count;
}

static void compare_many(trial *test)
{
    hexmap_hex sources[SOURCES_MAX];
    int32_t facings[SOURCES_MAX];
    for (size_t i = 0; i < SOURCES_MAX; i++) {
        sources[i] = random_source(test);
        facings[i] = random_between(&test->state, 0, HEXMAP_HEXTORS - 1);
    }
    hexmap_reach_request request = random_reach(test);
    request.sources = sources;
    request.source_count = (size_t)random_between(&test->state, 0, SOURCES_MAX);
    request.source_facings = random_chance(&test->state, 70) ? facings : NULL;
    request.lists_fringe = true;
    static end_table best;
    size_t count = merge_singles(test, &request, best);

    hexmap_reach_result reach;
    CHECK(hexmap_reach(test->twin, &request, test->scratch, &reach) == HEXMAP_OK);
    uint64_t hash = mix_list(0, reach.count, reach.hexes, reach.costs);
    CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
    CHECK(hash == mix_list(0, reach.count, reach.hexes, reach.costs));
    CHECK(reach.count == count);
    check_fringe(test, &reach);
    for (size_t i = 0; i < reach.count; i++) {
        best_end *end =
            &best[position_of(test, reach.hexes[i])][reach.facings ? reach.facings[i] : 0];
        CHECK(reach.costs[i] == end->cost && reach.sources[i] == end->source);
        CHECK((reach.turns ? reach.turns[i] : 0) == end->turn);
        CHECK(i == 0 || reach.costs[i - 1] <= reach.costs[i]);
        end->cost = NOT_LISTED; /* so that it cannot be listed twice */
    }

    request.max_hexes = count + reach.fringe_count;
    CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
    request.max_hexes--;
    CHECK(count == 0 ||
          hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_TOO_LARGE);
}

START_TEST(reach_from_many_merges_the_single_ones)
{
    run_trials(compare_many, 300);
}
END_TEST

/* The last result's hexes serve as the sources and as a list. */
static void compare_chained(trial *test)
{
    hexmap_reach_request request = question_reach(&test->ask.basic);
    hexmap_reach_result reach;
    CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
    hexmap_hex copy[SOURCES_MAX];
    size_t count = reach.count < SOURCES_MAX ? reach.count : SOURCES_MAX;
    for (size_t i = 0; i < count; i++)
        copy[i] = reach.hexes[i];
    request.source_count = request.mover.blocked_count = count;
    uint64_t hashes[2];
    for (int round = 0; round < 2; round++) {
        request.sources = request.mover.blocked = round == 0 && count > 0 ? reach.hexes : copy;
        CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
        hashes[round] = mix_list(0, reach.count, reach.hexes, reach.costs);
    }
    CHECK(hashes[0] == hashes[1]);
}

START_TEST(sources_may_come_from_the_last_result)
{
    run_trials(compare_chained, 60);
}
END_TEST

static uint64_t hash_answers(const trial *test, const hexmap_map *map)
{
    hexmap_path_result path;
    CHECK(hexmap_path(map, &test->ask.basic.path, test->scratch, &path) == HEXMAP_OK);
    uint64_t hash = mix_list(0, path.count, path.hexes, path.costs);
    hexmap_reach_request request = question_reach(&test->ask.basic);
    hexmap_reach_result reach;
    CHECK(hexmap_reach(map, &request, test->scratch, &reach) == HEXMAP_OK);
    return mix_list(hash, reach.count, reach.hexes, reach.costs);
}

/* That holds on another map too, and for lists other than those that were prepared. */
static void compare_prepared(trial *test)
{
    hexmap_mover *mover = &test->ask.basic.path.mover;
    hexmap_prepared_lists *prepared;
    CHECK(hexmap_prepare_lists(test->map, mover, &prepared) == HEXMAP_OK);
    for (int round = 0; round < 2; round++) {
        mover->prepared = NULL;
        uint64_t usual = hash_answers(test, test->map);
        mover->prepared = prepared;
        CHECK(hash_answers(test, test->map) == usual && hash_answers(test, test->twin) == usual);
        mover->blocked = mover->no_stop;
        mover->blocked_count = mover->no_stop_count;
        mover->must_stop_count /= 2;
        mover->extra_count /= 2;
    }
    hexmap_prepared_lists_free(prepared);
}

START_TEST(prepared_lists_change_no_answer)
{
    run_trials(compare_prepared, 150);
}
END_TEST

/* A flow with no `from` lists its goal only if that can be stood on. */
static bool can_stand(const trial *test, const hexmap_mover *mover, const hexmap_hex *hex)
{
    hexmap_flow_request request = hexmap_flow_defaults();
    request.mover = *mover;
    request.to = hex;
    request.to_count = 1;
    request.budget = 0;
    hexmap_flow_result flow;
    CHECK(hexmap_flow(test->map, &request, test->scratch, &flow) == HEXMAP_OK);
    return flow.count > 0;
}

/* Whether each hex leads to each other. One that cannot be stood on does not lead to itself. */
static void find_leads(const trial *test, bool leads[HEXES_MAX][HEXES_MAX])
{
    const hexmap_mover *given = &test->ask.basic.path.mover;
    hexmap_profile one_hex = hexmap_profile_resolve(test->map, given->profile);
    hexmap_reach_request request = hexmap_reach_defaults();
    request.mover = (hexmap_mover){.profile = given->profile,
                                   .blocked = given->blocked,
                                   .blocked_count = given->blocked_count,
                                   .extra = given->extra,
                                   .extra_count = given->extra_count};
    CHECK(!one_hex.has_rotate_cost && one_hex.footprint_count == 0);
    for (size_t a = 0; a < test->count; a++) {
        memset(leads[a], 0, sizeof leads[a]);
        if (!can_stand(test, &request.mover, &test->hexes[a]))
            continue;
        request.from = test->hexes[a];
        hexmap_reach_result reach;
        CHECK(hexmap_reach(test->map, &request, test->scratch, &reach) == HEXMAP_OK);
        for (size_t i = 0; i < reach.count; i++)
            leads[a][position_of(test, reach.hexes[i])] = true;
    }
}

static void compare_regions(trial *test)
{
    static bool leads[HEXES_MAX][HEXES_MAX];
    hexmap_regions_request request = {.mover = test->ask.basic.path.mover};
    hexmap_profile profile = hexmap_profile_resolve(test->map, request.mover.profile);
    if (profile.has_rotate_cost || profile.footprint_count > 0)
        return;
    find_leads(test, leads);
    size_t first = (size_t)random_between(&test->state, 0, (int32_t)test->count / 2);
    request.hexes = test->hexes + first;
    request.hex_count = test->count - first;
    hexmap_regions_result found;
    CHECK(hexmap_regions(test->twin, &request, test->scratch, &found) == HEXMAP_OK);
    int32_t next = 0;
    for (size_t a = first; a < test->count; a++) {
        int32_t region = found.regions[a - first];
        CHECK((region != HEXMAP_NO_REGION) == leads[a][a] && region <= next);
        next += region == next;
        size_t size = 0;
        for (size_t b = 0; leads[a][a] && b < test->count; b++) {
            bool is_mutual = leads[a][b] && leads[b][a];
            size += is_mutual;
            CHECK(b < first || is_mutual == (found.regions[b - first] == region));
        }
        CHECK(!leads[a][a] || found.sizes[region] == size);
    }
    CHECK(found.region_count == (size_t)next);
}

START_TEST(regions_are_the_hexes_that_reach_each_other)
{
    run_trials(compare_regions, 200);
}
END_TEST

static bool stop_at_once(void *context)
{
    return context == NULL;
}

START_TEST(a_large_region_needs_no_recursion_and_keeps_to_its_limits)
{
    const int32_t radius = 300;
    hexmap_map *map = finish_draft(open_ground(radius));
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex hexes[] = {{radius + 1, 0}, {0, 0}};
    hexmap_regions_request request = {.hexes = hexes, .hex_count = COUNT_OF(hexes)};
    hexmap_regions_result found;
    request.mover.max_state_bytes = 1000;
    ck_assert_int_eq(hexmap_regions(map, &request, scratch, &found), HEXMAP_NO_MEMORY);
    request.mover.max_state_bytes = 0;
    ASSERT_OK(hexmap_regions(map, &request, scratch, &found));
    ck_assert(found.regions[0] == HEXMAP_NO_REGION && found.regions[1] == 0);
    ck_assert_uint_eq(found.sizes[0], hexmap_map_hex_count(map));
    hexmap_scratch_set_interrupt(scratch, stop_at_once, NULL);
    ck_assert_int_eq(hexmap_regions(map, &request, scratch, &found), HEXMAP_INTERRUPTED);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reach_from_many_merges_the_single_ones);
    tcase_add_test(tests, sources_may_come_from_the_last_result);
    tcase_add_test(tests, prepared_lists_change_no_answer);
    tcase_add_test(tests, regions_are_the_hexes_that_reach_each_other);
    tcase_add_test(tests, a_large_region_needs_no_recursion_and_keeps_to_its_limits);
}
