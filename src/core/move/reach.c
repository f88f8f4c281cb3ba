/* The reach query: Dijkstra's algorithm from the start, until the budget runs out. */
#include "core/move/reach_many.h"
#include "core/move/search/flood.h"
#include "core/move/search/goal_rule.h"
#include "core/move/states/queries.h"
#include "core/reserved.h"

enum {
    CHUNK_HEXES = 1024
};

hexmap_reach_request hexmap_reach_defaults(void)
{
    return (hexmap_reach_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

/* Floods a chunk at a time, and keeps only the hexes that meet the goal. */
static void flood_to_goal(search *work, size_t max_hexes)
{
    search_result *result = &work->result;
    for (bool has_more = hexmap_goal_copy_targets(work); has_more && result->count <= max_hexes;) {
        size_t kept = result->count;
        has_more = hexmap_flood(work, FORWARD, kept + CHUNK_HEXES);
        for (size_t i = kept; i < result->count; i++) {
            if (!hexmap_goal_is_met(work, result->hexes.items[i]))
                continue;
            result->hexes.items[kept] = result->hexes.items[i];
            result->costs.items[kept++] = result->costs.items[i];
        }
        result->count = kept;
    }
}

static void flood_hexes(search *work, const hexmap_reach_request *request, uint32_t start)
{
    hexmap_search_start_move(work, &request->mover, start);
    if (request->has_goal)
        flood_to_goal(work, request->max_hexes);
    else
        hexmap_flood(work, FORWARD, request->max_hexes);
}

static void list_fringe(search *work, size_t max_hexes)
{
    const hexmap_map *map = work->rules.map;
    search_result *result = &work->result;
    for (size_t i = 0; i < result->count && search_poll(work, 1); i++)
        search_flag(work, frame_index(&map->frame, result->hexes.items[i]), FLAG_LISTED);
    for (size_t i = 0; i < result->count && search_poll(work, 1); i++) {
        uint32_t index = frame_index(&map->frame, result->hexes.items[i]);
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            uint32_t beside = frame_wrapped_neighbor(&map->frame, index, hextor);
            if ((work->flags[beside] & FLAG_LISTED) ||
                map_cell_at(map, beside).terrain == HEXMAP_NONE)
                continue;
            search_flag(work, beside, FLAG_LISTED);
            SEARCH_APPEND(work, result->fringe, frame_hex(&map->frame, beside));
        }
        if (result->count + result->fringe.count > max_hexes)
            search_fail(work, HEXMAP_TOO_LARGE);
    }
}

static hexmap_status find_reach(search *work, const hexmap_reach_request *request, uint32_t start,
                                hexmap_reach_result *result)
{
    if (request->sources) {
        hexmap_reach_many(work, request);
    } else if (hexmap_move_has_states(work, &request->mover)) {
        hexmap_search_flag_mover(work, &request->mover);
        hexmap_states_reach(work, request, start);
    } else {
        flood_hexes(work, request, start);
    }
    if (work->result.count > request->max_hexes)
        search_fail(work, HEXMAP_TOO_LARGE);
    work->result.fringe.count = 0;
    if (request->lists_fringe)
        list_fringe(work, request->max_hexes);
    const int64_t *turns =
        hexmap_list_turns(work, &request->mover, work->result.costs.items, work->result.count);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_reach_result){
            .count = work->result.count,
            .hexes = work->result.hexes.items,
            .costs = work->result.costs.items,
            .turns = turns,
            .facings = listed_facings(work),
            .sources = request->sources ? work->result.groups.items : NULL,
            .fringe = request->lists_fringe ? work->result.fringe.items : NULL,
            .fringe_count = work->result.fringe.count};
    return work->status;
}

hexmap_status hexmap_reach(const hexmap_map *map, const hexmap_reach_request *request,
                           hexmap_scratch *scratch, hexmap_reach_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    if ((!request->has_goal && request->to_count > 0) ||
        request->source_count > (request->sources ? INT32_MAX : 0))
        return HEXMAP_BAD_VALUE;
    search *work;
    hexmap_status status = hexmap_search_begin(scratch, map, &request->mover, request->budget,
                                               request->end_facings, &work);
    if (status != HEXMAP_OK)
        return status;
    uint32_t start = 0;
    if (!request->sources && !map_find_wrapped(map, request->from, &start))
        return HEXMAP_OFF_MAP;
    status =
        request->has_goal ? hexmap_goal_begin(work, GOAL_TERMS_OF(request), scratch) : HEXMAP_OK;
    if (status != HEXMAP_OK)
        return status;
    status = find_reach(work, request, start, result);
    hexmap_goal_end(work);
    return status;
}
