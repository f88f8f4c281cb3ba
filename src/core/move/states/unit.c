/* Sets up a unit for a request, and works out the actions that no inner loop needs. */
#include "core/move/states/unit.h"

static const turn_rules no_turns = {ENDLESS_TURN, ENDLESS_TURN, UINT64_MAX};

/* With a budget of at most the points left, only a free rotation could follow a wait. */
static bool turns_matter(const search *work, const hexmap_mover *mover)
{
    if (mover->per_turn == 0)
        return false;
    bool rotates_free = work->rules.has_facing && work->rules.rotate_cost == 0;
    return mover->overdraw != HEXMAP_OVERDRAW_NEVER ||
           work->budget + rotates_free > (uint64_t)mover->left;
}

bool hexmap_move_has_states(const search *work, const hexmap_mover *mover)
{
    return turns_matter(work, mover) || work->rules.has_facing || work->rules.footprint_count > 0;
}

turn_rules hexmap_turn_rules_for(const hexmap_mover *given)
{
    if (given->per_turn == 0)
        return no_turns;
    const uint64_t to_overdraw[HEXMAP_OVERDRAW_COUNT] = {[HEXMAP_OVERDRAW_NEVER] = UINT64_MAX,
                                                         [HEXMAP_OVERDRAW_FIRST] =
                                                             (uint64_t)given->per_turn,
                                                         [HEXMAP_OVERDRAW_ANY] = 1};
    return (turn_rules){(uint64_t)given->per_turn, (uint64_t)given->left,
                        to_overdraw[given->overdraw]};
}

bool hexmap_unit_start(unit *mover, search *work, const hexmap_mover *given, pose start)
{
    mover->work = work;
    mover->memory = &work->states;
    mover->max_state_bytes = given->max_state_bytes > 0 ? given->max_state_bytes : SIZE_MAX;
    mover->start = (pose){start.index, work->rules.has_facing ? start.facing : 0};
    mover->turns = hexmap_turn_rules_for(given);
    mover->facing_count = work->rules.has_facing ? HEXMAP_HEXTORS : 1;
    mover->rotate_cost = work->rules.rotate_cost;
    mover->reverse_cost = work->rules.reverse_cost;
    mover->has_lists = mover_list_length(given) > 0;
    mover->has_stops = given->must_stop_count > 0;
    hexmap_body_init(&mover->shape, work, mover->start);
    mover->spared_count =
        mover->has_lists ? hexmap_body_cover(&mover->shape, mover->start, mover->spared) : 0;
    for (int i = 0; i < mover->spared_count; i++) {
        uint8_t *flags = &work->flags[mover->spared[i]];
        mover->spared_flags[i] = *flags;
        *flags &= (uint8_t) ~(FLAG_BLOCKED | FLAG_NO_STOP);
    }
    return work->status == HEXMAP_OK;
}

void hexmap_unit_restore_lists(const unit *mover)
{
    for (int i = 0; i < mover->spared_count; i++)
        mover->work->flags[mover->spared[i]] |= mover->spared_flags[i];
}

bool hexmap_unit_start_search(unit *mover, search *work, const hexmap_mover *given, uint32_t start)
{
    if (work->rules.has_facing && !given->has_facing)
        search_fail(work, HEXMAP_BAD_VALUE);
    bool has_started = hexmap_unit_start(mover, work, given, (pose){start, given->facing});
    if (!turns_matter(work, given))
        mover->turns = no_turns;
    return has_started;
}

int hexmap_states_after(const unit *mover, const state *from, action next, pose to, state after[2])
{
    const turn_rules *turns = &mover->turns;
    bool is_stuck = from->is_stopped && !(from->may_end && turns_are_counted(turns));
    if (!action_is_possible(next) || is_stuck || (next.stops && !next.may_end))
        return 0;
    moment now = from->is_stopped ? moment_after_wait(turns, from->now) : from->now;
    moment moments[2];
    int count = moments_after(turns, now, next.price, from->may_end, next.may_end, moments);
    for (int i = 0; i < count; i++) {
        if (next.may_end && moments[i].left == 0)
            moments[i] = moment_after_wait(turns, moments[i]);
        after[i] = (state){to, moments[i], next.stops, next.may_end};
    }
    return count;
}
