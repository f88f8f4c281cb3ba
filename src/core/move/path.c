/* A path is an A* search for the least cost, and then a trace of the straightest way at that cost.
 */
#include "core/move/goals.h"
#include "core/move/probe.h"
#include "core/move/trace.h"

enum {
    /* Small batches dive across open ground; large ones make a long search faster for each hex. */
    HEXES_PER_BATCH_GROWTH = 64,
    PROBE_INTERVAL = 256, /* hexes searched between probes */
    PROBE_HEXES = 4
};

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

/* A goal's estimate is 0, which is cheaper to see than its flag. */
static bool batch_has_goal(const search *work)
{
    for (uint32_t i = 0; i < work->batch_count; i++) {
        uint32_t index = work->batch[i];
        if (search_cost(work, index) == work->open.floor && (work->flags[index] & FLAG_WANTED))
            return true;
    }
    return false;
}

static void queue_reached(search *work, const estimator *guide)
{
    queue_entry *reached = work->reached.memory.data;
    size_t count = work->reached.count;
    hexmap_estimate_entries(guide, reached, count);
    for (size_t i = 0; i < count; i++)
        if (reached[i].key <= work->budget)
            queue_push(&work->open, reached[i]);
}

static uint32_t batch_limit(size_t searched)
{
    size_t limit = 1 + searched / HEXES_PER_BATCH_GROWTH;
    return limit < SEARCH_BATCH_MAX ? (uint32_t)limit : SEARCH_BATCH_MAX;
}

static bool find_goal(search *work, const estimator *guide)
{
    probe flood = {0};
    size_t searched = 0;
    size_t next_probe = PROBE_INTERVAL;
    while (hexmap_search_take(work, batch_limit(searched))) {
        if (batch_has_goal(work))
            return true;
        hexmap_search_expand(work, FORWARD);
        queue_reached(work, guide);
        searched += work->batch_count;
        if (searched >= next_probe) {
            next_probe += PROBE_INTERVAL;
            if (hexmap_probe_is_walled_in(&flood, work, PROBE_HEXES))
                return false;
        }
    }
    return false;
}

/* Leaves the path as hexmap_trace does. False if there is none. */
static bool find_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    const path_index *index = hexmap_index_for(&work->rules);
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_goals_find(work, request->to, request->to_count, request->within);
    keep_possible_goals(work, index, start);
    if (work->goals.count == 0 || work->status != HEXMAP_OK)
        return false;

    estimator guide;
    hexmap_estimator_init(&guide, work, index, request->to_count);
    if (!find_goal(work, &guide))
        return false;
    hexmap_trace(work, &guide, request);
    return true;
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
    if (request->within < 0)
        return HEXMAP_BAD_VALUE;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, request->mover.profile, request->budget, &work);
    if (status == HEXMAP_OK)
        status = hexmap_check_on_map(map, request->to, request->to_count);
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
    *result = found ? (hexmap_path_result){true, costs[count - 1], count, work->hexes.data, costs}
                    : (hexmap_path_result){0};
    return HEXMAP_OK;
}
