/* The breadth-first search backward from the goals. */
#include "core/move/path/enclosure.h"

#include "core/move/search/goals.h"

static void expand_backward(enclosure_check *check, search *work, uint32_t index)
{
    const uint8_t skipped = FLAG_BLOCKED | work->dead_ends | FLAG_WANTED | FLAG_LEADS_TO_GOAL;
    step_list steps;
    for (steps_start(&steps, &work->rules, index, BACKWARD); steps_next(&steps);) {
        if (work->flags[steps.other] & skipped)
            continue;
        check->touched_search |= search_cost(work, steps.other) < work->unreached;
        search_flag(work, steps.other, FLAG_LEADS_TO_GOAL);
        SEARCH_APPEND(work, work->around_goals, steps.other);
    }
}

bool hexmap_goals_are_enclosed(enclosure_check *check, search *work, size_t limit)
{
    size_t goal_count = work->goals.count;
    check->allowed += limit;
    for (; check->done < check->allowed && !check->touched_search; check->done++) {
        if (check->done == goal_count + work->around_goals.count)
            return true;
        const goal *goals = work->goals.items;
        const uint32_t *queued = work->around_goals.items;
        expand_backward(check, work,
                        check->done < goal_count ? goals[check->done].index
                                                 : queued[check->done - goal_count]);
    }
    return false;
}
