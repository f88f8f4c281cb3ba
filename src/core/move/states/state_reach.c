/*
 * The reach query over states: Dijkstra's algorithm until the budget runs out, and then a list of
 * the ends. Places are numbered in an order that does not depend on the map's frame.
 */
#include "core/move/search/goal_rule.h"
#include "core/move/states/queries.h"
#include "core/move/states/state_search.h"

/*
 * Counts the ends reached so far, up to one more than `enough`. Unless `sorter` is NULL it queues
 * them there by cost, with the facing as their `label`.
 */
static size_t gather_ends(const unit *mover, const end_rule *ends, size_t enough, queue *sorter)
{
    const state_memory *memory = mover->memory;
    bool all_are_ends =
        ends->kind == ENDS_ANYWHERE && mover->work->end_facings == ALL_HEXTORS && !mover->has_lists;
    size_t count = 0;
    for (size_t number = memory->places.count;
         number-- > 0 && count <= enough && search_poll(mover->work, 1);) {
        pose at = {memory->places.items[number].index, mover->facing_count - 1};
        for (; at.facing >= 0; at.facing--) {
            uint64_t cost = least_cost_at(mover, (uint32_t)number, at.facing);
            if (cost == NO_COST || !(all_are_ends || is_end(mover, ends, at)))
                continue;
            count++;
            if (sorter)
                queue_push(sorter, (queue_entry){cost, at.index, (uint32_t)at.facing});
        }
    }
    return count;
}

static void write_ends(search *work, size_t count)
{
    search_result *result = &work->result;
    result->count = 0;
    if (!search_reserve_result(work, count + 1) ||
        !SEARCH_RESERVE(work, work->states.facings, count + 1))
        return; /* the spare element keeps an empty list from being NULL */
    const frame grid = work->rules.map->frame;
    const queue_entry *entries;
    for (uint32_t taken; (taken = queue_take(&work->open, SEARCH_POLL_WORK, &entries)) > 0 &&
                         search_poll(work, taken / HEXMAP_HEXTORS);) {
        hexmap_hex *hexes = result->hexes.items + result->count;
        hexmap_cost *costs = result->costs.items + result->count;
        int *facings = work->states.facings.items + result->count;
        result->count += taken;
        while (taken-- > 0) {
            *hexes++ = frame_hex(&grid, entries[taken].index);
            *costs++ = (hexmap_cost)entries[taken].key;
            *facings++ = (int)entries[taken].label;
        }
    }
}

void hexmap_states_reach(search *work, const hexmap_reach_request *request, uint32_t start)
{
    state_search states;
    const unit *mover = &states.mover;
    if (!hexmap_unit_start_search(&states.mover, work, &request->mover, start))
        return;
    end_rule ends = {.kind = request->has_goal ? ENDS_AT_GOAL : ENDS_ANYWHERE};
    hexmap_bounds_clear(&states.bounds, mover);
    hexmap_states_start(&states, NULL);

    /* It counts the ends each time the places have doubled, once there can be too many. */
    size_t places = request->max_hexes / (size_t)mover->facing_count;
    while (hexmap_states_run(&states, places) &&
           gather_ends(mover, &ends, request->max_hexes, NULL) <= request->max_hexes)
        places = 2 * work->states.places.count;

    hexmap_queue_clear(&work->open);
    size_t count = gather_ends(mover, &ends, request->max_hexes, &work->open);
    if (count > request->max_hexes)
        search_fail(work, HEXMAP_TOO_LARGE);
    else if (hexmap_labels_leave_room(mover, count * (sizeof(hexmap_hex) + sizeof(hexmap_cost))))
        write_ends(work, count);
    hexmap_unit_restore_lists(mover);
}
