/*
 * The path query over states. A* finds the least cost, route.c picks the hexes, and rotations.c the
 * rotations between them.
 */
#include "core/move/search/enclosure.h"
#include "core/move/search/goal_rule.h"
#include "core/move/states/queries.h"
#include "core/move/states/route.h"
#include "core/move/states/state_search.h"

enum {
    ENCLOSURE_INTERVAL = 256, /* A* touches this many hexes between checks for enclosed goals */
    CLOSEST_RINGS_MAX = 6     /* enough for a large unit beside another */
};

typedef enum finding {
    FOUND_END,
    RULED_OUT, /* without a long search */
    SEARCHED_ALL
} finding;

static finding search_for_end(state_search *states, const end_rule *ends, const path_index *index)
{
    search *work = states->mover.work;
    hexmap_bounds_clear(&states->bounds, &states->mover);
    if (!hexmap_aim_at_ends(&states->bounds, ends, index))
        return RULED_OUT;
    hexmap_states_start(states, ends);

    bool may_be_enclosed =
        work->goals.count > 0 && !(work->flags[states->mover.start.index] & FLAG_WANTED);
    enclosure_check enclosure = enclosure_start(work, FORWARD, 0);
    while (hexmap_states_run(states, work->states.places.count + ENCLOSURE_INTERVAL))
        if (may_be_enclosed && hexmap_goals_are_enclosed(&enclosure, work))
            return RULED_OUT;
    if (!index && !turns_allow_overdraw(&states->mover.turns))
        hexmap_index_count_unindexed_work(&work->rules, work->states.places.count);
    return states->least_end != NO_COST ? FOUND_END : SEARCHED_ALL;
}

/* Reaches all that it can, and narrows `ends` to those nearest to a `to`. False for none. */
static bool search_all_for_closest(state_search *states, end_rule *ends)
{
    const unit *mover = &states->mover;
    search *work = mover->work;
    hexmap_bounds_clear(&states->bounds, mover);
    hexmap_states_start(states, NULL);
    hexmap_states_run(states, SIZE_MAX);

    end_rule anywhere = {.kind = ENDS_ANYWHERE};
    ends->range = INT32_MAX - 1;
    for (uint32_t number = 0; number < work->states.places.count && search_poll(work, 1);
         number++) {
        pose at = {work->states.places.items[number].index, 0};
        hexmap_hex hex = frame_hex(&work->rules.map->frame, at.index);
        int32_t range = hexmap_goal_range(work, hex, ends->range + 1);
        for (; at.facing < mover->facing_count && range <= ends->range; at.facing++) {
            uint64_t cost = least_cost_at(mover, number, at.facing);
            if (cost != NO_COST && is_end(mover, &anywhere, at) &&
                (range < ends->range || cost < states->least_end)) {
                ends->range = range;
                states->least_end = cost;
            }
        }
    }
    return states->least_end != NO_COST;
}

/* A goal is mostly missed because it is occupied, so the rings next to it are tried first. */
static bool search_for_closest(state_search *states, end_rule *ends, const path_index *index)
{
    ends->kind = ENDS_IN_RANGE;
    finding result = RULED_OUT;
    for (int32_t range = 0; range <= CLOSEST_RINGS_MAX && result == RULED_OUT; range++) {
        ends->range = range;
        result = search_for_end(states, ends, index);
    }
    return result == FOUND_END || search_all_for_closest(states, ends);
}

/* False if there can be no move. */
static bool start_unit(unit *mover, search *work, const hexmap_path_request *request,
                       uint32_t start)
{
    hexmap_search_flag_mover(work, &request->mover);
    return hexmap_unit_start_search(mover, work, &request->mover, start) && request->to_count > 0;
}

bool hexmap_states_path(search *work, const hexmap_path_request *request, uint32_t start)
{
    state_search states;
    if (!start_unit(&states.mover, work, request, start))
        return false;

    end_rule ends = {.kind = ENDS_AT_GOAL};
    index_pin pin = hexmap_index_pin_for(work);
    bool found = search_for_end(&states, &ends, pin.index) == FOUND_END;
    bool has_move = found || (request->closest && search_for_closest(&states, &ends, pin.index));
    index_unpin(pin);

    if (has_move && work->status == HEXMAP_OK)
        hexmap_route_trace(&states.mover, &ends, states.least_end);
    if (has_move && work->status == HEXMAP_OK)
        hexmap_route_write_move(&states.mover, &ends, states.least_end);
    return found;
}

hexmap_cost hexmap_states_path_cost(search *work, const hexmap_path_request *request,
                                    uint32_t start)
{
    state_search states;
    if (!start_unit(&states.mover, work, request, start))
        return HEXMAP_NO_PATH;
    end_rule ends = {.kind = ENDS_AT_GOAL};
    index_pin pin = hexmap_index_pin_for(work);
    bool found = search_for_end(&states, &ends, pin.index) == FOUND_END;
    index_unpin(pin);
    return found ? (hexmap_cost)states.least_end : HEXMAP_NO_PATH;
}
