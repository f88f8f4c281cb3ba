/*
 * The search's loop. Only arrivals go through the queue: the rotations after an arrival are
 * followed at once, as far as they improve a label. A later arrival may improve those labels again,
 * so the method is label-correcting within a hex, and it takes about half the work.
 *
 * Like search/expand.h it works on a batch of equal priority: one loop finds the steps that may be
 * of use, with few branches, and a second takes them.
 */
#include "core/move/states/state_search.h"

#include "core/move/search/expand.h"

/*
 * A queue entry's `index` holds a number and, in its low bits, a kind. The kind is the facing of a
 * place's main label, or SIDE_LABEL. An entry for a side label has its place in `label`.
 */
enum {
    KIND_BITS = 3,
    SIDE_LABEL = (1 << KIND_BITS) - 1
};

/* The place after the last has no costs, and stands in for every hex that is not yet touched. */
static inline void clear_spare_place(const unit *mover)
{
    uint64_t *labels = main_label(mover, (uint32_t)mover->memory->places.count, 0);
    for (int facing = 0; facing < HEXMAP_HEXTORS; facing++)
        labels[facing] = NO_COST;
}

/* Returns NO_PLACE if the search has failed. */
static ALWAYS_INLINE uint32_t add_place(state_search *states, uint32_t index)
{
    const unit *mover = &states->mover;
    state_memory *memory = mover->memory;
    if (memory->places.count >= states->place_room) {
        states->place_room = hexmap_labels_grow(mover);
        if (states->place_room == 0)
            return NO_PLACE;
    }
    uint32_t number = (uint32_t)memory->places.count++;
    memory->places.items[number] = (place){index, NO_SIDE_LABEL, bounds_at(&states->bounds, index)};
    clear_spare_place(mover);
    mover->work->labels[index] = mover->work->zero_label - number;
    return number;
}

static ALWAYS_INLINE uint32_t find_or_add_place(state_search *states, uint32_t index)
{
    uint32_t number = place_at(&states->mover, index);
    return number != NO_PLACE ? number : add_place(states, index);
}

static ALWAYS_INLINE void queue_label(state_search *states, uint32_t number, int facing,
                                      uint64_t cost, queue_entry entry)
{
    rest_of_move rest = states->mover.memory->places.items[number].rest;
    entry.key = bounds_total(&states->bounds, rest, facing, cost);
    if (entry.key <= states->limit)
        queue_push(&states->mover.work->open, entry);
}

static ALWAYS_INLINE void offer_main_label(state_search *states, pose at, uint64_t cost)
{
    uint32_t number = cost <= states->limit ? find_or_add_place(states, at.index) : NO_PLACE;
    if (number == NO_PLACE)
        return;
    uint64_t *label = main_label(&states->mover, number, at.facing);
    if (cost >= *label)
        return;
    *label = cost;
    queue_label(states, number, at.facing, cost,
                (queue_entry){0, number << KIND_BITS | (uint32_t)at.facing, (uint32_t)cost});
}

static void offer_state(state_search *states, const state *reached)
{
    if (state_has_main_label(&states->mover, reached)) {
        offer_main_label(states, reached->at, reached->now.cost);
        return;
    }
    if (reached->now.cost > states->limit)
        return;
    uint32_t number = find_or_add_place(states, reached->at.index);
    uint32_t side = number == NO_PLACE ? NO_SIDE_LABEL
                                       : hexmap_labels_add_side(&states->mover, number, reached);
    if (side != NO_SIDE_LABEL)
        queue_label(states, number, reached->at.facing, reached->now.cost,
                    (queue_entry){0, side << KIND_BITS | SIDE_LABEL, number});
}

static void offer_action(state_search *states, const state *from, action next, pose to)
{
    state after[2];
    int count = hexmap_states_after(&states->mover, from, next, to, after);
    for (int i = 0; i < count; i++)
        offer_state(states, &after[i]);
}

/* Whether the action is paid for at once, and leads to a main label. Nearly all are like that. */
static ALWAYS_INLINE bool is_simple(const unit *mover, const state *from, action next)
{
    return next.price <= from->now.left && !next.is_blocked && !next.stops &&
           (next.may_end || !turns_are_counted(&mover->turns));
}

/* For a step that the ground allows the whole body. */
static void offer_step(state_search *states, const state *from, uint32_t to, step_cost price)
{
    action next = unit_step_at_price(&states->mover, from->at, to, price);
    pose end = {to, from->at.facing};
    if (is_simple(&states->mover, from, next))
        offer_main_label(states, end, from->now.cost + price);
    else
        offer_action(states, from, next, end);
}

static void offer_jumps(state_search *states, const state *from)
{
    search *work = states->mover.work;
    const road_link *link = rules_first_link(&work->rules, from->at.index);
    for (; link && search_poll(work, 1); link = road_next_link(link)) {
        step_cost price = link->hextor == HEXMAP_NO_HEXTOR
                              ? rules_road_cost(&work->rules, link, FORWARD)
                              : STEP_CLOSED;
        if (price != STEP_CLOSED)
            offer_step(states, from, link->other, price);
    }
}

static inline void offer_step_toward(state_search *states, const state *from, int hextor,
                                     step_cost price)
{
    const unit *mover = &states->mover;
    if (price < STEP_CLOSED && unit_fits_step(mover, from->at, hextor))
        offer_step(states, from, body_neighbor(&mover->shape, from->at.index, hextor), price);
}

/* For a unit that has a facing. `prices` are what its anchor pays to step to each neighbour. */
static void offer_facing_steps(state_search *states, const state *from,
                               const step_cost prices[HEXMAP_HEXTORS])
{
    const unit *mover = &states->mover;
    offer_step_toward(states, from, from->at.facing, prices[from->at.facing]);
    if (mover->reverse_cost != STEP_CLOSED) {
        int back = opposite_hextor(from->at.facing);
        offer_step_toward(states, from, back, prices[back] + mover->reverse_cost);
    }
    if (unit_can_jump(mover))
        offer_jumps(states, from);
}

static inline void note_if_end(state_search *states, rest_of_move rest, const state *reached)
{
    if (states->ends && rest_is_nothing(rest) && reached->now.cost <= states->limit &&
        is_end(&states->mover, states->ends, reached->at))
        states->least_end = states->limit = reached->now.cost;
}

/* Rotates in one sense for as long as that improves main labels, and steps on from each. */
static void follow_rotations(state_search *states, uint32_t number, state from, int sense,
                             const step_cost prices[HEXMAP_HEXTORS])
{
    const unit *mover = &states->mover;
    for (;;) {
        action next = unit_rotation(mover, from.at, sense);
        pose to = {from.at.index, facing_after(from.at.facing, sense)};
        if (!is_simple(mover, &from, next) || !state_has_main_label(mover, &from)) {
            offer_action(states, &from, next, to);
            return;
        }
        uint64_t cost = from.now.cost + next.price;
        uint64_t *label = main_label(mover, number, to.facing);
        if (cost >= *label || cost > states->limit)
            return;
        *label = cost;
        from = (state){to, moment_at(&mover->turns, cost), false, next.may_end};
        note_if_end(states, mover->memory->places.items[number].rest, &from);
        offer_facing_steps(states, &from, prices);
    }
}

/* A state of a batch, and its step to each neighbour. */
typedef struct departure {
    state from;
    step_cost prices[HEXMAP_HEXTORS];
    uint64_t arrivals[HEXMAP_HEXTORS]; /* no step ends at a lower cost, and most end at this one */
} departure;

/* The state from which a departure's step is made, which comes after any rotations. */
static inline state state_before_step(const state_search *states, const departure *next, int hextor)
{
    state ready = next->from;
    if (unit_has_facing(&states->mover)) {
        ready.at.facing = hextor;
        ready.now = moment_at(&states->mover.turns, next->arrivals[hextor] - next->prices[hextor]);
    }
    return ready;
}

/*
 * A bit for each of a departure's steps that could be of use. This takes no branch, which spares
 * the processor most of its wrong guesses. With `rotates`, a step ends in the facing of its hextor.
 */
static ALWAYS_INLINE unsigned promising_sides(const state_search *states, const departure *next,
                                              bool rotates)
{
    const unit *mover = &states->mover;
    const search *work = mover->work;
    uint32_t index = next->from.at.index;
    const ptrdiff_t *offsets = rules_offsets(&work->rules, index);
    const uint64_t *labels = &work->labels[index];
    const uint64_t *costs = mover->memory->costs.items;
    uint64_t spare = mover->memory->places.count;
    unsigned sides = 0;
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--) {
        uint64_t number = lesser(work->zero_label - labels[offsets[hextor]], spare);
        uint64_t known = costs[rotates ? number * HEXMAP_HEXTORS + (uint64_t)hextor : number];
        sides += sides + (next->arrivals[hextor] < lesser(known, states->limit + 1));
    }
    /*
     * A rotation or a body's step can come to a `must_stop` hex without being stopped. The labels
     * of a unit that is stopped there must not depend on whether that was found first.
     */
    if (!mover->has_stops || !(rotates || unit_has_body(mover)))
        return sides;
    const uint8_t *flags = &work->flags[index];
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        bool may_stop = unit_has_body(mover) || (flags[offsets[hextor]] & FLAG_MUST_STOP);
        sides |= (unsigned)(may_stop & (next->arrivals[hextor] <= states->limit)) << hextor;
    }
    return sides;
}

/* For a unit that has no facing. Returns the promising sides. */
static ALWAYS_INLINE unsigned plan_steps(state_search *states, departure *next)
{
    const turn_rules *turns = &states->mover.turns;
    moment now = next->from.now;
    /* A step that costs more than is left uses that up. Its price follows, unless it overdraws. */
    uint64_t later_mask = turns_allow_overdraw(turns) ? STEP_CLOSED : UINT64_MAX;
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        step_cost price = next->prices[hextor];
        next->arrivals[hextor] =
            now.cost + (price <= now.left ? price : now.left + (price & later_mask));
    }
    if (unit_can_jump(&states->mover))
        offer_jumps(states, &next->from);
    return promising_sides(states, next, false);
}

/*
 * The same for the usual unit with a facing, which has one hex and no turns, and moves only ahead.
 * All its rotations are simple, so this does the work of follow_rotations for the six at once.
 */
static ALWAYS_INLINE unsigned plan_rotations_and_steps(state_search *states, uint32_t number,
                                                       departure *next)
{
    static const uint8_t rotations[2 * HEXMAP_HEXTORS] = {0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1};
    const uint8_t *rotations_to = &rotations[HEXMAP_HEXTORS - next->from.at.facing];
    const unit *mover = &states->mover;
    uint64_t *restrict labels = main_label(mover, number, 0);
    uint64_t start = next->from.now.cost;
    uint64_t rotate_cost = mover->rotate_cost;
    uint64_t limit = states->limit;
    unsigned best = 0;
#pragma GCC unroll 6
    for (int facing = HEXMAP_HEXTORS - 1; facing >= 0; facing--) {
        uint64_t cost = start + rotations_to[facing] * rotate_cost;
        bool is_best = cost <= lesser(labels[facing], limit);
        labels[facing] = is_best ? cost : labels[facing];
        best += best + is_best;
        next->arrivals[facing] = cost + next->prices[facing];
    }
    rest_of_move rest = mover->memory->places.items[number].rest;
    for (int facing = 0; states->ends && rest_is_nothing(rest) && facing < HEXMAP_HEXTORS;
         facing++) {
        state rotated = state_before_step(states, next, facing);
        note_if_end(states, rest, &rotated);
    }
    return best & promising_sides(states, next, true);
}

/* Returns the sides of the steps that it leaves to take_step. */
static ALWAYS_INLINE unsigned expand(state_search *states, uint32_t number, departure *next)
{
    const unit *mover = &states->mover;
    const state *from = &next->from;
    note_if_end(states, mover->memory->places.items[number].rest, from);
    if (from->is_stopped) {
        if (turns_are_counted(&mover->turns))
            offer_main_label(states, from->at, moment_after_wait(&mover->turns, from->now).cost);
        return 0;
    }
    cheapest_steps(&mover->work->rules, from->at.index, next->prices);
    if (!unit_has_facing(mover))
        return plan_steps(states, next);
    if (states->rotates_simply)
        return plan_rotations_and_steps(states, number, next);
    offer_facing_steps(states, from, next->prices);
    follow_rotations(states, number, *from, 1, next->prices);
    follow_rotations(states, number, *from, -1, next->prices);
    return 0;
}

/* The same for a queue's entry, unless its label has been improved on since it was queued. */
static ALWAYS_INLINE unsigned expand_entry(state_search *states, queue_entry entry, departure *next)
{
    const unit *mover = &states->mover;
    uint32_t number = entry.index >> KIND_BITS;
    int kind = (int)(entry.index & SIDE_LABEL);
    if (kind == SIDE_LABEL) {
        const side_label *label = &mover->memory->side_labels.items[number];
        if (label->is_dominated)
            return 0;
        next->from = label->reached;
        number = entry.label;
    } else {
        uint64_t cost = *main_label(mover, number, kind);
        if ((uint32_t)cost != entry.label)
            return 0;
        pose at = {mover->memory->places.items[number].index, kind};
        next->from = (state){at, moment_at(&mover->turns, cost), false, unit_may_end(mover, at)};
    }
    return expand(states, number, next);
}

static ALWAYS_INLINE void take_step(state_search *states, const departure *next, int hextor)
{
    const unit *mover = &states->mover;
    const state *from = &next->from;
    pose to = {body_neighbor(&mover->shape, from->at.index, hextor),
               unit_has_facing(mover) ? hextor : 0};
    bool can_wait = from->may_end && !turns_allow_overdraw(&mover->turns);
    uint64_t points = can_wait ? mover->turns.per_turn : from->now.left;
    if (next->prices[hextor] <= points && !(unit_flags(mover, to) & FLAGS_OF_LISTS)) {
        offer_main_label(states, to, next->arrivals[hextor]);
        return;
    }
    state ready = state_before_step(states, next, hextor);
    offer_step(states, &ready, to.index, next->prices[hextor]);
}

/* Drops the steps that the rest of a body cannot follow, in a loop that needs no branch. */
static uint64_t steps_that_fit(const body *shape, const departure *departures, uint64_t steps)
{
    uint64_t fitting = 0;
    for (; steps != 0; steps &= steps - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(steps);
        fitting |= (uint64_t)hexmap_body_can_step(shape, departures[bit / BATCH_SIDES].from.at,
                                                  (int)(bit % BATCH_SIDES))
                   << bit;
    }
    return fitting;
}

static void expand_batch(state_search *states, const batch *taken)
{
    departure departures[BATCH_MAX];
    uint64_t steps = 0;
    for (size_t i = 0; i < taken->count; i++)
        steps |= (uint64_t)expand_entry(states, taken->entries[i], &departures[i])
                 << i * BATCH_SIDES;
    if (unit_has_body(&states->mover))
        steps = steps_that_fit(&states->mover.shape, departures, steps);
    for (; steps != 0; steps &= steps - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(steps);
        take_step(states, &departures[bit / BATCH_SIDES], (int)(bit % BATCH_SIDES));
    }
}

void hexmap_states_start(state_search *states, const end_rule *ends)
{
    const unit *mover = &states->mover;
    search *work = mover->work;
    hexmap_search_restart(work);
    mover->memory->places.count = mover->memory->side_labels.count = states->place_room = 0;
    states->rotates_simply = unit_has_facing(mover) && !unit_has_body(mover) &&
                             !turns_are_counted(&mover->turns) &&
                             mover->reverse_cost == STEP_CLOSED && !unit_can_jump(mover);
    states->ends = ends;
    states->least_end = NO_COST;
    states->limit = lesser(work->budget, ENDLESS_TURN); /* below any closed step */
    if (hexmap_labels_grow(mover) == 0)
        return;
    clear_spare_place(mover);
    add_place(states, mover->start.index);
    /* The bounds do not hold on such a hex, and no move comes back to it. */
    if (!rules_can_stand(&work->rules, mover->start.index))
        mover->memory->places.items[0].rest = (rest_of_move){0};
    offer_main_label(states, mover->start, 0);
}

bool hexmap_states_run(state_search *states, size_t enough)
{
    search *work = states->mover.work;
    for (batch taken; batch_take(work, &taken) && work->open.last_key <= states->limit;) {
        expand_batch(states, &taken);
        work->visited += taken.count * (size_t)(states->mover.shape.count - 1);
        if (states->mover.memory->places.count > enough)
            return work->status == HEXMAP_OK;
    }
    return false;
}
