#include "core/move/path/wide_range.h"

#include "core/move/search/expand.h"
#include "core/move/search/goals.h"

enum {
    GOALS_FOR_EACH_HEX = 4,  /* that a list would have, for each hex that may be scouted */
    RANGES_FOR_EACH_HEX = 16 /* that can be measured in the time that one takes to search */
};

typedef struct scout {
    const hexmap_path_request *request;
    int32_t clearance; /* from the start to the nearest goal */
    int64_t allowance; /* of hexes to search */
} scout;

/* The first of them, if several are. */
static uint32_t nearest_target(const hexmap_path_request *request, hexmap_hex hex)
{
    uint32_t nearest = 0;
    int32_t least = INT32_MAX;
    for (uint32_t i = 0; i < request->to_count; i++) {
        int32_t range = hexmap_range(hex, request->to[i]);
        if (range < least) {
            least = range;
            nearest = i;
        }
    }
    return nearest;
}

static scout scout_for(const hexmap_path_request *request, const frame *grid)
{
    hexmap_hex nearest = request->to[nearest_target(request, request->from)];
    int64_t disk = 3 * (int64_t)request->within * (request->within + 1);
    int64_t goals = request->to_count < (size_t)(grid->size / disk)
                        ? (int64_t)request->to_count * disk
                        : grid->size;
    return (scout){request, hexmap_range(request->from, nearest) - request->within,
                   goals / GOALS_FOR_EACH_HEX};
}

static void note_if_goal(scout *ahead, search *work, uint32_t index)
{
    const hexmap_path_request *request = ahead->request;
    hexmap_hex hex = frame_hex(&work->rules.map->frame, index);
    size_t effort = request->to_count / RANGES_FOR_EACH_HEX;
    if (hexmap_range(request->from, hex) < ahead->clearance ||
        (work->flags[index] & FLAG_NO_STOP) || !search_poll(work, effort))
        return;
    ahead->allowance -= (int64_t)effort;
    uint32_t target = nearest_target(request, hex);
    if (hexmap_range(hex, request->to[target]) > request->within)
        return;
    goal *last = search_append(work, &work->goals, sizeof *last);
    if (last)
        *last = (goal){hex, index, target};
}

static outcome settle_cheapest_goals(scout *ahead, search *work, const estimator *guide)
{
    for (batch taken; batch_take(work, &taken);) {
        /* A goal's estimate is 0. */
        for (uint32_t i = 0; i < taken.count; i++)
            if (search_cost(work, taken.entries[i].index) == work->open.floor)
                note_if_goal(ahead, work, taken.entries[i].index);
        batch_expand(work, &taken, FORWARD, hexmap_estimate, guide);
        if (work->goals.count > 0 && !queue_has_tie(&work->open))
            return OUTCOME_FOUND;
        ahead->allowance -= taken.count;
        if (ahead->allowance < 0)
            return OUTCOME_GAVE_UP;
    }
    return OUTCOME_NO_PATH;
}

outcome hexmap_scout(search *work, const hexmap_path_request *request, uint32_t start,
                     estimator *guide)
{
    if (request->within == 0 || request->to_count == 0)
        return OUTCOME_GAVE_UP;
    scout ahead = scout_for(request, &work->rules.map->frame);
    if (ahead.allowance < ahead.clearance)
        return OUTCOME_GAVE_UP;
    hexmap_search_start_move(work, &request->mover, start);
    hexmap_estimator_init_by_range(guide, work, request);
    return settle_cheapest_goals(&ahead, work, guide);
}
