/* The reach query: Dijkstra's algorithm from the start, until the budget runs out. */
#include "core/move/search/flood.h"
#include "core/reserved.h"

hexmap_reach_request hexmap_reach_defaults(void)
{
    return (hexmap_reach_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

hexmap_status hexmap_reach(const hexmap_map *map, const hexmap_reach_request *request,
                           hexmap_scratch *scratch, hexmap_reach_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, &request->mover, request->budget, &work);
    if (status != HEXMAP_OK)
        return status;
    uint32_t start;
    if (!map_find_hex(map, request->from, &start))
        return HEXMAP_OFF_MAP;

    hexmap_search_start_move(work, &request->mover, start);
    if (hexmap_flood(work, FORWARD, request->max_hexes))
        search_fail(work, HEXMAP_TOO_LARGE);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_reach_result){.count = work->result.count,
                                        .hexes = work->result.hexes.items,
                                        .costs = work->result.costs.items};
    return work->status;
}
