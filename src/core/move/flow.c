/*
 * The flow query: one run of Dijkstra's algorithm backward from all the goals. Each hex that it
 * settles is then given its next step, chosen among the cheapest so as to head straight for a goal.
 */
#include "core/move/search/flood.h"
#include "core/move/search/goals.h"
#include "core/reserved.h"

#include <stdlib.h>

enum {
    CHUNK_HEXES = 128,
    EQUAL_COSTS_MAX = 32,
    RANKS = 8 /* six, rounded up to a power of two */
};

hexmap_flow_request hexmap_flow_defaults(void)
{
    return (hexmap_flow_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

static uint64_t distance_squared(hexmap_hex a, hexmap_hex b)
{
    int64_t q = a.q - b.q;
    int64_t r = a.r - b.r;
    return (uint64_t)(q * q + q * r + r * r);
}

/* The squared distance after a step to a neighbour. Its first term is shared by all six steps. */
static ALWAYS_INLINE uint64_t distance_after(hexmap_hex from, hexmap_hex step, hexmap_hex to)
{
    int64_t q = from.q - to.q;
    int64_t r = from.r - to.r;
    return distance_squared(from, to) + (uint64_t)(1 + step.q * (2 * q + r) + step.r * (q + 2 * r));
}

static hexmap_hex first_goal(const search *work)
{
    return work->goals.items[0].hex;
}

/*
 * The goal that the flow leads to from a hex, or the copy of it that the flow heads for. It is
 * stored only if there are several goals, or the map wraps.
 */
typedef struct destination {
    hexmap_hex goal;
    uint64_t distance; /* squared */
} destination;

/* A step along a cheapest path. The best ends nearest to its goal, and then first by r and q. */
typedef struct next_step {
    hexmap_hex hex; /* on a map that wraps, its copy nearest to the hex that is left */
    uint32_t index;
    uint64_t distance; /* from `hex` to its destination, squared; UINT64_MAX if there is no step */
} next_step;

static const struct {
    int hextor;
    hexmap_hex step;
} by_r_and_q[HEXMAP_HEXTORS] = {{2, {0, -1}}, {1, {1, -1}}, {3, {-1, 0}},
                                {0, {1, 0}},  {4, {-1, 1}}, {5, {0, 1}}};

/* The processor cannot predict which walks are on a cheapest path, so this uses no branch. */
static ALWAYS_INLINE next_step best_walk(const search *work, hexmap_hex from, uint32_t index,
                                         const destination *destinations, bool is_plain, bool wraps)
{
    const ptrdiff_t *offsets = rules_steps_at(&work->rules, index, wraps);
    step_cost walks[HEXMAP_HEXTORS];
    if (is_plain)
        rules_terrain_walks(&work->rules, index, offsets, FORWARD, walks);
    else
        rules_walks(&work->rules, index, offsets, FORWARD, walks);

    const uint64_t *label = &work->labels[index];
    uint64_t least = UINT64_MAX; /* ordered by distance, and then by rank in `by_r_and_q` */
#pragma GCC unroll 6
    for (uint64_t rank = 0; rank < HEXMAP_HEXTORS; rank++) {
        int hextor = by_r_and_q[rank].hextor;
        ptrdiff_t step = offsets[hextor];
        uint32_t neighbor = index + (uint32_t)step;
        bool is_wrong = label[step] - walks[hextor] != *label;
        is_wrong |= !is_plain && search_is_dead_end(work, neighbor);
        uint64_t distance = destinations
                                ? destinations[neighbor].distance
                                : distance_after(from, by_r_and_q[rank].step, first_goal(work));
        uint64_t key = (distance * RANKS + rank) | -(uint64_t)is_wrong;
        least = key < least ? key : least;
    }
    if (least == UINT64_MAX)
        return (next_step){from, index, UINT64_MAX};
    const frame *grid = &work->rules.map->frame;
    int hextor = by_r_and_q[least % RANKS].hextor;
    return (next_step){hexmap_add(from, grid->hex_steps[hextor]), index + (uint32_t)offsets[hextor],
                       least / RANKS};
}

static next_step best_of_roads(const search *work, hexmap_hex from, const road_link *link,
                               const destination *destinations, next_step best)
{
    for (; link; link = road_next_link(link)) {
        step_cost cost = rules_road_cost(&work->rules, link, FORWARD);
        if (work->labels[link->other] - cost != work->labels[link->index] ||
            search_is_dead_end(work, link->other))
            continue;
        hexmap_hex hex =
            map_first_copy(work->rules.map, from, frame_hex(&work->rules.map->frame, link->other));
        uint64_t distance = destinations ? destinations[link->other].distance
                                         : distance_squared(hex, first_goal(work));
        if (distance < best.distance || (distance == best.distance && hex_precedes(hex, best.hex)))
            best = (next_step){hex, link->other, distance};
    }
    return best;
}

/*
 * Takes a hex's `next` round a map that wraps. Given the copy of the goal that `next` heads for,
 * returns the one that the hex does. A jump has no direction, so there it is the nearest copy.
 */
static hexmap_hex cross_seam(const hexmap_map *map, hexmap_hex hex, hexmap_hex *next,
                             uint32_t next_index, hexmap_hex end)
{
    hexmap_hex copy = *next;
    *next = frame_hex(&map->frame, next_index);
    return hexmap_range(hex, copy) > 1 ? hexmap_map_first_copy(map, hex, end)
                                       : hexmap_add(end, hexmap_subtract(copy, *next));
}

/*
 * No hex steps to another of the same cost. So all of them choose first, and their destinations are
 * stored afterwards, which lets the processor overlap the choices.
 */
static ALWAYS_INLINE void choose_for_equal_costs(search *work, size_t first, size_t count,
                                                 destination *destinations, bool is_plain,
                                                 bool wraps)
{
    const hexmap_hex *hexes = work->result.hexes.items + first;
    hexmap_hex *next = work->result.next.items + first;
    uint32_t indices[EQUAL_COSTS_MAX];
    uint32_t next_indices[EQUAL_COSTS_MAX];
    for (size_t i = 0; i < count; i++) {
        indices[i] = frame_index(&work->rules.map->frame, hexes[i]);
        next_step step = best_walk(work, hexes[i], indices[i], destinations, is_plain, wraps);
        const road_link *link = rules_first_link(&work->rules, indices[i]);
        if (link)
            step = best_of_roads(work, hexes[i], link, destinations, step);
        next[i] = step.hex;
        next_indices[i] = step.index;
    }
    for (size_t i = 0; destinations && i < count; i++) {
        hexmap_hex end =
            next_indices[i] == indices[i] ? hexes[i] : destinations[next_indices[i]].goal;
        if (wraps)
            end = cross_seam(work->rules.map, hexes[i], &next[i], next_indices[i], end);
        destinations[indices[i]] = (destination){end, distance_squared(hexes[i], end)};
    }
}

static __attribute__((noinline)) void choose_across_seam(search *work, size_t first, size_t count)
{
    choose_for_equal_costs(work, first, count, work->destinations.items, false, true);
}

/* Goes from cheap hexes to costly ones, so the destination of each possible next hex is known. */
static void choose_next_hexes(search *work, size_t first)
{
    bool has_several_goals = work->goals.count > 1;
    bool wraps = rules_wrap(&work->rules);
    if (!SEARCH_RESERVE(work, work->result.next, work->result.count) ||
        ((has_several_goals || wraps) &&
         !SEARCH_RESERVE(work, work->destinations, work->rules.map->frame.size)))
        return;
    destination *destinations = work->destinations.items;
    const hexmap_cost *costs = work->result.costs.items;
    for (size_t end = first; end < work->result.count; first = end) {
        while (end < work->result.count && end < first + EQUAL_COSTS_MAX &&
               costs[end] == costs[first])
            end++;
        /* The constant arguments give each of these cases a specialised loop. */
        if (wraps)
            choose_across_seam(work, first, end - first);
        else if (has_several_goals && search_is_plain(work))
            choose_for_equal_costs(work, first, end - first, destinations, true, false);
        else if (has_several_goals)
            choose_for_equal_costs(work, first, end - first, destinations, false, false);
        else if (search_is_plain(work))
            choose_for_equal_costs(work, first, end - first, NULL, true, false);
        else
            choose_for_equal_costs(work, first, end - first, NULL, false, false);
    }
}

/* Chooses next hexes a chunk at a time, while the flood's hexes are still in the cache. */
static void flood_and_choose(search *work, size_t max_hexes)
{
    size_t listed_before = work->result.count;
    for (bool has_more = true; has_more;) {
        size_t first = work->result.count;
        has_more = hexmap_flood(work, BACKWARD, first + CHUNK_HEXES);
        if (work->result.count - listed_before > max_hexes)
            search_fail(work, HEXMAP_TOO_LARGE);
        if (work->status == HEXMAP_OK)
            choose_next_hexes(work, first);
    }
}

static __attribute__((flatten)) void flag_units(search *work, const hexmap_flow_request *request)
{
    hexmap_search_start_backward(work, &request->mover);

    /* Hexes of `from` that can be stood on are listed anyway, and need no flag. */
    for (size_t i = 0; i < request->from_count; i++) {
        uint32_t index;
        if (!map_find_wrapped(work->rules.map, request->from[i], &index))
            search_fail(work, HEXMAP_OFF_MAP);
        else if (!search_can_stand(work, index))
            search_flag(work, index, FLAG_WANTED);
    }
}

/* A unit already on a `no_stop` goal has arrived, though no other may end its move there. */
static void list_no_stop_goal(search *work, goal arrived)
{
    search_result *result = &work->result;
    if (!flood_lists(work, arrived.index, BACKWARD) ||
        !search_reserve_result(work, result->count + 1) ||
        !SEARCH_RESERVE(work, result->next, result->count + 1))
        return;
    result->hexes.items[result->count] = result->next.items[result->count] = arrived.hex;
    result->costs.items[result->count++] = 0;
}

/* The flood lists such goals a second time, at the cost of going on to one where a move can end. */
static void drop_repeated_goals(search *work, size_t no_stop_goals)
{
    search_result *result = &work->result;
    size_t kept = no_stop_goals;
    for (size_t i = kept; i < result->count && search_poll(work, 1); i++) {
        uint32_t index = frame_index(&work->rules.map->frame, result->hexes.items[i]);
        if (work->flags[index] & FLAG_ARRIVED)
            continue;
        result->hexes.items[kept] = result->hexes.items[i];
        result->costs.items[kept] = result->costs.items[i];
        result->next.items[kept++] = result->next.items[i];
    }
    result->count = kept;
}

/* Starts the search from the goals that are not `no_stop`, and keeps only those in `goals`. */
static void start_at_goals(search *work, const hexmap_flow_request *request)
{
    hexmap_goals_find(work, request->max_hexes);
    hexmap_goal_end(work);
    if (work->status != HEXMAP_OK)
        return;
    /* They are sorted because the order in which they were found depends on the map's frame. */
    goal *goals = work->goals.items;
    if (work->goals.count > 1)
        qsort(goals, work->goals.count, sizeof *goals, compare_hexes);
    size_t kept = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        uint32_t index = goals[i].index;
        if (work->flags[index] & FLAG_NO_STOP) {
            search_flag(work, index, FLAG_ARRIVED);
            list_no_stop_goal(work, goals[i]);
            continue;
        }
        search_add_end(work, index);
        goals[kept++] = goals[i];
    }
    work->goals.count = kept;
}

hexmap_status hexmap_flow(const hexmap_map *map, const hexmap_flow_request *request,
                          hexmap_scratch *scratch, hexmap_flow_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, &request->mover, request->budget, 0, &work);
    if (status != HEXMAP_OK)
        return status;
    /* With these, where to step depends on more than the hex. */
    if (request->mover.per_turn > 0 || work->rules.has_facing || work->rules.footprint_count > 0)
        return HEXMAP_BAD_VALUE;
    status = hexmap_goal_begin(work, GOAL_TERMS_OF(request), scratch);
    if (status != HEXMAP_OK)
        return status;

    flag_units(work, request);
    start_at_goals(work, request);
    size_t no_stop_goals = work->result.count;
    flood_and_choose(work, request->max_hexes);
    if (no_stop_goals > 0)
        drop_repeated_goals(work, no_stop_goals);
    if (work->result.count > request->max_hexes)
        search_fail(work, HEXMAP_TOO_LARGE);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_flow_result){.count = work->result.count,
                                       .hexes = work->result.hexes.items,
                                       .costs = work->result.costs.items,
                                       .next = work->result.next.items};
    return work->status;
}
