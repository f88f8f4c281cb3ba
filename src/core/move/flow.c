/* Flow is one search backward from all the goals. */
#include "core/move/search/flood.h"
#include "core/move/search/goals.h"
#include "core/reserved.h"

#include <stdlib.h>

enum {
    STRETCH_HEXES = 128,
    EQUALS_MAX = 32,
    RANKS = 8 /* room for a hex's walks */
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

/* The same after a step to a neighbour, in a form whose first term serves for all six. */
static ALWAYS_INLINE uint64_t distance_after(hexmap_hex from, hexmap_hex step, hexmap_hex to)
{
    int64_t q = from.q - to.q;
    int64_t r = from.r - to.r;
    return distance_squared(from, to) + (uint64_t)(1 + step.q * (2 * q + r) + step.r * (q + 2 * r));
}

static hexmap_hex first_goal(const search *work)
{
    return ((const goal *)work->goals.memory.data)->hex;
}

/* The goal that the flow leads to from a hex. With only one goal there is no need of `leads`. */
typedef struct lead {
    hexmap_hex goal;
    uint64_t distance; /* squared */
} lead;

/* A step along a cheapest path. The best ends nearest to its goal, and then first by r and q. */
typedef struct onward {
    hexmap_hex hex;
    uint32_t index;
    uint64_t distance; /* of its lead; UINT64_MAX if there is no step */
} onward;

static const struct {
    int hextor;
    hexmap_hex step;
} by_r_and_q[HEXMAP_HEXTORS] = {{2, {0, -1}}, {1, {1, -1}}, {3, {-1, 0}},
                                {0, {1, 0}},  {4, {-1, 1}}, {5, {0, 1}}};

/* Which walks keep to a cheapest path cannot be predicted, so this takes no branch on it. */
static ALWAYS_INLINE onward best_walk(const search *work, hexmap_hex from, uint32_t index,
                                      const lead *leads, bool is_plain)
{
    step_cost walks[HEXMAP_HEXTORS];
    if (is_plain)
        rules_terrain_walks(&work->rules, index, FORWARD, walks);
    else
        rules_walks(&work->rules, index, FORWARD, walks);

    const uint64_t *label = &work->labels[index];
    uint64_t least = UINT64_MAX; /* a distance, and then a rank */
#pragma GCC unroll 6
    for (uint64_t rank = 0; rank < HEXMAP_HEXTORS; rank++) {
        int hextor = by_r_and_q[rank].hextor;
        ptrdiff_t step = work->rules.steps[hextor];
        bool is_wrong = label[step] - walks[hextor] != *label;
        is_wrong |= !is_plain && search_is_dead_end(work, index + (uint32_t)step);
        uint64_t distance = leads ? leads[index + step].distance
                                  : distance_after(from, by_r_and_q[rank].step, first_goal(work));
        uint64_t key = (distance * RANKS + rank) | -(uint64_t)is_wrong;
        least = key < least ? key : least;
    }
    if (least == UINT64_MAX)
        return (onward){from, index, UINT64_MAX};
    const frame *grid = &work->rules.map->frame;
    int hextor = by_r_and_q[least % RANKS].hextor;
    return (onward){hexmap_add(from, grid->hex_steps[hextor]), frame_neighbor(grid, index, hextor),
                    least / RANKS};
}

static onward best_of_roads(const search *work, const road_link *link, const lead *leads,
                            onward best)
{
    for (; link; link = road_next_link(link)) {
        step_cost cost = rules_road_cost(&work->rules, link, FORWARD);
        if (work->labels[link->other] - cost != work->labels[link->index] ||
            search_is_dead_end(work, link->other))
            continue;
        hexmap_hex hex = frame_hex(&work->rules.map->frame, link->other);
        uint64_t distance =
            leads ? leads[link->other].distance : distance_squared(hex, first_goal(work));
        if (distance < best.distance || (distance == best.distance && hex_precedes(hex, best.hex)))
            best = (onward){hex, link->other, distance};
    }
    return best;
}

/* Hexes of one cost do not lead to each other, so all can choose before any waits to be stored. */
static ALWAYS_INLINE void point_equals(search *work, size_t first, size_t count, lead *leads,
                                       bool is_plain)
{
    const hexmap_hex *hexes = (const hexmap_hex *)work->hexes.data + first;
    hexmap_hex *next = (hexmap_hex *)work->next.data + first;
    uint32_t indices[EQUALS_MAX];
    uint32_t onward_indices[EQUALS_MAX];
    for (size_t i = 0; i < count; i++) {
        indices[i] = frame_index(&work->rules.map->frame, hexes[i]);
        onward step = best_walk(work, hexes[i], indices[i], leads, is_plain);
        const road_link *link = rules_first_link(&work->rules, indices[i]);
        if (link)
            step = best_of_roads(work, link, leads, step);
        next[i] = step.hex;
        onward_indices[i] = step.index;
    }
    for (size_t i = 0; leads && i < count; i++) {
        hexmap_hex end = onward_indices[i] == indices[i] ? hexes[i] : leads[onward_indices[i]].goal;
        leads[indices[i]] = (lead){end, distance_squared(hexes[i], end)};
    }
}

/* Works outward from the goals, so each hex's onward steps already know where they lead. */
static void point_onward(search *work, size_t first)
{
    bool needs_leads = work->goals.count > 1;
    if (!search_reserve(work, &work->next, work->found.count, sizeof(hexmap_hex)) ||
        (needs_leads &&
         !search_reserve(work, &work->spare, work->rules.map->frame.size, sizeof(lead))))
        return;
    lead *leads = work->spare.data; /* by index */
    const hexmap_cost *costs = work->costs.data;
    for (size_t end = first; end < work->found.count; first = end) {
        while (end < work->found.count && end < first + EQUALS_MAX && costs[end] == costs[first])
            end++;
        /* Each call compiles to loops of its own. */
        if (needs_leads && search_is_plain(work))
            point_equals(work, first, end - first, leads, true);
        else if (needs_leads)
            point_equals(work, first, end - first, leads, false);
        else if (search_is_plain(work))
            point_equals(work, first, end - first, NULL, true);
        else
            point_equals(work, first, end - first, NULL, false);
    }
}

/* Points each stretch of the flood while its hexes are still in the cache. */
static void flood_and_point(search *work, size_t max_hexes)
{
    for (bool has_more = true; has_more;) {
        size_t first = work->found.count;
        has_more = hexmap_flood(work, BACKWARD, first + STRETCH_HEXES);
        if (work->found.count > max_hexes)
            search_fail(work, HEXMAP_TOO_LARGE);
        if (work->status == HEXMAP_OK)
            point_onward(work, first);
    }
}

/* Most of the hexes in `from` are listed anyway, and need no flag. */
static void flag_units(search *work, const hexmap_flow_request *request)
{
    /* A move can start on a blocked hex, so the search reaches one but goes no further. */
    hexmap_search_flag_hexes(work, request->blocked, request->blocked_count, FLAG_BLOCKED);
    work->dead_ends = request->blocked_count > 0 ? FLAG_BLOCKED : 0;
    for (size_t i = 0; i < request->from_count; i++) {
        uint32_t index;
        if (!map_find_hex(work->rules.map, request->from[i], &index))
            search_fail(work, HEXMAP_OFF_MAP);
        else if (!search_can_stand(work, index))
            search_flag(work, index, FLAG_WANTED);
    }
}

static int compare_goals(const void *left, const void *right)
{
    hexmap_hex a = ((const goal *)left)->hex;
    hexmap_hex b = ((const goal *)right)->hex;
    return (int)hex_precedes(b, a) - (int)hex_precedes(a, b);
}

static void start_at_goals(search *work, const hexmap_flow_request *request)
{
    hexmap_goals_find(work, request->to, request->to_count, request->within, request->max_hexes);
    if (work->status != HEXMAP_OK)
        return;
    /* The order in which they were found depends on where the frame ends. */
    goal *goals = work->goals.memory.data;
    if (work->goals.count > 1)
        qsort(goals, work->goals.count, sizeof *goals, compare_goals);
    for (size_t i = 0; i < work->goals.count; i++)
        search_add_source(work, goals[i].index);
}

hexmap_status hexmap_flow(const hexmap_map *map, const hexmap_flow_request *request,
                          hexmap_scratch *scratch, hexmap_flow_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, request->profile, request->budget, &work);
    if (status == HEXMAP_OK)
        status = hexmap_goals_check(map, request->to, request->to_count, request->within);
    if (status != HEXMAP_OK)
        return status;

    flag_units(work, request);
    start_at_goals(work, request);
    flood_and_point(work, request->max_hexes);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_flow_result){.count = work->found.count,
                                       .hexes = work->hexes.data,
                                       .costs = work->costs.data,
                                       .next = work->next.data};
    return work->status;
}
