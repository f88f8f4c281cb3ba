/*
 * What a unit can do from a pose: step ahead or back, take a road's jump, or rotate. The search
 * over states and check-path both get their actions here, so they always agree.
 */
#ifndef CORE_MOVE_STATES_UNIT_H
#define CORE_MOVE_STATES_UNIT_H

#include "core/move/states/body.h"
#include "core/move/states/turns.h"

typedef struct unit {
    search *work;
    state_memory *memory;
    size_t max_state_bytes;
    pose start;
    turn_rules turns;
    int facing_count; /* 6, or 1 if it has no facing */
    step_cost rotate_cost;
    step_cost reverse_cost; /* STEP_CLOSED if it cannot step back */
    bool has_lists;         /* some hex is `blocked`, `no_stop` or `must_stop` */
    bool has_stops;         /* some hex is `must_stop` */
    body shape;

    /* The hexes that it covers at the start, which the lists spare, and their flags before. */
    int spared_count;
    uint32_t spared[BODY_HEXES_MAX];
    uint8_t spared_flags[BODY_HEXES_MAX];
} unit;

/* A step or a rotation. */
typedef struct action {
    step_cost price; /* STEP_CLOSED if the ground or the facing does not allow it */
    bool is_blocked;
    bool stops;   /* the unit must wait afterwards */
    bool may_end; /* the move may end afterwards, and so the unit may wait */
} action;

static inline bool action_is_possible(action next)
{
    return next.price < STEP_CLOSED && !next.is_blocked;
}

static inline bool unit_has_facing(const unit *mover)
{
    return mover->facing_count > 1;
}

static inline bool unit_has_body(const unit *mover)
{
    return mover->shape.count > 1;
}

/* Whether it may find a road's step between hexes that are not neighbours. A body takes none. */
static inline bool unit_can_jump(const unit *mover)
{
    const road_network *roads = mover->work->rules.roads;
    return roads && roads->jump_count > 0 && !unit_has_body(mover);
}

/* Whether a move needs the search over states, because one label for each hex will not do. */
bool hexmap_move_has_states(const search *work, const hexmap_mover *mover);

turn_rules hexmap_turn_rules_for(const hexmap_mover *given);

/*
 * Sets up a move from `start`, for a search that has flagged the mover's lists. The facing is
 * ignored if the profile has none. False if the search has failed.
 */
bool hexmap_unit_start(unit *mover, search *work, const hexmap_mover *given, pose start);

/* The same from the mover's own facing. It leaves out turns that cannot change any cost. */
bool hexmap_unit_start_search(unit *mover, search *work, const hexmap_mover *given, uint32_t start);

/* Applies the lists again to the hexes that they spared, so that another unit can start. */
void hexmap_unit_restore_lists(const unit *mover);

static inline uint8_t unit_flags(const unit *mover, pose at)
{
    return unit_has_body(mover) ? (mover->has_lists ? body_flags(&mover->shape, at) : 0)
                                : mover->work->flags[at.index];
}

/* For a pose that the unit can get to. */
static inline bool unit_may_end(const unit *mover, pose at)
{
    return !mover->shape.is_on_map || !(unit_flags(mover, at) & FLAG_NO_STOP);
}

/* Whether the rest of the unit can follow its anchor. `hextor` is HEXMAP_NO_HEXTOR for a jump. */
static ALWAYS_INLINE bool unit_fits_step(const unit *mover, pose from, int hextor)
{
    return !unit_has_body(mover) ||
           (hextor != HEXMAP_NO_HEXTOR && hexmap_body_can_step(&mover->shape, from, hextor));
}

/* What the facing adds to a step in that hextor, which is HEXMAP_NO_HEXTOR for a jump. */
static inline step_cost unit_facing_cost(const unit *mover, int facing, int hextor)
{
    if (!unit_has_facing(mover) || hextor == facing || hextor == HEXMAP_NO_HEXTOR)
        return 0;
    return hextor == opposite_hextor(facing) ? mover->reverse_cost : STEP_CLOSED;
}

/* The step from a pose to the hex `to`, at a price that is not STEP_CLOSED. */
static ALWAYS_INLINE action unit_step_at_price(const unit *mover, pose from, uint32_t to,
                                               step_cost price)
{
    pose end = {to, from.facing};
    uint8_t flags = unit_flags(mover, end);
    bool stops = (flags & FLAG_MUST_STOP) &&
                 (!unit_has_body(mover) || hexmap_body_is_stopped(&mover->shape, from, end));
    return (action){price, flags & FLAG_BLOCKED, stops, !(flags & FLAG_NO_STOP)};
}

/* The step from a pose to a hex of the map, which lies at `hextor`, or else at HEXMAP_NO_HEXTOR. */
static ALWAYS_INLINE action unit_step(const unit *mover, pose from, uint32_t to, int hextor)
{
    step_cost price = step_sum(unit_facing_cost(mover, from.facing, hextor),
                               rules_step(&mover->work->rules, from.index, to, hextor));
    if (price == STEP_CLOSED || !unit_fits_step(mover, from, hextor))
        return (action){.price = STEP_CLOSED};
    return unit_step_at_price(mover, from, to, price);
}

static ALWAYS_INLINE action unit_rotation(const unit *mover, pose from, int sense)
{
    uint8_t entered = 0;
    if (unit_has_body(mover) && !hexmap_body_can_rotate(&mover->shape, from, sense, &entered))
        return (action){.price = STEP_CLOSED};
    uint8_t flags = unit_flags(mover, (pose){from.index, facing_after(from.facing, sense)});
    return (action){mover->rotate_cost, entered & FLAG_BLOCKED, false, !(flags & FLAG_NO_STOP)};
}

/* All that matters about a move so far. */
typedef struct state {
    pose at;
    moment now;
    bool is_stopped, may_end;
} state;

static inline state unit_first_state(const unit *mover)
{
    return (state){mover->start, moment_at(&mover->turns, 0), false, true};
}

/* For two states at one pose: whether `a` can do all that `b` can, and no later. */
static inline bool state_dominates(const state *a, const state *b)
{
    return (b->is_stopped || !a->is_stopped) && a->now.cost <= b->now.cost &&
           (a->may_end || a->now.left >= b->now.left);
}

/* Lists the states worth having after an action that leads to the pose `to`. Returns how many. */
int hexmap_states_after(const unit *mover, const state *from, action next, pose to, state after[2]);

#endif
