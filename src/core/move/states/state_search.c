/*
 * The search's loop. Only arrivals go through the queue: the rotations after an arrival are
 * followed at once, as far as they improve a label. A later arrival may improve those labels again,
 * so the method is label-correcting within a hex, and it takes about half the work.
 */
#include "core/move/states/state_search.h"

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

static ALWAYS_INLINE bool is_simple_after_wait(const unit *mover, const state *from, action next)
{
    state rested = {.now.left = mover->turns.per_turn};
    return from->may_end && !turns_allow_overdraw(&mover->turns) && is_simple(mover, &rested, next);
}

/* For a step that costs more than is left, or that enters a hex of the mover's lists. */
static void offer_unusual_step(state_search *states, const state *from, pose to, step_cost price)
{
    action next = unit_step_at_price(&states->mover, from->at, to.index, price);
    if (price > from->now.left && is_simple_after_wait(&states->mover, from, next))
        offer_main_label(states, to, from->now.cost + from->now.left + price);
    else
        offer_action(states, from, next, to);
}

static ALWAYS_INLINE void offer_step(state_search *states, const state *from, uint32_t to,
                                     step_cost price)
{
    if (price >= STEP_CLOSED)
        return;
    pose end = {to, from->at.facing};
    if (price <= from->now.left && !(unit_flags(&states->mover, end) & FLAGS_OF_LISTS)) {
        offer_main_label(states, end, from->now.cost + price);
        return;
    }
    offer_unusual_step(states, from, end, price);
}

static void offer_jumps(state_search *states, const state *from)
{
    search *work = states->mover.work;
    const road_link *link = rules_first_link(&work->rules, from->at.index);
    for (; link && search_poll(work, 1); link = road_next_link(link))
        if (link->hextor == HEXMAP_NO_HEXTOR)
            offer_step(states, from, link->other, rules_road_cost(&work->rules, link, FORWARD));
}

/*
 * Whether a step at that cost or more could be of use. This takes no branch, so testing all of a
 * hex's steps first spares the processor most of its wrong guesses. Callers pass `has_lists` as a
 * constant.
 */
static ALWAYS_INLINE unsigned is_promising(const state_search *states, pose to, uint64_t cost,
                                           bool has_lists)
{
    const unit *mover = &states->mover;
    uint64_t number = search_cost(mover->work, to.index);
    uint64_t spare = mover->memory->places.count;
    uint64_t known = *main_label(mover, (uint32_t)(number < spare ? number : spare), to.facing);
    /* A stopped unit's labels must not depend on the order in which the others were found. */
    unsigned may_stop =
        has_lists && (unit_has_body(mover) || (mover->work->flags[to.index] & FLAG_MUST_STOP));
    return (cost <= states->limit) & ((cost < known) | may_stop);
}

/* For a unit that has no facing. */
static ALWAYS_INLINE void offer_all_steps(state_search *states, const state *from,
                                          const step_cost costs[HEXMAP_HEXTORS], bool has_lists)
{
    const unit *mover = &states->mover;
    uint64_t left = from->now.left;
    bool overdraws = turns_allow_overdraw(&mover->turns);
    const ptrdiff_t *offsets = rules_offsets(&mover->work->rules, from->at.index);
    unsigned sides = 0;
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        step_cost price = costs[hextor];
        uint64_t when_short = left + (overdraws ? price & STEP_CLOSED : price);
        pose to = {from->at.index + (uint32_t)offsets[hextor], 0};
        sides |= is_promising(states, to, from->now.cost + (price <= left ? price : when_short),
                              has_lists)
                 << hextor;
    }
    for (; sides != 0; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        offer_step(states, from, from->at.index + (uint32_t)offsets[hextor], costs[hextor]);
    }
}

/* `costs` are the unit's step costs at this pose. */
static ALWAYS_INLINE void offer_steps(state_search *states, const state *from,
                                      const step_cost costs[HEXMAP_HEXTORS])
{
    const unit *mover = &states->mover;
    uint32_t index = from->at.index;
    if (unit_has_facing(mover)) {
        int ahead = from->at.facing;
        offer_step(states, from, body_neighbor(&mover->shape, index, ahead), costs[ahead]);
        if (mover->reverse_cost != STEP_CLOSED) {
            int back = opposite_hextor(ahead);
            offer_step(states, from, body_neighbor(&mover->shape, index, back),
                       costs[back] + mover->reverse_cost);
        }
    } else if (mover->has_lists) {
        offer_all_steps(states, from, costs, true);
    } else {
        offer_all_steps(states, from, costs, false);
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
                             const step_cost first_costs[HEXMAP_HEXTORS])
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
        step_cost body_costs[HEXMAP_HEXTORS];
        if (unit_has_body(mover))
            unit_step_costs(mover, to, body_costs);
        offer_steps(states, &from, unit_has_body(mover) ? body_costs : first_costs);
    }
}

/*
 * Does the work of offer_steps and follow_rotations for the usual unit with a facing, which has one
 * hex and no turns, and moves only ahead. All its rotations are simple, so it treats the six at
 * once.
 */
static ALWAYS_INLINE void expand_all_facings(state_search *states, uint32_t number,
                                             const state *from,
                                             const step_cost costs[HEXMAP_HEXTORS], bool has_lists)
{
    static const uint8_t rotations[2 * HEXMAP_HEXTORS] = {0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1};
    const uint8_t *rotations_to = &rotations[HEXMAP_HEXTORS - from->at.facing];
    const unit *mover = &states->mover;
    uint64_t *labels = main_label(mover, number, 0);
    uint64_t rotated[HEXMAP_HEXTORS];
    const ptrdiff_t *offsets = rules_offsets(&mover->work->rules, from->at.index);
    unsigned sides = 0;
#pragma GCC unroll 6
    for (int facing = 0; facing < HEXMAP_HEXTORS; facing++) {
        uint64_t cost = rotated[facing] =
            from->now.cost + rotations_to[facing] * mover->rotate_cost;
        unsigned is_best = (cost <= labels[facing]) & (cost <= states->limit);
        labels[facing] = is_best ? cost : labels[facing];
        pose to = {from->at.index + (uint32_t)offsets[facing], facing};
        sides |= (is_best & is_promising(states, to, cost + costs[facing], has_lists)) << facing;
    }
    state ready = *from;
    rest_of_move rest = mover->memory->places.items[number].rest;
    for (int facing = 0; states->ends && rest_is_nothing(rest) && facing < HEXMAP_HEXTORS;
         facing++) {
        ready.at.facing = facing;
        ready.now = moment_at(&mover->turns, rotated[facing]);
        note_if_end(states, rest, &ready);
    }
    for (; sides != 0; sides &= sides - 1) {
        int facing = ready.at.facing = __builtin_ctz(sides);
        ready.now = moment_at(&mover->turns, rotated[facing]);
        offer_step(states, &ready, ready.at.index + (uint32_t)offsets[facing], costs[facing]);
    }
}

static ALWAYS_INLINE void expand(state_search *states, uint32_t number, const state *from)
{
    const unit *mover = &states->mover;
    note_if_end(states, mover->memory->places.items[number].rest, from);
    if (from->is_stopped) {
        if (turns_are_counted(&mover->turns))
            offer_main_label(states, from->at, moment_after_wait(&mover->turns, from->now).cost);
        return;
    }
    step_cost costs[HEXMAP_HEXTORS];
    unit_step_costs(mover, from->at, costs);
    if (states->rotates_simply) {
        if (mover->has_lists)
            expand_all_facings(states, number, from, costs, true);
        else
            expand_all_facings(states, number, from, costs, false);
        return;
    }
    offer_steps(states, from, costs);
    if (unit_has_facing(mover)) {
        follow_rotations(states, number, *from, 1, costs);
        follow_rotations(states, number, *from, -1, costs);
    }
}

/* Does nothing if the entry's label has been improved on since it was queued. */
static inline void expand_entry(state_search *states, queue_entry entry)
{
    const unit *mover = &states->mover;
    uint32_t number = entry.index >> KIND_BITS;
    int kind = (int)(entry.index & SIDE_LABEL);
    state from;
    if (kind == SIDE_LABEL) {
        const side_label *label = &mover->memory->side_labels.items[number];
        if (label->is_dominated)
            return;
        from = label->reached;
        number = entry.label;
    } else {
        uint64_t cost = *main_label(mover, number, kind);
        if ((uint32_t)cost != entry.label)
            return;
        pose at = {mover->memory->places.items[number].index, kind};
        from = (state){at, moment_at(&mover->turns, cost), false, unit_may_end(mover, at)};
    }
    expand(states, number, &from);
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
    states->limit =
        work->budget < ENDLESS_TURN ? work->budget : ENDLESS_TURN; /* below any closed step */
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
    const queue_entry *entry;
    while (search_poll(work, (size_t)states->mover.shape.count) &&
           queue_take(&work->open, 1, &entry) && entry->key <= states->limit) {
        expand_entry(states, *entry);
        if (states->mover.memory->places.count > enough)
            return work->status == HEXMAP_OK;
    }
    return false;
}
