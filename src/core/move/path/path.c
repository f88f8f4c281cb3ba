/* A path is an A* search for the least cost, and then a trace of the straightest way at that cost.
 */
#include "core/move/path/bidirectional.h"
#include "core/move/path/enclosure.h"
#include "core/move/path/trace.h"
#include "core/move/path/wide_range.h"
#include "core/move/search/expand.h"
#include "core/move/search/goals.h"
#include "core/reserved.h"

enum {
    TIES_LEAST = 256,    /* hexes settled after the goal, with half as many as before it */
    PROBE_INTERVAL = 64, /* hexes searched for each one probed */
    PROBE_HEXES = 4
};

/* When it pays to search from both ends. All but the first are in proportion to the range. */
enum {
    MEET_RANGE_LEAST = 128,
    OPEN_GROUND_PARTS = 16, /* an estimate less than one part above the range's means many ties */
    MAZE_TIMES = 4,         /* and one this many times as great, that the search cannot spread */
    TIES_FOR_EACH_STEP = 16
};

/*
 * A search from one end gives up on passing its first estimate, unless by then it has seen too many
 * ties. It dives through those, while a search from both ends must settle them all.
 */
typedef struct handover {
    uint64_t estimate, most_ties;
} handover;

hexmap_path_request hexmap_path_defaults(void)
{
    return (hexmap_path_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

static bool starts_at_goal(const hexmap_path_request *request)
{
    for (size_t i = 0; i < request->to_count; i++)
        if (hexmap_range(request->from, request->to[i]) <= request->within)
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

/* Drops the goals where it is plain that no move can end, and flags the rest. */
static void keep_possible_goals(search *work, const path_index *index, uint32_t start)
{
    uint16_t region = index ? region_of_start(work, index->regions, start) : NO_REGION;
    goal *goals = work->goals.memory.data;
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

/* Estimates for the two usual kinds of estimator, which are compiled into the search's loop. */
static ALWAYS_INLINE uint64_t one_aim_by_range(const void *context, uint32_t index)
{
    const estimator *guide = context;
    return estimate_by_range(guide, guide->aims, index);
}

static ALWAYS_INLINE uint64_t one_aim_by_landmarks(const void *context, uint32_t index)
{
    const estimator *guide = context;
    landmarks full = guide->landmarks;
    full.blocks = LANDMARK_BLOCKS_MAX;
    landmarks_prefetch_around(&full, guide->grid, index);
    return landmarks_bound_to(&full, index, &guide->aims->bounds);
}

/* A goal's estimate is 0, which is quicker to see than its flag. */
static inline bool has_goal(const search *work, const batch *taken)
{
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_cost(work, index) == work->open.floor && (work->flags[index] & FLAG_WANTED))
            return true;
    }
    return false;
}

/*
 * Stops with `open.floor` at the least cost. Where few hexes tie with the goal, it is quicker to
 * settle them all than to leave them to the trace.
 */
static ALWAYS_INLINE outcome search_for_goal(search *work, search_estimate *estimate,
                                             const estimator *guide, handover until)
{
    probe flood = {0};
    size_t searched = 0;
    size_t limit = SIZE_MAX;
    for (batch taken; batch_take(work, &taken);) {
        if (searched < until.most_ties && work->open.floor > until.estimate)
            return OUTCOME_GAVE_UP;
        if (limit == SIZE_MAX && has_goal(work, &taken))
            limit = searched + searched / 2 + TIES_LEAST;
        batch_expand(work, &taken, FORWARD, estimate, guide);
        searched += taken.count;
        if (limit != SIZE_MAX && (searched > limit || !queue_has_tie(&work->open)))
            return OUTCOME_FOUND;
        if (searched > PROBE_INTERVAL * (flood.granted + PROBE_HEXES) &&
            hexmap_probe_is_walled_in(&flood, work, PROBE_HEXES))
            return OUTCOME_NO_PATH;
    }
    return OUTCOME_NO_PATH;
}

static outcome find_goal(search *work, const estimator *guide, handover until)
{
    const landmarks *marks = &guide->landmarks;
    if (guide->aim_count == 1 && !marks->rows)
        return search_for_goal(work, one_aim_by_range, guide, until);
    if (guide->aim_count == 1 && !guide->uses_range && marks->blocks == LANDMARK_BLOCKS_MAX)
        return search_for_goal(work, one_aim_by_landmarks, guide, until);
    return search_for_goal(work, hexmap_estimate, guide, until);
}

/* Zeroed unless the path is long, has one end, and crosses mixed ground. */
static handover handover_for(const search *work, const estimator *guide, const path_index *index,
                             uint32_t start)
{
    if (guide->uses_range || work->goals.count > 1)
        return (handover){0};
    const goal *end = work->goals.memory.data;
    uint64_t range = (uint64_t)hexmap_range(frame_hex(guide->grid, start), end->hex);
    if (range < MEET_RANGE_LEAST || index->regions[start] == NO_REGION)
        return (handover){0};
    uint64_t straight = range * guide->least_step;
    uint64_t estimate = hexmap_estimate(guide, start);
    bool is_open = estimate >= straight && estimate < straight + straight / OPEN_GROUND_PARTS;
    if (is_open || estimate > straight * MAZE_TIMES)
        return (handover){0};
    return (handover){estimate, range * TIES_FOR_EACH_STEP};
}

/* Gives up only if it may search from both ends. */
static outcome list_and_find_goal(search *work, const hexmap_path_request *request, uint32_t start,
                                  const path_index *index, estimator *guide, bool may_meet)
{
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_goals_find(work, request->to, request->to_count, request->within, SIZE_MAX);
    keep_possible_goals(work, index, start);
    if (work->goals.count == 0 || work->status != HEXMAP_OK)
        return OUTCOME_NO_PATH;

    hexmap_estimator_init(guide, work, index, request->to_count);
    handover until = index && may_meet ? handover_for(work, guide, index, start) : (handover){0};
    uint64_t before = work->work;
    outcome result = find_goal(work, guide, until);
    if (!index)
        hexmap_index_note_lack(&work->rules, work->work - before);
    if (result != OUTCOME_GAVE_UP)
        return result;
    const goal *end = work->goals.memory.data;
    return hexmap_meet(work, &guide->landmarks, start, end->index, until.most_ties);
}

/* Leaves the path as hexmap_trace does. False if there is none. */
static bool find_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    index_pin pin = hexmap_index_pin_for(work);
    estimator guide;
    outcome result = hexmap_scout(work, request, start, &guide);
    if (result == OUTCOME_GAVE_UP)
        result = list_and_find_goal(work, request, start, pin.index, &guide, true);
    if (result == OUTCOME_GAVE_UP)
        result = list_and_find_goal(work, request, start, pin.index, &guide, false);
    if (result == OUTCOME_FOUND)
        hexmap_trace(work, &guide, request);
    index_unpin(pin);
    return result == OUTCOME_FOUND;
}

static bool stay(search *work, hexmap_hex hex)
{
    if (!search_reserve(work, &work->hexes, 1, sizeof hex) ||
        !search_reserve(work, &work->costs, 1, sizeof(hexmap_cost)))
        return false;
    *(hexmap_hex *)work->hexes.data = hex;
    *(hexmap_cost *)work->costs.data = 0;
    work->found.count = 1;
    return true;
}

hexmap_status hexmap_path(const hexmap_map *map, const hexmap_path_request *request,
                          hexmap_scratch *scratch, hexmap_path_result *result)
{
    if (HAS_UNKNOWN_FIELD(request) || HAS_UNKNOWN_FIELD(&request->mover))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, request->mover.profile, request->budget, &work);
    if (status == HEXMAP_OK)
        status = hexmap_goals_check(map, request->to, request->to_count, request->within);
    if (status != HEXMAP_OK)
        return status;
    uint32_t start;
    if (!map_find_hex(map, request->from, &start))
        return HEXMAP_OFF_MAP;

    bool found =
        starts_at_goal(request) ? stay(work, request->from) : find_path(work, request, start);
    if (work->status != HEXMAP_OK)
        return work->status;
    size_t count = work->found.count;
    if (found && count > request->max_hexes)
        return HEXMAP_TOO_LARGE;
    const hexmap_cost *costs = work->costs.data;
    *result = found ? (hexmap_path_result){.found = true,
                                           .cost = costs[count - 1],
                                           .count = count,
                                           .hexes = work->hexes.data,
                                           .costs = costs}
                    : (hexmap_path_result){0};
    return HEXMAP_OK;
}
