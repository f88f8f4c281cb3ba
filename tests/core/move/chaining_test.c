/*
 * One query's result as the next one's input, with the same scratch. The first result is small and
 * the second large, so the scratch has to reallocate the memory that the input is in.
 */
#include "core/move/question.h"
#include "support/suite.h"

#include <string.h>

enum {
    RADIUS = 80,
    FIRST_RESULT_MAX = 32
};

typedef enum producer {
    REACH_HEXES,
    PATH_HEXES,
    FLOW_HEXES,
    FLOW_NEXT,
    VIEW_HEXES,
    PRODUCERS
} producer;
typedef enum consumer {
    REACH,
    PATH,
    WIDE_PATH,
    CHECK_PATH,
    FLOW,
    CONSUMERS
} consumer;

/* OWN_LIST is a flow's `from` or check-path's `hexes`. */
typedef enum role {
    TO,
    BLOCKED,
    NO_STOP,
    MUST_STOP,
    OWN_LIST,
    ROLES
} role;

typedef struct hex_list {
    const hexmap_hex *hexes;
    size_t count;
} hex_list;

static const hexmap_hex west = {-RADIUS, 0};
static const hexmap_hex east = {RADIUS, 0};
static const hexmap_hex near_east = {RADIUS - 6, 0};

/* A few hexes around `near_east`, on the way from west to east. */
static hex_list produce(producer which, const hexmap_map *map, hexmap_scratch *scratch)
{
    if (which == REACH_HEXES) {
        hexmap_reach_request request = hexmap_reach_defaults();
        request.from = near_east;
        request.budget = 2;
        hexmap_reach_result reach;
        ASSERT_OK(hexmap_reach(map, &request, scratch, &reach));
        return (hex_list){reach.hexes, reach.count};
    }
    if (which == PATH_HEXES) {
        hexmap_path_request request = path_between((hexmap_hex){RADIUS - 12, 0}, &near_east);
        hexmap_path_result path;
        ASSERT_OK(hexmap_path(map, &request, scratch, &path));
        return (hex_list){path.hexes, path.count};
    }
    if (which == VIEW_HEXES) {
        hexmap_viewers viewers = hexmap_viewers_at(&near_east, 1, 2);
        hexmap_sight sight = hexmap_sight_defaults(map);
        hexmap_seen seen;
        ASSERT_OK(hexmap_view(map, &viewers, &sight, scratch, &seen));
        return (hex_list){seen.hexes, seen.count};
    }
    hexmap_flow_request request = hexmap_flow_defaults();
    request.to = &near_east;
    request.to_count = 1;
    request.budget = 2;
    hexmap_flow_result flow;
    ASSERT_OK(hexmap_flow(map, &request, scratch, &flow));
    return (hex_list){which == FLOW_NEXT ? flow.next : flow.hexes, flow.count};
}

static hexmap_path_request path_with(const hex_list lists[ROLES])
{
    hexmap_path_request request = path_between(west, lists[TO].hexes);
    request.to_count = lists[TO].count;
    request.mover.blocked = lists[BLOCKED].hexes;
    request.mover.blocked_count = lists[BLOCKED].count;
    request.mover.no_stop = lists[NO_STOP].hexes;
    request.mover.no_stop_count = lists[NO_STOP].count;
    request.mover.must_stop = lists[MUST_STOP].hexes;
    request.mover.must_stop_count = lists[MUST_STOP].count;
    return request;
}

/* Returns a hash of the answer. */
static uint64_t consume(consumer which, const hex_list lists[ROLES], const hexmap_map *map,
                        hexmap_scratch *scratch)
{
    question ask = {.path = path_with(lists)};
    if (which == REACH) {
        hexmap_reach_request request = question_reach(&ask);
        hexmap_reach_result reach;
        ASSERT_OK(hexmap_reach(map, &request, scratch, &reach));
        return mix_list(0, reach.count, reach.hexes, reach.costs);
    }
    if (which == FLOW) {
        hexmap_flow_request request = question_flow(&ask);
        request.from = lists[OWN_LIST].hexes;
        request.from_count = lists[OWN_LIST].count;
        hexmap_flow_result flow;
        ASSERT_OK(hexmap_flow(map, &request, scratch, &flow));
        return mix_list(mix_list(0, flow.count, flow.hexes, flow.costs), flow.count, flow.next,
                        flow.costs);
    }
    if (which == CHECK_PATH) {
        hexmap_check_path_request request = hexmap_check_path_defaults();
        request.hexes = lists[OWN_LIST].hexes;
        request.hex_count = lists[OWN_LIST].count;
        request.mover = ask.path.mover;
        hexmap_check_path_result verdict;
        ASSERT_OK(hexmap_check_path(map, &request, scratch, &verdict));
        return ((uint64_t)verdict.cost * FIRST_RESULT_MAX + verdict.failed_at) *
                   HEXMAP_REASON_COUNT +
               verdict.reason;
    }
    ask.path.within = which == WIDE_PATH ? RADIUS / 2 : 0;
    hexmap_path_result path;
    ASSERT_OK(hexmap_path(map, &ask.path, scratch, &path));
    ck_assert_uint_gt(path.count, 2 * FIRST_RESULT_MAX);
    return mix_list(0, path.count, path.hexes, path.costs);
}

static void compare_with_a_copy(const hexmap_map *map, producer first, consumer second,
                                role used_as)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex step[] = {near_east, hexmap_neighbor(near_east, 3)};
    hex_list lists[ROLES] = {[TO] = {&east, 1}, [OWN_LIST] = {step, COUNT_OF(step)}};
    lists[used_as] = produce(first, map, scratch);
    hexmap_hex copy[FIRST_RESULT_MAX];
    ck_assert(lists[used_as].count > 1 && lists[used_as].count <= FIRST_RESULT_MAX);
    memcpy(copy, lists[used_as].hexes, lists[used_as].count * sizeof *copy);

    uint64_t chained = consume(second, lists, map, scratch);
    lists[used_as].hexes = copy;
    EXPECT(chained == consume(second, lists, map, scratch), "result %d as list %d of query %d",
           first, used_as, second);
    hexmap_scratch_free(scratch);
}

START_TEST(a_result_can_be_any_list_of_the_next_query)
{
    hexmap_map *map = finish_draft(open_ground(RADIUS));
    hexmap_scratch *scratch = hexmap_scratch_new();
    if (_i == 1)
        ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_scratch_free(scratch);
    for (producer first = 0; first < PRODUCERS; first++)
        for (consumer second = 0; second < CONSUMERS; second++)
            for (role used_as = 0; used_as < ROLES; used_as++)
                compare_with_a_copy(map, first, second, used_as);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_result_can_be_any_list_of_the_next_query, 0, 2);
}
