/*
 * Traces a path backward from its end, by depth-first search. The end, and then each hex before it,
 * is the one nearest to the straight line of all that lie on a cheapest path. So the path depends
 * only on the map and the request, and not on which search was used.
 *
 * The search has settled every hex whose priority is below the total cost, but perhaps not all
 * whose priority equals it, since on open ground there are very many. The trace assumes that such a
 * hex is on a cheapest path, and backtracks if it does not lead to the start.
 */
#include "core/move/path/trace.h"

#include "core/move/search/flood.h"
#include "core/move/search/goals.h"

#include <stdlib.h>

typedef struct waypoint {
    hexmap_hex hex;
    uint32_t index;
    uint64_t cost;     /* from the start, if it is on a cheapest path */
    int64_t deviation; /* in proportion to its distance from the straight line */
} waypoint;

typedef struct tracer {
    search *work;
    const path_heuristic *heuristic;
    hexmap_hex from, to;
    uint64_t total;
    bool all_settled; /* every hex that the trace can still come to has its final label */
} tracer;

static bool is_straighter(const waypoint *a, const waypoint *b)
{
    return a->deviation != b->deviation ? a->deviation < b->deviation
                                        : hex_precedes(a->hex, b->hex);
}

static int compare_waypoints(const void *left, const void *right)
{
    return (int)is_straighter(right, left) - (int)is_straighter(left, right);
}

/* False only if the hex cannot be reached from the start at that cost. */
static inline bool may_be_on_path(const tracer *trace, const waypoint *point)
{
    if (point->cost == 0)
        return hexmap_equal(point->hex, trace->from);
    uint64_t known = search_cost(trace->work, point->index);
    if (known <= point->cost)
        return known == point->cost;
    return point->cost + hexmap_heuristic_at(trace->heuristic, point->index) == trace->total &&
           hexmap_heuristic_between(trace->heuristic, trace->from, point->hex) <= point->cost;
}

/* The straightest hex that can come before `point`. Its `deviation` is INT64_MAX if none can. */
static waypoint best_before(const tracer *trace, const waypoint *point)
{
    search *work = trace->work;
    waypoint best = {.deviation = INT64_MAX};
    step_list steps;
    steps_start(&steps, &work->rules, point->index, BACKWARD);
    if (trace->all_settled)
        search_keep_tight_walks(work, &steps, point->cost);
    while (steps_next(&steps)) {
        work->visited +=
            steps.hextor == HEXMAP_NO_HEXTOR; /* jumps count as work: there may be many */
        uint64_t cost = point->cost - steps.cost;
        if (steps.cost > point->cost || search_cost(work, steps.other) < cost ||
            search_is_dead_end(work, steps.other))
            continue;
        hexmap_hex hex = steps_other_hex(&steps, point->hex);
        waypoint before = {hex, steps.other, cost, line_deviation(trace->from, trace->to, hex)};
        if (is_straighter(&before, &best) && may_be_on_path(trace, &before))
            best = before;
    }
    return best;
}

/* Leaves the path in `trail`, which stays empty if that end costs more than the total. */
static void trace_from(tracer *trace, waypoint end)
{
    search *work = trace->work;
    trace->to = end.hex;
    SEARCH_APPEND(work, work->trail, end);
    while (work->trail.count > 0 && search_poll(work, 1)) {
        const waypoint *point = &work->trail.items[work->trail.count - 1];
        if (point->cost == 0)
            return;
        trace->all_settled =
            trace->all_settled ||
            point->cost + hexmap_heuristic_at(trace->heuristic, point->index) < trace->total;
        waypoint before = best_before(trace, point);
        if (before.deviation != INT64_MAX) {
            SEARCH_APPEND(work, work->trail, before);
        } else {
            search_zero_cost(work, point->index); /* so that it is not tried again */
            work->trail.count--;
        }
    }
}

/* Lists in `ends` the goals that may cost the total, the straightest first. */
static void rank_ends(const tracer *trace, const hexmap_hex *to)
{
    search *work = trace->work;
    const goal *goals = work->goals.items;
    work->ends.count = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        waypoint end = {goals[i].hex, goals[i].index, trace->total,
                        line_deviation(trace->from, to[goals[i].target], goals[i].hex)};
        if (may_be_on_path(trace, &end))
            SEARCH_APPEND(work, work->ends, end);
    }
    if (work->ends.count > 1)
        qsort(work->ends.items, work->ends.count, sizeof(waypoint), compare_waypoints);
}

static void write_forward(search *work)
{
    size_t count = work->trail.count;
    if (!search_reserve_result(work, count))
        return;
    work->result.count = count;
    const waypoint *backward = work->trail.items;
    hexmap_hex *hexes = work->result.hexes.items;
    hexmap_cost *costs = work->result.costs.items;
    for (size_t i = 0; i < count; i++) {
        hexes[i] = backward[count - 1 - i].hex;
        costs[i] = (hexmap_cost)backward[count - 1 - i].cost;
    }
}

void hexmap_trace_path(search *work, const path_heuristic *heuristic,
                       const hexmap_path_request *request)
{
    tracer trace = {
        .work = work, .heuristic = heuristic, .from = request->from, .total = work->open.last_key};
    trace.all_settled = !queue_has_tie(&work->open);
    rank_ends(&trace, request->to);
    work->trail.count = 0;
    for (size_t i = 0; i < work->ends.count && work->trail.count == 0 && work->status == HEXMAP_OK;
         i++)
        trace_from(&trace, work->ends.items[i]);
    write_forward(work);
}
