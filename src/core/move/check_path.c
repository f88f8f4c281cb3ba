/*
 * The check-path query: follows a given move step by step, and reports the first rule that it
 * breaks.
 */
#include "core/move/search/search.h"
#include "core/reserved.h"

static const char *const reason_names[HEXMAP_REASON_COUNT] = {
    [HEXMAP_REASON_OFF_MAP] = "off_map",         [HEXMAP_REASON_NOT_ADJACENT] = "not_adjacent",
    [HEXMAP_REASON_IMPASSABLE] = "impassable",   [HEXMAP_REASON_BLOCKED] = "blocked",
    [HEXMAP_REASON_MUST_STOP] = "must_stop",     [HEXMAP_REASON_NO_STOP] = "no_stop",
    [HEXMAP_REASON_OVER_BUDGET] = "over_budget", [HEXMAP_REASON_FACING] = "facing",
};

const char *hexmap_reason_name(hexmap_reason reason)
{
    return (unsigned)reason < HEXMAP_REASON_COUNT ? reason_names[reason] : NULL;
}

hexmap_check_path_request hexmap_check_path_defaults(void)
{
    return (hexmap_check_path_request){.budget = HEXMAP_NO_BUDGET};
}

/* Whether a road that the mover uses runs that way, even if it is impassable there. */
static bool has_road(search *work, uint32_t from, uint32_t to)
{
    const road_link *link = rules_link_between(&work->rules, from, to);
    for (; link; link = road_parallel_link(link))
        if (link->leaves)
            return true;
    return false;
}

/* Checks the step that enters hex `at`, and adds it to the cost. */
static hexmap_reason check_step(search *work, const hexmap_check_path_request *request, size_t at,
                                hexmap_cost *cost)
{
    const hexmap_map *map = work->rules.map;
    uint32_t from = frame_index(&map->frame, request->hexes[at - 1]);
    uint32_t to;
    if (!map_find_hex(map, request->hexes[at], &to))
        return HEXMAP_REASON_OFF_MAP;
    step_cost step = hexmap_rules_step(&work->rules, from, to);
    if (step == STEP_CLOSED) {
        bool is_adjacent = hexmap_range(request->hexes[at - 1], request->hexes[at]) == 1 ||
                           has_road(work, from, to);
        return is_adjacent ? HEXMAP_REASON_IMPASSABLE : HEXMAP_REASON_NOT_ADJACENT;
    }
    if (work->flags[to] & FLAG_BLOCKED)
        return HEXMAP_REASON_BLOCKED;
    if (work->flags[from] & FLAG_MUST_STOP)
        return HEXMAP_REASON_MUST_STOP;
    if (at == request->hex_count - 1 && (work->flags[to] & FLAG_NO_STOP))
        return HEXMAP_REASON_NO_STOP;
    *cost += (hexmap_cost)step;
    return *cost > request->budget ? HEXMAP_REASON_OVER_BUDGET : HEXMAP_REASON_NONE;
}

static hexmap_check_path_result check_steps(search *work, const hexmap_check_path_request *request)
{
    uint32_t start;
    if (!map_find_hex(work->rules.map, request->hexes[0], &start))
        return (hexmap_check_path_result){.reason = HEXMAP_REASON_OFF_MAP};
    hexmap_search_start_move(work, &request->mover, start);

    hexmap_cost cost = 0;
    for (size_t at = 1; at < request->hex_count && search_poll(work, 1); at++) {
        hexmap_reason reason = check_step(work, request, at, &cost);
        if (reason != HEXMAP_REASON_NONE)
            return (hexmap_check_path_result){.failed_at = at, .reason = reason};
    }
    return (hexmap_check_path_result){.valid = true, .cost = cost};
}

hexmap_status hexmap_check_path(const hexmap_map *map, const hexmap_check_path_request *request,
                                hexmap_scratch *scratch, hexmap_check_path_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    if (request->hex_count == 0)
        return HEXMAP_BAD_VALUE;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, &request->mover, request->budget, &work);
    if (status != HEXMAP_OK)
        return status;
    hexmap_check_path_result verdict = check_steps(work, request);
    if (work->status == HEXMAP_OK)
        *result = verdict;
    return work->status;
}
