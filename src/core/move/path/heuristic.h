/*
 * The A* heuristic: a lower bound on the cost from a hex to the nearest goal. It is the range times
 * the cheapest step, or the ALT bound from an index's landmarks, or the greater of the two. It is
 * consistent: no step lowers it by more than the step costs, so a search's priorities never fall.
 */
#ifndef CORE_MOVE_PATH_HEURISTIC_H
#define CORE_MOVE_PATH_HEURISTIC_H

#include "core/move/index/index.h"

enum {
    GOAL_GROUPS_MAX = 8, /* with more `to` than this, all goals are in one group */
    CUBE_AXES = 3
};

/* The goals around one `to`. */
typedef struct goal_group {
    landmark_bounds bounds;
    int32_t min[CUBE_AXES], max[CUBE_AXES]; /* their bounding hexagon, in cube coordinates */

    /* On a map that wraps this disk bounds them, since a hexagon has no simple nearest copy. */
    hexmap_hex center;
    int32_t radius;
} goal_group;

typedef struct path_heuristic {
    const frame *grid;
    const periods *world; /* NULL unless the map wraps */
    landmarks landmarks;
    bool uses_range;
    uint64_t least_step; /* no step to a neighbour costs less */

    /*
     * A jump is a road's step between hexes that are not neighbours. These are UINT64_MAX unless
     * some jump is cheaper than walking.
     */
    uint64_t least_via_jump; /* no move to a goal that takes such a jump costs less */
    uint64_t least_jump;
    uint32_t group_count;
    goal_group groups[GOAL_GROUPS_MAX];
} path_heuristic;

/* For the search's `goals`, of which there must be at least one. The index may be NULL. */
void hexmap_heuristic_init(path_heuristic *heuristic, const search *work, const path_index *index);

/* The same for all hexes within a range of the `to`, of which there must be at least one. */
void hexmap_heuristic_init_by_range(path_heuristic *heuristic, const search *work, int32_t range);

static ALWAYS_INLINE uint64_t range_to_hexagon(const goal_group *group, hexmap_hex hex)
{
    const int32_t cube[CUBE_AXES] = {hex.q, hex.r, -hex.q - hex.r};
    int32_t range = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < CUBE_AXES; axis++) {
        int32_t below = group->min[axis] - cube[axis];
        int32_t above = cube[axis] - group->max[axis];
        range = below > range ? below : range;
        range = above > range ? above : range;
    }
    return (uint64_t)range;
}

/* A lower bound on the range from one of the map's own hexes to a group's goals. */
static ALWAYS_INLINE uint64_t range_to(const path_heuristic *heuristic, const goal_group *group,
                                       hexmap_hex hex, bool wraps)
{
    if (!wraps)
        return range_to_hexagon(group, hex);
    int32_t range = periods_own_range(heuristic->world, hex, group->center) - group->radius;
    return range > 0 ? (uint64_t)range : 0;
}

static ALWAYS_INLINE uint64_t heuristic_by_range(const path_heuristic *heuristic,
                                                 const goal_group *group, uint32_t index,
                                                 bool wraps)
{
    uint64_t walking = heuristic->least_step *
                       range_to(heuristic, group, frame_hex(heuristic->grid, index), wraps);
    return walking < heuristic->least_via_jump ? walking : heuristic->least_via_jump;
}

/* A heuristic_function whose context is any path_heuristic. */
uint64_t hexmap_heuristic_at(const void *context, uint32_t index);

/* These tell the usual cases, which have heuristic_functions that a search's loop can inline. */
static inline bool heuristic_is_by_range(const path_heuristic *heuristic)
{
    return heuristic->group_count == 1 && !heuristic->landmarks.rows;
}

static inline bool heuristic_is_by_landmarks(const path_heuristic *heuristic)
{
    return heuristic->group_count == 1 && !heuristic->uses_range &&
           heuristic->landmarks.blocks == LANDMARK_BLOCKS_MAX;
}

static ALWAYS_INLINE uint64_t one_group_by_range(const void *context, uint32_t index)
{
    const path_heuristic *heuristic = context;
    return heuristic_by_range(heuristic, heuristic->groups, index, false);
}

static ALWAYS_INLINE uint64_t one_group_by_wrapped_range(const void *context, uint32_t index)
{
    const path_heuristic *heuristic = context;
    return heuristic_by_range(heuristic, heuristic->groups, index, true);
}

static ALWAYS_INLINE uint64_t one_group_by_landmarks(const void *context, uint32_t index)
{
    const path_heuristic *heuristic = context;
    landmarks full = heuristic->landmarks;
    full.blocks = LANDMARK_BLOCKS_MAX;
    landmarks_prefetch_around(&full, heuristic->grid, index);
    return landmarks_bound_to(&full, index, &heuristic->groups->bounds);
}

/* A lower bound on the cost of a move between two of the map's own hexes. */
uint64_t hexmap_heuristic_between(const path_heuristic *heuristic, hexmap_hex from, hexmap_hex to);

#endif
