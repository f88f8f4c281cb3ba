/*
 * The arithmetic of a game's turns: paying for an action out of the points left, and waiting for
 * the next turn. A move without turns is treated as one turn whose points never run out.
 */
#ifndef CORE_MOVE_STATES_TURNS_H
#define CORE_MOVE_STATES_TURNS_H

#include "core/map/costs.h"

#include <hexmap/move.h>

#define ENDLESS_TURN (STEP_CLOSED / 2)

typedef struct turn_rules {
    uint64_t per_turn;    /* ENDLESS_TURN if the move has no turns */
    uint64_t first_left;  /* the points at the start of the move */
    uint64_t to_overdraw; /* with this many points left, any action can be paid for */
} turn_rules;

/* A point in a move's time. */
typedef struct moment {
    uint64_t cost; /* the points that have gone by, spent or lost */
    uint64_t left; /* in this turn */
} moment;

static inline bool turns_are_counted(const turn_rules *turns)
{
    return turns->per_turn != ENDLESS_TURN;
}

static inline bool turns_allow_overdraw(const turn_rules *turns)
{
    return turns->to_overdraw <= turns->per_turn;
}

/* The moment at that cost for a unit that may wait, and so has a new turn as soon as one ends. */
static inline moment moment_at(const turn_rules *turns, uint64_t cost)
{
    if (cost < turns->first_left)
        return (moment){cost, turns->first_left - cost};
    return (moment){cost, turns->per_turn - (cost - turns->first_left) % turns->per_turn};
}

/* The first moment, from `now` on, at which the unit has a whole turn's points. */
static inline moment moment_after_wait(const turn_rules *turns, moment now)
{
    return now.left == turns->per_turn ? now : (moment){now.cost + now.left, turns->per_turn};
}

/* Pays for an action in this turn. False, with nothing changed, if the unit cannot. */
static inline bool moment_pay(const turn_rules *turns, moment *now, step_cost price)
{
    if (price > now->left && now->left < turns->to_overdraw)
        return false;
    uint64_t paid = price < now->left ? price : now->left;
    *now = (moment){now->cost + paid, now->left - paid};
    return true;
}

/*
 * Lists the moments at which an action can be over, earliest first, and returns how many there
 * are: one for acting at once, and one for waiting first. The second is of use only if the first is
 * impossible, or if the unit may not wait after the action, and so needs points to go on.
 */
static inline int moments_after(const turn_rules *turns, moment now, step_cost price,
                                bool may_wait_before, bool may_wait_after, moment after[2])
{
    after[0] = now;
    int count = moment_pay(turns, &after[0], price);
    if ((count == 1 && may_wait_after) || !may_wait_before || !turns_are_counted(turns))
        return count;
    after[count] = moment_after_wait(turns, now);
    return count + moment_pay(turns, &after[count], price);
}

/* The turn in which a move reaches that cost. The turn in which it starts is 0. */
static inline uint64_t turn_of(const turn_rules *turns, uint64_t cost)
{
    return cost <= turns->first_left ? 0 : (cost - turns->first_left - 1) / turns->per_turn + 1;
}

#endif
