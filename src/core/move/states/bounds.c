/* Sets up the heuristic for states, and works out its parts. */
#include "core/move/states/bounds.h"

static void surround_all_goals(state_bounds *bounds)
{
    const path_heuristic *heuristic = &bounds->for_hexes;
    goal_group *all = &bounds->all_goals;
    *all = heuristic->groups[0];
    for (uint32_t i = 1; i < heuristic->group_count; i++) {
        const goal_group *group = &heuristic->groups[i];
        for (int axis = 0; axis < CUBE_AXES; axis++) {
            all->min[axis] = group->min[axis] < all->min[axis] ? group->min[axis] : all->min[axis];
            all->max[axis] = group->max[axis] > all->max[axis] ? group->max[axis] : all->max[axis];
        }
    }
}

/* How many of the least steps the unit can make with these points. */
static uint64_t steps_with(const state_bounds *bounds, uint64_t points)
{
    bool overdraws_last = bounds->mover->turns.to_overdraw == 1;
    return (points + (overdraws_last ? bounds->least_step - 1 : 0)) / bounds->least_step;
}

void hexmap_bounds_clear(state_bounds *bounds, const unit *mover)
{
    bounds->mover = mover;
    bounds->counts_costs = bounds->counts_steps = bounds->counts_rotations = false;
}

void hexmap_bounds_complete(state_bounds *bounds)
{
    const unit *mover = bounds->mover;
    const turn_rules *turns = &mover->turns;
    const move_rules *rules = &mover->work->rules;
    bool overdraws = turns_allow_overdraw(turns);
    bool jumps = unit_can_jump(mover);
    surround_all_goals(bounds);

    uint64_t least_step = lesser(rules_least_step(rules), turns->per_turn);
    bounds->least_step = least_step > 1 ? least_step : 1;
    bounds->steps_per_turn = steps_with(bounds, turns->per_turn);
    bool loses_points = turns_are_counted(turns) && turns->per_turn % bounds->least_step != 0;
    bounds->counts_costs = !overdraws;
    bounds->counts_steps = !jumps && (overdraws || loses_points);
    /* Round a map that wraps, any heading may lead to the goal. */
    bounds->counts_rotations = !jumps && !rules_wrap(rules) && !overdraws &&
                               unit_has_facing(mover) && mover->rotate_cost > 0;
    bounds->rotations = &mover->memory->rotations[mover->reverse_cost != STEP_CLOSED];
}

/* The fewest rotations from a facing that pass facings which serve all the headings. */
static int fewest_rotations(const unsigned served[HEXMAP_HEXTORS], int facing, unsigned headings)
{
    int fewest = 2 * HEXMAP_HEXTORS;
    unsigned served_on_left = 0;
    for (int left = 0; left < HEXMAP_HEXTORS && left < fewest; left++) {
        served_on_left |= served[(facing + left) % HEXMAP_HEXTORS];
        unsigned missing = headings & ~served_on_left;
        int right = 0;
        for (int other = facing; missing != 0; right++) {
            other = facing_after(other, -1);
            missing &= ~served[other];
        }
        /* It goes to the nearer extreme first, and back past where it began. */
        int count = left + right + (left < right ? left : right);
        fewest = count < fewest ? count : fewest;
    }
    return fewest;
}

void hexmap_bounds_learn_headings(state_bounds *bounds, unsigned headings)
{
    const unit *mover = bounds->mover;
    const hexmap_hex *steps = mover->work->rules.map->frame.hex_steps;
    static const goal_group origin;
    unsigned served[HEXMAP_HEXTORS];
    for (int facing = 0; facing < HEXMAP_HEXTORS; facing++) {
        served[facing] = headings_to(&origin, steps[opposite_hextor(facing)]);
        if (mover->reverse_cost != STEP_CLOSED)
            served[facing] |= headings_to(&origin, steps[facing]);
    }
    for (int facing = 0; facing < HEXMAP_HEXTORS; facing++)
        bounds->rotations->counts[headings][facing] =
            (uint8_t)fewest_rotations(served, facing, headings);
    bounds->rotations->known |= (uint64_t)1 << headings;
}

uint16_t hexmap_bounds_steps_from(const state_bounds *bounds, hexmap_hex hex)
{
    uint64_t steps = UINT16_MAX;
    for (uint32_t i = 0; i < bounds->for_hexes.group_count; i++)
        steps = lesser(steps, range_to(&bounds->for_hexes, &bounds->for_hexes.groups[i], hex,
                                       bounds->for_hexes.world != NULL));
    return (uint16_t)steps;
}

uint64_t hexmap_bounds_after_steps(const state_bounds *bounds, uint64_t cost, uint64_t steps)
{
    if (bounds->least_step == 1)
        return cost + steps;
    const turn_rules *turns = &bounds->mover->turns;
    uint64_t left = moment_at(turns, cost).left;
    uint64_t in_this_turn = steps_with(bounds, left);
    if (steps <= in_this_turn)
        return cost + lesser(steps * bounds->least_step, left);
    uint64_t whole_turns = (steps - in_this_turn - 1) / bounds->steps_per_turn;
    uint64_t in_last_turn = steps - in_this_turn - whole_turns * bounds->steps_per_turn;
    return cost + left + whole_turns * turns->per_turn +
           lesser(in_last_turn * bounds->least_step, turns->per_turn);
}
