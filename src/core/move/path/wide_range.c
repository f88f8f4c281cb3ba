/* A* that recognises a goal by its range from `to`. */
#include "core/move/path/wide_range.h"

#include "core/move/search/expand.h"
#include "core/move/search/goals.h"

enum {
    GOALS_FOR_EACH_HEX = 4, /* it may search one hex for this many goals that a list would have */
    SIGHT_EFFORT_MAX = 64
};

typedef struct wide_search {
    const hexmap_path_request *request;
    int32_t clearance; /* the range from the start to the nearest goal */
    int64_t allowance; /* how many more hexes it may search */
} wide_search;

static wide_search plan_search(search *work, const hexmap_path_request *request)
{
    const hexmap_map *map = work->rules.map;
    const frame *grid = &map->frame;
    hexmap_hex nearest = request->to[hexmap_goal_nearest_target(work, request->from)];
    int64_t radius = useful_range(request->within);
    int64_t disk = 3 * radius * (radius + 1);
    int64_t goals = request->to_count < (size_t)(grid->size / disk)
                        ? (int64_t)request->to_count * disk
                        : grid->size;
    /* To list a goal with `sight` takes a line of fire, which is about as long as the range. */
    int64_t effort = request->sight ? 1 + (request->within < SIGHT_EFFORT_MAX ? request->within
                                                                              : SIGHT_EFFORT_MAX)
                                    : 1;
    return (wide_search){request, map_own_range(map, request->from, nearest) - request->within,
                         goals * effort / GOALS_FOR_EACH_HEX};
}

static void note_if_goal(wide_search *wide, search *work, uint32_t index)
{
    const hexmap_path_request *request = wide->request;
    const hexmap_map *map = work->rules.map;
    hexmap_hex hex = frame_hex(&map->frame, index);
    if (map_own_range(map, request->from, hex) < wide->clearance ||
        (work->flags[index] & FLAG_NO_STOP) || work->status != HEXMAP_OK)
        return;
    wide->allowance -= (int64_t)(request->to_count / TARGETS_FOR_EACH_HEX);
    uint32_t target = hexmap_goal_nearest_target(work, hex);
    if (map_own_range(map, hex, request->to[target]) > request->within)
        return;
    if (goal_is_selective(&work->goal) && !hexmap_goal_is_met(work, hex))
        return;
    goal end = {hex, index, target};
    SEARCH_APPEND(work, work->goals, end);
}

static outcome settle_cheapest_goals(wide_search *wide, search *work,
                                     const path_heuristic *heuristic)
{
    for (batch taken; batch_take(work, &taken);) {
        /* The heuristic is 0 at a goal, so only a hex whose cost is its priority can be one. */
        for (uint32_t i = 0; i < taken.count; i++)
            if (search_cost(work, taken.entries[i].index) == work->open.last_key)
                note_if_goal(wide, work, taken.entries[i].index);
        batch_expand(work, &taken, FORWARD, hexmap_heuristic_at, heuristic);
        if (work->goals.count > 0 && !queue_has_tie(&work->open))
            return OUTCOME_FOUND;
        wide->allowance -= taken.count;
        if (wide->allowance < 0)
            return OUTCOME_GAVE_UP;
    }
    return OUTCOME_NO_PATH;
}

outcome hexmap_search_wide_range(search *work, const hexmap_path_request *request, uint32_t start,
                                 path_heuristic *heuristic)
{
    if (request->within == 0 || request->to_count == 0)
        return OUTCOME_GAVE_UP;
    wide_search wide = plan_search(work, request);
    if (wide.allowance < wide.clearance)
        return OUTCOME_GAVE_UP;
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_heuristic_init_by_range(heuristic, work, request->within);
    return settle_cheapest_goals(&wide, work, heuristic);
}
