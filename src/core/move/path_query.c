/* The path query: checks a request, and hands it to the search over hexes or over states. */
#include "core/move/path/path.h"
#include "core/move/search/goal_rule.h"
#include "core/move/states/queries.h"
#include "core/reserved.h"

hexmap_path_request hexmap_path_defaults(void)
{
    return (hexmap_path_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

static hexmap_status answer(search *work, const hexmap_path_request *request, uint32_t start,
                            hexmap_path_result *result)
{
    bool found = hexmap_move_has_states(work, &request->mover)
                     ? hexmap_states_path(work, request, start)
                     : hexmap_find_path(work, request, start);
    size_t count = work->result.count;
    const hexmap_cost *costs = work->result.costs.items;
    const int64_t *turns = hexmap_list_turns(work, &request->mover, costs, count);
    if (work->status != HEXMAP_OK)
        return work->status;
    if (count > request->max_hexes)
        return HEXMAP_TOO_LARGE;
    *result = count > 0 ? (hexmap_path_result){.found = found,
                                               .cost = costs[count - 1],
                                               .count = count,
                                               .hexes = work->result.hexes.items,
                                               .costs = costs,
                                               .turns = turns,
                                               .facings = listed_facings(work)}
                        : (hexmap_path_result){0};
    return HEXMAP_OK;
}

hexmap_status hexmap_path(const hexmap_map *map, const hexmap_path_request *request,
                          hexmap_scratch *scratch, hexmap_path_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status = hexmap_search_begin(scratch, map, &request->mover, request->budget,
                                               request->end_facings, &work);
    if (status == HEXMAP_OK)
        status = hexmap_goal_begin(work, GOAL_TERMS_OF(request), scratch);
    if (status != HEXMAP_OK)
        return status;
    uint32_t start;
    hexmap_path_request taken_round;
    if (rules_wrap(&work->rules)) {
        taken_round = *request;
        taken_round.from = map_own_hex(map, request->from);
        taken_round.to = work->goal.to;
        request = &taken_round;
    }
    status = map_find_hex(map, request->from, &start) ? answer(work, request, start, result)
                                                      : HEXMAP_OFF_MAP;
    hexmap_goal_end(work);
    return status;
}
