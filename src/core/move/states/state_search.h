/*
 * A* and Dijkstra's algorithm over states: a hex, a facing and, where it matters, the points left.
 *
 * To find the costs from one start to many ends, start a search, run it with no `ends`, and read
 * least_cost_at for each place.
 */
#ifndef CORE_MOVE_STATES_STATE_SEARCH_H
#define CORE_MOVE_STATES_STATE_SEARCH_H

#include "core/move/states/ends.h"

typedef struct state_search {
    unit mover;
    state_bounds bounds;
    const end_rule *ends; /* what it looks for, or NULL to reach all that the budget allows */
    uint64_t least_end;   /* the cost of the cheapest end so far, or NO_COST */
    uint64_t limit;       /* the lesser of that and the budget */
    size_t place_room;
    bool rotates_simply; /* see plan_rotations_and_steps */
} state_search;

/* Forgets all labels, and queues the start. `mover` and `bounds` must have been set up. */
void hexmap_states_start(state_search *states, const end_rule *ends);

/*
 * Runs the search, and returns true if it paused because it has more than `enough` places. When it
 * is over, every state that lies on a cheapest move to an end has its final label. That includes
 * all ties, so what is traced from the labels does not depend on the bounds.
 */
bool hexmap_states_run(state_search *states, size_t enough);

#endif
