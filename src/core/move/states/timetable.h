/*
 * Works out when a unit makes each action of a given move. It waits as late as it can: only when it
 * could not otherwise get to the next place where it may wait. That arrives soonest, since a unit
 * that comes early to such a place can still wait there.
 */
#ifndef CORE_MOVE_STATES_TIMETABLE_H
#define CORE_MOVE_STATES_TIMETABLE_H

#include "core/move/states/unit.h"

typedef struct timetable {
    const unit *mover;
    size_t count;     /* of the move's poses so far, the start included */
    size_t last_rest; /* the last of them at which the move may end */
    moment at_rest, now;
    bool has_waited; /* at `last_rest` */
} timetable;

/* Starts a move of at most `pose_count` poses. Their costs go to the memory's `schedule`. */
bool hexmap_timetable_start(timetable *table, const unit *mover, size_t pose_count);

/*
 * Adds an action that a whole turn can pay for. False if the unit has been stopped or lacks the
 * points, and could not have waited. The costs up to `last_rest` never change again.
 */
bool hexmap_timetable_add(timetable *table, action next);

/* The turn in which each of these costs is reached, for a result. NULL without `per_turn`. */
const int64_t *hexmap_list_turns(search *work, const hexmap_mover *given, const hexmap_cost *costs,
                                 size_t count);

#endif
