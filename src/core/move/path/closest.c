/* Finds the least range from a `to` at which a move can end. */
#include "core/move/path/closest.h"

#include "core/move/search/expand.h"
#include "core/move/search/goals.h"

enum {
    RINGS_MAX = 3,          /* enough for a unit or a building, and what stands around it */
    RANGES_FOR_EACH_HEX = 8 /* measuring this many ranges takes as long as adding a hex to a ring */
};

int32_t hexmap_closest_bound(search *work, const hexmap_path_request *request, uint32_t start)
{
    int32_t bound = hexmap_goal_range(work, request->from, RINGS_MAX + 1);
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_goals_find_in_range(work, bound - 1, SIZE_MAX);
    for (size_t i = 0; i < work->goals.count; i++) {
        goal end = work->goals.items[i];
        if (search_can_stand(work, end.index) && !(work->flags[end.index] & FLAG_NO_STOP))
            return map_own_range(work->rules.map, end.hex, request->to[end.target]);
    }
    return bound;
}

/* After a search that has settled every hex: grows rings round the `to` to the first end. */
static int32_t range_of_first_end(search *work, const hexmap_path_request *request)
{
    hexmap_goals_find_in_range(work, hexmap_goal_range(work, request->from, INT32_MAX), SIZE_MAX);
    for (size_t i = 0; i < work->goals.count; i++) {
        goal end = work->goals.items[i];
        uint64_t cost = search_cost(work, end.index);
        if (cost < work->unreached && cost <= work->budget &&
            !(work->flags[end.index] & (FLAG_BLOCKED | FLAG_NO_STOP)))
            return map_own_range(work->rules.map, end.hex, request->to[end.target]);
    }
    return 0; /* only if the search has failed, since the start is an end */
}

int32_t hexmap_closest_range(search *work, const hexmap_path_request *request, uint32_t start,
                             int32_t bound)
{
    const frame *grid = &work->rules.map->frame;
    hexmap_search_start_move(work, &request->mover, start);
    /* Measuring from each hex to each `to` goes on only while it is cheaper than the rings. */
    uint64_t allowance = (uint64_t)grid->size * RANGES_FOR_EACH_HEX / request->to_count;
    uint64_t searched = 0;
    int32_t least = INT32_MAX;
    for (batch taken; least > bound && batch_take(work, &taken);) {
        searched += taken.count;
        for (uint32_t i = 0; searched <= allowance && i < taken.count; i++) {
            uint32_t index = taken.entries[i].index;
            if (!(work->flags[index] & FLAG_NO_STOP))
                least = hexmap_goal_range(work, frame_hex(grid, index), least);
        }
        batch_expand(work, &taken, FORWARD, NULL, NULL);
    }
    return searched <= allowance ? least : range_of_first_end(work, request);
}
