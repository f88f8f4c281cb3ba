/*
 * Path and reach for a move with turns, a facing or a body. Each takes a search that has just
 * begun, with its goal set, and fills the search's `result`. Failures are left in its `status`.
 */
#ifndef CORE_MOVE_STATES_QUERIES_H
#define CORE_MOVE_STATES_QUERIES_H

#include "core/move/states/timetable.h"

/* True if the move meets the goal. If there is no move at all, the result's `count` is 0. */
bool hexmap_states_path(search *work, const hexmap_path_request *request, uint32_t start);

/* The same search, which gives only the cost, or HEXMAP_NO_PATH. It ignores `closest`. */
hexmap_cost hexmap_states_path_cost(search *work, const hexmap_path_request *request,
                                    uint32_t start);

/* The mover's lists must have been flagged. They stay so, for a call with another start. */
void hexmap_states_reach(search *work, const hexmap_reach_request *request, uint32_t start);

/* The facings beside the result's hexes, or NULL if the unit has none. */
static inline const int *listed_facings(const search *work)
{
    return work->rules.has_facing ? work->states.facings.items : NULL;
}

#endif
