/* The breadth-first search from the goals. */
#include "core/move/search/enclosure.h"

#include "core/move/search/goals.h"

static void expand(enclosure_check *check, search *work, uint32_t index)
{
    const uint8_t skipped = FLAG_BLOCKED | work->dead_ends | FLAG_WANTED | FLAG_LEADS_TO_GOAL;
    step_list steps;
    for (steps_start(&steps, &work->rules, index, check->way); steps_next(&steps);) {
        if (work->flags[steps.other] & skipped)
            continue;
        check->touched_search |= search_cost(work, steps.other) < work->unreached;
        search_flag(work, steps.other, FLAG_LEADS_TO_GOAL);
        SEARCH_APPEND(work, work->around_goals, steps.other);
    }
}

bool hexmap_goals_are_enclosed(enclosure_check *check, search *work)
{
    size_t goal_count = work->goals.count;
    for (int i = 0; i < ENCLOSURE_HEXES && !check->touched_search; i++) {
        size_t next = check->done++;
        expand(check, work,
               next < goal_count ? work->goals.items[next].index
                                 : work->around_goals.items[check->kept + next - goal_count]);
        if (check->done == goal_count + work->around_goals.count - check->kept)
            return !check->touched_search;
    }
    return false;
}
