/*
 * The A* heuristic for states: a lower bound on the cost at which a move through a state can meet
 * the goal. No action lowers it, and it is never higher for a state that dominates another.
 *
 * It starts from the heuristic for hexes, which still holds for a body, a facing and lost points.
 * It adds the rotations that the unit needs to head for the goal at all. With turns it also
 * schedules the fewest steps that could do, each at the least cost; under `overdraw` a step can
 * take less than its cost, so there only that bound holds.
 */
#ifndef CORE_MOVE_STATES_BOUNDS_H
#define CORE_MOVE_STATES_BOUNDS_H

#include "core/move/path/heuristic.h"
#include "core/move/states/labels.h"

typedef struct state_bounds {
    const unit *mover;
    bool counts_costs, counts_steps, counts_rotations;
    path_heuristic for_hexes;
    goal_group all_goals;

    uint64_t least_step, steps_per_turn;
    rotation_table *rotations;
} state_bounds;

/* Bounds that are all 0, which make A* into Dijkstra's algorithm. */
void hexmap_bounds_clear(state_bounds *bounds, const unit *mover);

/* Sets up the other bounds, once `for_hexes` has been set up for the anchors of the ends. */
void hexmap_bounds_complete(state_bounds *bounds);

/* A bit for each cube coordinate that must rise on the way to the goals, or that must fall. */
static inline unsigned headings_to(const goal_group *goals, hexmap_hex hex)
{
    const int32_t cube[CUBE_AXES] = {hex.q, hex.r, -hex.q - hex.r};
    unsigned headings = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < CUBE_AXES; axis++)
        headings |= (unsigned)(cube[axis] < goals->min[axis]) << axis |
                    (unsigned)(cube[axis] > goals->max[axis]) << (CUBE_AXES + axis);
    return headings;
}

/* Fills in a row of `rotations`. */
void hexmap_bounds_learn_headings(state_bounds *bounds, unsigned headings);

uint16_t hexmap_bounds_steps_from(const state_bounds *bounds, hexmap_hex hex);

static ALWAYS_INLINE rest_of_move bounds_at(state_bounds *bounds, uint32_t index)
{
    const path_heuristic *heuristic = &bounds->for_hexes;
    rest_of_move rest = {0};
    if (bounds->counts_costs) {
        uint64_t cost;
        if (heuristic_is_by_range(heuristic) && !heuristic->world)
            cost = one_group_by_range(heuristic, index);
        else if (heuristic_is_by_landmarks(heuristic))
            cost = one_group_by_landmarks(heuristic, index);
        else
            cost = hexmap_heuristic_at(heuristic, index);
        rest.cost = (uint32_t)lesser(cost, UINT32_MAX);
    }
    if (bounds->counts_steps)
        rest.steps = hexmap_bounds_steps_from(bounds, frame_hex(heuristic->grid, index));
    if (bounds->counts_rotations) {
        rest.headings = (uint8_t)headings_to(&bounds->all_goals, frame_hex(heuristic->grid, index));
        if (!(bounds->rotations->known >> rest.headings & 1))
            hexmap_bounds_learn_headings(bounds, rest.headings);
    }
    return rest;
}

/* The least cost that a move can have after that many more steps. */
uint64_t hexmap_bounds_after_steps(const state_bounds *bounds, uint64_t cost, uint64_t steps);

static inline uint64_t bounds_total(const state_bounds *bounds, rest_of_move rest, int facing,
                                    uint64_t cost)
{
    uint64_t total = cost + rest.cost;
    if (bounds->counts_rotations)
        total += bounds->rotations->counts[rest.headings][facing] * bounds->mover->rotate_cost;
    if (!bounds->counts_steps)
        return total;
    uint64_t by_steps = hexmap_bounds_after_steps(bounds, cost, rest.steps);
    return by_steps > total ? by_steps : total;
}

#endif
