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

/* Makes the action that leads to pose `at`, in the present turn. False if the unit cannot. */
static inline bool timetable_act(timetable *table, size_t at)
{
    state_memory *memory = table->mover->memory;
    const action *actions = memory->actions.items;
    if (actions[at - 1].stops && !(table->has_waited && at - 1 == table->last_rest))
        return false;
    if (!moment_pay(&table->mover->turns, &table->now, actions[at].price))
        return false;
    memory->schedule.items[at] = (hexmap_cost)table->now.cost;
    return true;
}

/* Waits at `last_rest`, and makes the actions since then again. False if that does not help. */
bool hexmap_timetable_wait(timetable *table);

/*
 * Adds an action that a whole turn can pay for. False if the unit has been stopped or lacks the
 * points, and could not have waited. The costs up to `last_rest` never change again.
 */
static inline bool timetable_add(timetable *table, action next)
{
    table->mover->memory->actions.items[table->count] = next;
    if (!timetable_act(table, table->count) && !hexmap_timetable_wait(table))
        return false;
    if (next.may_end) {
        table->last_rest = table->count;
        table->at_rest = table->now;
        table->has_waited = false;
    }
    table->count++;
    return true;
}

/* The turn in which each of these costs is reached, for a result. NULL without `per_turn`. */
const int64_t *hexmap_list_turns(search *work, const hexmap_mover *given, const hexmap_cost *costs,
                                 size_t count);

#endif
