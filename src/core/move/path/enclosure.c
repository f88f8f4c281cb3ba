#include "core/move/path/enclosure.h"

#include "core/move/search/goals.h"

static void look_back(probe *flood, search *work, uint32_t index)
{
    const uint8_t skipped = FLAG_BLOCKED | FLAG_MUST_STOP | FLAG_WANTED | FLAG_PROBED;
    step_list steps;
    for (steps_start(&steps, &work->rules, index, BACKWARD); steps_next(&steps);) {
        if (work->flags[steps.other] & skipped)
            continue;
        flood->met_search |= search_cost(work, steps.other) < work->unreached;
        search_flag(work, steps.other, FLAG_PROBED);
        search_append_index(work, &work->found, steps.other);
    }
}

bool hexmap_probe_is_walled_in(probe *flood, search *work, size_t limit)
{
    size_t goal_count = work->goals.count;
    flood->granted += limit;
    for (; flood->done < flood->granted && !flood->met_search; flood->done++) {
        if (flood->done == goal_count + work->found.count)
            return true;
        const goal *goals = work->goals.memory.data;
        const uint32_t *queued = work->found.memory.data;
        look_back(flood, work,
                  flood->done < goal_count ? goals[flood->done].index
                                           : queued[flood->done - goal_count]);
    }
    return false;
}
