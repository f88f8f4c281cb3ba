/*
 * The path query over hexes. A* finds the least cost, and trace.c then picks the straightest path
 * of that cost.
 *
 * Three helpers each avoid a case in which plain A* is slow, and none changes the answer:
 * wide_range.c for a wide `within`, search/enclosure.c for a goal that is walled in, and
 * bidirectional.c for a long path on an indexed map.
 */
#include "core/move/path/path.h"

#include "core/move/path/bidirectional.h"
#include "core/move/path/closest.h"
#include "core/move/path/trace.h"
#include "core/move/path/wide_range.h"
#include "core/move/search/enclosure.h"
#include "core/move/search/expand.h"
#include "core/move/search/goals.h"

enum {
    EXTRA_TIES = 256,        /* see search_for_goal */
    ENCLOSURE_INTERVAL = 256 /* A* expands this many hexes between checks for enclosed goals */
};

/*
 * Bidirectional A* pays only for a long path over mixed ground. The ground is judged by comparing
 * the heuristic at the start with the cost of a straight line of the cheapest steps. If it is under
 * a sixteenth higher, the ground is open and very many paths tie. If it is over four times as high,
 * the map is a maze, where A* has no room to spread anyway.
 */
enum {
    BIDIRECTIONAL_RANGE_MIN = 128,
    OPEN_GROUND_DIVISOR = 16,
    MAZE_FACTOR = 4,
    TIES_FOR_EACH_STEP = 16 /* of range: more ties than this count as too many */
};

/*
 * When A* gives way to bidirectional A*: as soon as its priority passes `start_priority`, which
 * shows that the heuristic is not exact. But it carries on if it has expanded `max_ties` hexes by
 * then, since it can skip most ties, while a bidirectional search must settle them all. Zero means
 * never.
 */
typedef struct switch_point {
    uint64_t start_priority, max_ties;
} switch_point;

static bool starts_at_goal(search *work, const hexmap_path_request *request)
{
    if (goal_is_selective(&work->goal))
        return hexmap_goal_is_met(work, request->from);
    for (size_t i = 0; i < request->to_count; i++)
        if (map_own_range(work->rules.map, request->from, request->to[i]) <= request->within)
            return true;
    return false;
}

/* NO_REGION if the start cannot be stood on, and its steps lead into several regions or none. */
static uint16_t region_of_start(const search *work, const uint16_t *regions, uint32_t start)
{
    uint16_t region = regions[start];
    if (region != NO_REGION)
        return region;
    step_list steps;
    for (steps_start(&steps, &work->rules, start, FORWARD); steps_next(&steps);) {
        if (region != NO_REGION && region != regions[steps.other])
            return NO_REGION;
        region = regions[steps.other];
    }
    return region;
}

/* Drops the goals that are occupied, impassable or in another region, and flags the rest. */
static void keep_possible_goals(search *work, const path_index *index, uint32_t start)
{
    uint16_t region = index ? region_of_start(work, index->regions, start) : NO_REGION;
    goal *goals = work->goals.items;
    size_t kept = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        uint32_t end = goals[i].index;
        if ((work->flags[end] & (FLAG_BLOCKED | FLAG_NO_STOP)) ||
            !rules_can_stand(&work->rules, end) ||
            (region != NO_REGION && index->regions[end] != region))
            continue;
        search_flag(work, end, FLAG_WANTED);
        goals[kept++] = goals[i];
    }
    work->goals.count = kept;
}

/* At a goal the cost equals the priority. That is tested first, as the label is in the cache. */
static inline bool has_goal(const search *work, const batch *taken)
{
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_cost(work, index) == work->open.last_key && (work->flags[index] & FLAG_WANTED))
            return true;
    }
    return false;
}

/*
 * A*, which stops with `open.last_key` at the least cost. After the first goal it goes on to settle
 * the hexes that tie with it, which spares the trace from backtracking. It leaves the rest to the
 * trace once that has added half to its work, plus EXTRA_TIES.
 */
static ALWAYS_INLINE outcome search_for_goal(search *work, bool wraps, heuristic_function *estimate,
                                             const path_heuristic *heuristic, switch_point until)
{
    enclosure_check enclosure = enclosure_start(work, FORWARD, 0);
    size_t next_check = ENCLOSURE_INTERVAL;
    size_t searched = 0;
    size_t limit = SIZE_MAX;
    for (batch taken; batch_take(work, &taken);) {
        if (searched < until.max_ties && work->open.last_key > until.start_priority)
            return OUTCOME_GAVE_UP;
        if (limit == SIZE_MAX && has_goal(work, &taken))
            limit = searched + searched / 2 + EXTRA_TIES;
        batch_expand_on(work, &taken, FORWARD, wraps, estimate, heuristic);
        searched += taken.count;
        if (limit != SIZE_MAX && (searched > limit || !queue_has_tie(&work->open)))
            return OUTCOME_FOUND;
        if (searched < next_check)
            continue;
        next_check += ENCLOSURE_INTERVAL;
        if (limit == SIZE_MAX && hexmap_goals_are_enclosed(&enclosure, work))
            return OUTCOME_NO_PATH;
    }
    return OUTCOME_NO_PATH;
}

static ALWAYS_INLINE outcome find_goal_on(search *work, bool wraps, const path_heuristic *heuristic,
                                          switch_point until)
{
    if (heuristic_is_by_range(heuristic))
        return search_for_goal(work, wraps, wraps ? one_group_by_wrapped_range : one_group_by_range,
                               heuristic, until);
    if (heuristic_is_by_landmarks(heuristic))
        return search_for_goal(work, wraps, one_group_by_landmarks, heuristic, until);
    return search_for_goal(work, wraps, hexmap_heuristic_at, heuristic, until);
}

static __attribute__((noinline)) outcome
find_wrapped_goal(search *work, const path_heuristic *heuristic, switch_point until)
{
    return find_goal_on(work, true, heuristic, until);
}

static outcome find_goal(search *work, const path_heuristic *heuristic, switch_point until)
{
    return rules_wrap(&work->rules) ? find_wrapped_goal(work, heuristic, until)
                                    : find_goal_on(work, false, heuristic, until);
}

/* Zero unless the path is long, has a single goal, and crosses mixed ground. */
static switch_point switch_point_for(const search *work, const path_heuristic *heuristic,
                                     const path_index *index, uint32_t start)
{
    if (heuristic->uses_range || work->goals.count > 1)
        return (switch_point){0};
    const goal *end = work->goals.items;
    uint64_t range =
        (uint64_t)map_own_range(work->rules.map, frame_hex(heuristic->grid, start), end->hex);
    if (range < BIDIRECTIONAL_RANGE_MIN || index->regions[start] == NO_REGION)
        return (switch_point){0};
    uint64_t straight = range * work->rules.least_terrain_cost;
    uint64_t estimate = hexmap_heuristic_at(heuristic, start);
    bool is_open = estimate >= straight && estimate < straight + straight / OPEN_GROUND_DIVISOR;
    if (is_open || estimate > straight * MAZE_FACTOR)
        return (switch_point){0};
    return (switch_point){estimate, range * TIES_FOR_EACH_STEP};
}

/* Gives up only if it switched to bidirectional A*, and that met too many ties. */
static outcome list_and_find_goal(search *work, const hexmap_path_request *request, uint32_t start,
                                  const path_index *index, path_heuristic *heuristic,
                                  bool may_switch)
{
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_goals_find(work, SIZE_MAX);
    keep_possible_goals(work, index, start);
    if (work->goals.count == 0 || work->status != HEXMAP_OK)
        return OUTCOME_NO_PATH;

    hexmap_heuristic_init(heuristic, work, index);
    switch_point until =
        index && may_switch ? switch_point_for(work, heuristic, index, start) : (switch_point){0};
    uint64_t before = work->visited;
    outcome result = find_goal(work, heuristic, until);
    if (!index)
        hexmap_index_count_unindexed_work(&work->rules, work->visited - before);
    if (result != OUTCOME_GAVE_UP)
        return result;
    const goal *end = work->goals.items;
    return hexmap_search_bidirectional(work, &heuristic->landmarks, start, end->index,
                                       until.max_ties);
}

/* Leaves the cost in `open.last_key` and, with `traces`, the path in `result`. False for none. */
static bool find_path(search *work, const hexmap_path_request *request, uint32_t start, bool traces)
{
    index_pin pin = hexmap_index_pin_for(work);
    path_heuristic heuristic;
    outcome result = hexmap_search_wide_range(work, request, start, &heuristic);
    if (result == OUTCOME_GAVE_UP)
        result = list_and_find_goal(work, request, start, pin.index, &heuristic, true);
    if (result == OUTCOME_GAVE_UP)
        result = list_and_find_goal(work, request, start, pin.index, &heuristic, false);
    if (result == OUTCOME_FOUND && traces)
        hexmap_trace_path(work, &heuristic, request);
    index_unpin(pin);
    return result == OUTCOME_FOUND;
}

static bool stay(search *work, hexmap_hex hex)
{
    if (!search_reserve_result(work, 1))
        return false;
    work->result.hexes.items[0] = hex;
    work->result.costs.items[0] = 0;
    work->result.count = 1;
    return true;
}

static bool stay_or_find_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    return starts_at_goal(work, request) ? stay(work, request->from)
                                         : find_path(work, request, start, true);
}

/* Replaces the search's goal with one that asks only for a range. */
static bool find_path_within(search *work, const hexmap_path_request *request, uint32_t start,
                             int32_t within)
{
    hexmap_path_request nearer = *request;
    nearer.within = within;
    nearer.min_within = 0;
    nearer.sight = NULL;
    hexmap_goal_end(work);
    work->goal = GOAL_TERMS_OF(&nearer);
    return work->status == HEXMAP_OK && stay_or_find_path(work, &nearer, start);
}

/* After a search that did not meet the goal. */
static bool find_closest_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    int32_t ruled_out = goal_is_selective(&work->goal) ? -1 : request->within;
    int32_t bound = hexmap_closest_bound(work, request, start);
    if (bound > ruled_out) {
        if (find_path_within(work, request, start, bound))
            return true;
        ruled_out = bound;
    }
    return find_path_within(work, request, start,
                            hexmap_closest_range(work, request, start, ruled_out + 1));
}

bool hexmap_find_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    if (stay_or_find_path(work, request, start))
        return true;
    if (request->closest && request->to_count > 0 && work->status == HEXMAP_OK)
        find_closest_path(work, request, start);
    return false;
}

hexmap_cost hexmap_find_path_cost(search *work, const hexmap_path_request *request, uint32_t start)
{
    if (starts_at_goal(work, request))
        return 0;
    return find_path(work, request, start, false) ? (hexmap_cost)work->open.last_key
                                                  : HEXMAP_NO_PATH;
}
