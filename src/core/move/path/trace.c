/*
 * The path is traced from its end. The end, and then each hex before it, is the one nearest to the
 * straight line of all that lie on a cheapest path. That depends on the map alone, and not on how
 * the search went.
 *
 * The search has settled every hex whose priority is below the total cost, but maybe not all those
 * whose priority equals it: on open ground there are very many. The trace tries such a hex on
 * trust, and backs out if it does not lead to the start.
 */
#include "core/move/path/trace.h"

#include "core/move/search/flood.h"
#include "core/move/search/goals.h"

#include <stdlib.h>

typedef struct waypoint {
    hexmap_hex hex;
    uint32_t index;
    uint64_t cost;   /* from the start, if it is on a cheapest path */
    int64_t offline; /* in proportion to its distance from the straight line */
} waypoint;

typedef struct tracer {
    search *work;
    const estimator *guide;
    hexmap_hex from, to;
    uint64_t total;
    bool all_settled; /* the trace has come to priorities below the total */
} tracer;

static int64_t offline(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    return llabs((int64_t)(to.q - from.q) * (hex.r - from.r) -
                 (int64_t)(to.r - from.r) * (hex.q - from.q));
}

static bool is_straighter(const waypoint *a, const waypoint *b)
{
    return a->offline != b->offline ? a->offline < b->offline : hex_precedes(a->hex, b->hex);
}

static int compare_waypoints(const void *left, const void *right)
{
    return (int)is_straighter(right, left) - (int)is_straighter(left, right);
}

/* False only if the hex cannot be reached from the start at that cost. */
static inline bool is_plausible(const tracer *trace, const waypoint *point)
{
    if (point->cost == 0)
        return hexmap_equal(point->hex, trace->from);
    uint64_t known = search_cost(trace->work, point->index);
    if (known <= point->cost)
        return known == point->cost;
    return point->cost + hexmap_estimate(trace->guide, point->index) == trace->total &&
           hexmap_estimate_between(trace->guide, trace->from, point->hex) <= point->cost;
}

/* Its `offline` is INT64_MAX if there is none. */
static waypoint best_before(const tracer *trace, const waypoint *point)
{
    search *work = trace->work;
    waypoint best = {.offline = INT64_MAX};
    step_list steps;
    steps_start(&steps, &work->rules, point->index, BACKWARD);
    if (trace->all_settled)
        search_keep_exact_walks(work, &steps, point->cost);
    while (steps_next(&steps)) {
        work->work += steps.hextor == HEXMAP_NO_HEXTOR; /* a hex can have any number of jumps */
        uint64_t cost = point->cost - steps.cost;
        if (steps.cost > point->cost || search_cost(work, steps.other) < cost ||
            search_is_dead_end(work, steps.other))
            continue;
        hexmap_hex hex = steps_other_hex(&steps, point->hex);
        waypoint before = {hex, steps.other, cost, offline(trace->from, trace->to, hex)};
        if (is_straighter(&before, &best) && is_plausible(trace, &before))
            best = before;
    }
    return best;
}

static inline void push(search *work, waypoint point)
{
    waypoint *last = search_append(work, &work->found, sizeof point);
    if (last)
        *last = point;
}

/* Leaves the path in `found`, backward; or nothing, if that end costs more than the total. */
static void trace_from(tracer *trace, waypoint end)
{
    search *work = trace->work;
    trace->to = end.hex;
    push(work, end);
    while (work->found.count > 0 && search_poll(work, 1)) {
        const waypoint *point = (waypoint *)work->found.memory.data + work->found.count - 1;
        if (point->cost == 0)
            return;
        trace->all_settled =
            trace->all_settled ||
            point->cost + hexmap_estimate(trace->guide, point->index) < trace->total;
        waypoint before = best_before(trace, point);
        if (before.offline != INT64_MAX) {
            push(work, before);
        } else {
            search_zero_cost(work, point->index);
            work->found.count--;
        }
    }
}

/* Lists in `spare` the goals that may cost the total, the best first, and returns how many. */
static size_t rank_ends(const tracer *trace, const hexmap_hex *to)
{
    search *work = trace->work;
    const goal *goals = work->goals.memory.data;
    size_t count = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        waypoint end = {goals[i].hex, goals[i].index, trace->total,
                        offline(trace->from, to[goals[i].target], goals[i].hex)};
        if (is_plausible(trace, &end) && search_reserve(work, &work->spare, count + 1, sizeof end))
            ((waypoint *)work->spare.data)[count++] = end;
    }
    if (count > 1)
        qsort(work->spare.data, count, sizeof(waypoint), compare_waypoints);
    return count;
}

static void write_forward(search *work)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->hexes, count, sizeof(hexmap_hex)) ||
        !search_reserve(work, &work->costs, count, sizeof(hexmap_cost)))
        return;
    const waypoint *backward = work->found.memory.data;
    hexmap_hex *hexes = work->hexes.data;
    hexmap_cost *costs = work->costs.data;
    for (size_t i = 0; i < count; i++) {
        hexes[i] = backward[count - 1 - i].hex;
        costs[i] = (hexmap_cost)backward[count - 1 - i].cost;
    }
}

void hexmap_trace(search *work, const estimator *guide, const hexmap_path_request *request)
{
    tracer trace = {.work = work, .guide = guide, .from = request->from, .total = work->open.floor};
    trace.all_settled = !queue_has_tie(&work->open);
    size_t ends = rank_ends(&trace, request->to);
    work->found.count = 0;
    for (size_t i = 0; i < ends && work->found.count == 0 && work->status == HEXMAP_OK; i++)
        trace_from(&trace, ((const waypoint *)work->spare.data)[i]);
    write_forward(work);
}
