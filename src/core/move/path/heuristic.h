/*
 * A lower bound on the cost from a hex to the nearest goal, by range, by landmarks, or by both.
 * No step lowers it by more than the step costs, so a search's priorities never fall.
 */
#ifndef CORE_MOVE_PATH_HEURISTIC_H
#define CORE_MOVE_PATH_HEURISTIC_H

#include "core/move/index/index.h"

enum {
    AIMS_MAX = 8, /* more `to` than this share one aim */
    CUBE_AXES = 3
};

/* The goals around one `to`. */
typedef struct aim {
    landmark_aim bounds;
    int32_t min[CUBE_AXES], max[CUBE_AXES]; /* the hexagon that holds them */
} aim;

typedef struct estimator {
    const frame *grid;
    landmarks landmarks;
    bool uses_range;
    uint64_t least_step;
    uint64_t least_via_jump; /* from anywhere to a goal, if the move takes a jump that saves */
    uint64_t least_jump;
    uint32_t aim_count;
    aim aims[AIMS_MAX];
} estimator;

/* Aims at the search's `goals`, of which there is at least one. The index may be NULL. */
void hexmap_estimator_init(estimator *guide, const search *work, const path_index *index,
                           size_t to_count);

/* Needs no list of goals. The request has a `to`, and does not start within range of one. */
void hexmap_estimator_init_by_range(estimator *guide, const search *work,
                                    const hexmap_path_request *request);

static inline uint64_t range_to(const aim *target, hexmap_hex hex)
{
    const int32_t cube[CUBE_AXES] = {hex.q, hex.r, -hex.q - hex.r};
    int32_t range = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < CUBE_AXES; axis++) {
        int32_t below = target->min[axis] - cube[axis];
        int32_t above = cube[axis] - target->max[axis];
        range = below > range ? below : range;
        range = above > range ? above : range;
    }
    return (uint64_t)range;
}

static inline uint64_t estimate_by_range(const estimator *guide, const aim *target, uint32_t index)
{
    uint64_t walking = guide->least_step * range_to(target, frame_hex(guide->grid, index));
    return walking < guide->least_via_jump ? walking : guide->least_via_jump;
}

/* A search_estimate for any estimator. */
uint64_t hexmap_estimate(const void *context, uint32_t index);

/* A lower bound on the cost of a move between two hexes. */
uint64_t hexmap_estimate_between(const estimator *guide, hexmap_hex from, hexmap_hex to);

#endif
