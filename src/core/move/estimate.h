/*
 * A lower bound on the cost from a hex to the nearest goal, by range, by landmarks, or by both.
 * No step lowers it by more than the step costs, so a search's priorities never fall.
 */
#ifndef CORE_MOVE_ESTIMATE_H
#define CORE_MOVE_ESTIMATE_H

#include "core/move/index.h"

enum {
    AIMS_MAX = 8, /* more `to` than this share one aim */
    CUBE_AXES = 3
};

/* The goals around one `to`. */
typedef struct aim {
    landmark_block row[LANDMARK_BLOCKS_MAX]; /* the least of their values */
    int32_t min[CUBE_AXES], max[CUBE_AXES];  /* the hexagon that holds them */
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

/* Adds to each entry's key the estimate for its hex. */
void hexmap_estimate_entries(const estimator *guide, queue_entry *entries, size_t count);

uint64_t hexmap_estimate(const estimator *guide, uint32_t index);

/* A lower bound on the cost of a move between two hexes. */
uint64_t hexmap_estimate_between(const estimator *guide, hexmap_hex from, hexmap_hex to);

#endif
