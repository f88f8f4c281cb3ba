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

#include "core/move/search/goals.h"

#include <stdlib.h>

typedef struct waypoint {
    placement place;
    uint32_t index;
    uint64_t cost; /* from the start, if it is on a cheapest path */
} waypoint;

typedef struct tracer {
    search *work;
    const path_heuristic *heuristic;
    hexmap_hex from, to;
    uint64_t total;
    bool all_settled; /* every hex that the trace can still come to has its final label */
} tracer;

static int compare_waypoints(const void *left, const void *right)
{
    placement a = ((const waypoint *)left)->place;
    placement b = ((const waypoint *)right)->place;
    return (int)is_straighter(b, a) - (int)is_straighter(a, b);
}

static ALWAYS_INLINE hexmap_hex own_hex_of(const search *work, const waypoint *point, bool wraps)
{
    return wraps ? frame_hex(&work->rules.map->frame, point->index) : point->place.hex;
}

/* False only if the hex cannot be reached from the start at that cost. */
static ALWAYS_INLINE bool may_be_on_path(const tracer *trace, const waypoint *point, bool wraps)
{
    if (point->cost == 0)
        return hexmap_equal(own_hex_of(trace->work, point, wraps), trace->from);
    uint64_t known = search_cost(trace->work, point->index);
    if (known <= point->cost)
        return known == point->cost;
    return point->cost + hexmap_heuristic_at(trace->heuristic, point->index) == trace->total &&
           hexmap_heuristic_between(trace->heuristic, trace->from,
                                    own_hex_of(trace->work, point, wraps)) <= point->cost;
}

/* The straightest hex that can come before `point`. Its `deviation` is INT64_MAX if none can. */
static ALWAYS_INLINE waypoint best_before(const tracer *trace, const waypoint *point, bool wraps)
{
    search *work = trace->work;
    waypoint best = {.place.deviation = INT64_MAX};
    step_list steps;
    steps_start_on(&steps, &work->rules, point->index, BACKWARD, wraps);
    if (trace->all_settled)
        search_keep_tight_walks(work, &steps, point->cost);
    while (steps_next(&steps)) {
        work->visited += steps.hextor == HEXMAP_NO_HEXTOR; /* a hex may have very many jumps */
        uint64_t cost = point->cost - steps.cost;
        if (steps.cost > point->cost || search_cost(work, steps.other) < cost ||
            search_is_dead_end(work, steps.other))
            continue;
        waypoint before = {place_step(&steps, trace->from, trace->to, point->place.hex, wraps),
                           steps.other, cost};
        if (is_straighter(before.place, best.place) && may_be_on_path(trace, &before, wraps))
            best = before;
    }
    return best;
}

/* Leaves the path in `trail`, which stays empty if that end costs more than the total. */
static ALWAYS_INLINE void trace_from(tracer *trace, waypoint end, bool wraps)
{
    search *work = trace->work;
    trace->to = end.place.hex = map_first_copy(work->rules.map, trace->from, end.place.hex);
    SEARCH_APPEND(work, work->trail, end);
    while (work->trail.count > 0 && search_poll(work, 1)) {
        const waypoint *point = &work->trail.items[work->trail.count - 1];
        if (point->cost == 0)
            return;
        trace->all_settled =
            trace->all_settled ||
            point->cost + hexmap_heuristic_at(trace->heuristic, point->index) < trace->total;
        waypoint before = best_before(trace, point, wraps);
        if (before.place.deviation != INT64_MAX) {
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
        waypoint end = {place_end(work->rules.map, trace->from, to[goals[i].target], goals[i].hex),
                        goals[i].index, trace->total};
        if (may_be_on_path(trace, &end, rules_wrap(&work->rules)))
            SEARCH_APPEND(work, work->ends, end);
    }
    if (work->ends.count > 1)
        qsort(work->ends.items, work->ends.count, sizeof(waypoint), compare_waypoints);
}

static ALWAYS_INLINE void write_forward(search *work, bool wraps)
{
    size_t count = work->trail.count;
    if (!search_reserve_result(work, count))
        return;
    work->result.count = count;
    const waypoint *backward = work->trail.items;
    hexmap_hex *hexes = work->result.hexes.items;
    hexmap_cost *costs = work->result.costs.items;
    for (size_t i = 0; i < count; i++) {
        hexes[i] = own_hex_of(work, &backward[count - 1 - i], wraps);
        costs[i] = (hexmap_cost)backward[count - 1 - i].cost;
    }
}

static ALWAYS_INLINE void trace_best_end(tracer *trace, bool wraps)
{
    search *work = trace->work;
    work->trail.count = 0;
    for (size_t i = 0; i < work->ends.count && work->trail.count == 0 && work->status == HEXMAP_OK;
         i++)
        trace_from(trace, work->ends.items[i], wraps);
    write_forward(work, wraps);
}

void hexmap_trace_path(search *work, const path_heuristic *heuristic,
                       const hexmap_path_request *request)
{
    tracer trace = {
        .work = work, .heuristic = heuristic, .from = request->from, .total = work->open.last_key};
    trace.all_settled = !queue_has_tie(&work->open);
    rank_ends(&trace, request->to);
    if (rules_wrap(&work->rules))
        trace_best_end(&trace, true);
    else
        trace_best_end(&trace, false);
}
