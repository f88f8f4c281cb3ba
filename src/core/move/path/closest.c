/* Finds the least range from a `to` at which a move can end. */
#include "core/move/path/closest.h"

#include "core/move/search/expand.h"
#include "core/move/search/goals.h"

enum {
    RINGS_MAX = 3 /* enough for a unit or a building, and what stands around it */
};

int32_t hexmap_closest_bound(search *work, const hexmap_path_request *request, uint32_t start)
{
    int32_t bound = hexmap_goal_range(work, request->from, RINGS_MAX + 1);
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_goals_find_in_range(work, bound - 1, SIZE_MAX);
    for (size_t i = 0; i < work->goals.count; i++) {
        goal end = work->goals.items[i];
        if (search_can_stand(work, end.index) && !(work->flags[end.index] & FLAG_NO_STOP))
            return hexmap_range(end.hex, request->to[end.target]);
    }
    return bound;
}

int32_t hexmap_closest_range(search *work, const hexmap_path_request *request, uint32_t start,
                             int32_t bound)
{
    hexmap_search_start_move(work, &request->mover, start);
    int32_t least = INT32_MAX;
    for (batch taken; least > bound && batch_take(work, &taken);) {
        for (uint32_t i = 0; i < taken.count; i++) {
            uint32_t index = taken.entries[i].index;
            if (!(work->flags[index] & FLAG_NO_STOP))
                least = hexmap_goal_range(work, frame_hex(&work->rules.map->frame, index), least);
        }
        batch_expand(work, &taken, FORWARD, NULL, NULL);
    }
    return least;
}
