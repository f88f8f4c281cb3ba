/*
 * Landmarks give lower bounds on the cost between any two hexes.
 *
 * Each hex has a row with a value for each landmark: the cost from the landmark, or a ceiling less
 * the cost to it. Either way no step raises a value by more than the step costs, so no move does.
 * That stays true when steps become dearer, and when values are cut off at the ceiling.
 *
 * Without roads and slopes, a move and its reverse differ only in which end's terrain they pay for.
 * Then the last lane holds the terrain's cost, and each other gives the costs both ways.
 */
#ifndef CORE_MOVE_INDEX_LANDMARKS_H
#define CORE_MOVE_INDEX_LANDMARKS_H

#include "core/move/search/search.h"

enum {
    LANDMARK_BLOCK_BYTES = 16, /* one vector register */
    LANDMARK_BLOCKS_MAX = 4,   /* one cache line */
    NARROW_LANES = LANDMARK_BLOCK_BYTES / sizeof(int16_t),
    WIDE_LANES = LANDMARK_BLOCK_BYTES / sizeof(int32_t)
};

/* A part of a row. No value is negative. */
typedef union landmark_block {
    int16_t narrow[NARROW_LANES];
    int32_t wide[WIDE_LANES]; /* half as many landmarks, for maps with costly moves */
} landmark_block;

typedef struct landmarks {
    landmark_block *rows; /* by index; NULL if there are no landmarks */
    uint32_t blocks;      /* in a row */
    bool is_wide;
    bool is_reversible; /* never if wide */
} landmarks;

static inline const landmark_block *landmarks_row(const landmarks *marks, uint32_t index)
{
    return marks->rows + (size_t)index * marks->blocks;
}

/* What the bounds to a set of hexes need. */
typedef struct landmark_aim {
    landmark_block least[LANDMARK_BLOCKS_MAX];
    landmark_block greatest_back[LANDMARK_BLOCKS_MAX]; /* of each value less the terrain's cost */
} landmark_aim;

static inline int16_t narrow_max(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

static inline int32_t greatest_lane(const int16_t lanes[NARROW_LANES])
{
    int16_t greatest = 0;
    for (int lane = 0; lane < NARROW_LANES; lane++)
        greatest = narrow_max(lanes[lane], greatest);
    return greatest;
}

static inline int16_t terrain_lane(const landmark_block *row, uint32_t blocks)
{
    return row[blocks - 1].narrow[NARROW_LANES - 1];
}

/* These four are written lane by lane so that compilers make vector instructions of them. */
static ALWAYS_INLINE int32_t narrow_rise(const landmark_block *from, const landmark_block *to,
                                         uint32_t blocks)
{
    int16_t most[NARROW_LANES] = {0};
#pragma GCC unroll 4
    for (uint32_t block = 0; block < blocks; block++)
        for (int lane = 0; lane < NARROW_LANES; lane++)
            most[lane] = narrow_max((int16_t)(to[block].narrow[lane] - from[block].narrow[lane]),
                                    most[lane]);
    return greatest_lane(most);
}

static ALWAYS_INLINE int32_t rise_or_fall(const landmark_block *from, const landmark_aim *to,
                                          uint32_t blocks)
{
    int16_t terrain = terrain_lane(from, blocks);
    int16_t most[NARROW_LANES] = {0};
#pragma GCC unroll 4
    for (uint32_t block = 0; block < blocks; block++) {
        for (int lane = 0; lane < NARROW_LANES; lane++) {
            int16_t value = from[block].narrow[lane];
            int16_t rise = (int16_t)(to->least[block].narrow[lane] - value);
            int16_t fall = (int16_t)(value - terrain - to->greatest_back[block].narrow[lane]);
            most[lane] = narrow_max(narrow_max(rise, fall), most[lane]);
        }
    }
    return greatest_lane(most);
}

static ALWAYS_INLINE int32_t rise_or_fall_between(const landmark_block *from,
                                                  const landmark_block *to, uint32_t blocks)
{
    int16_t terrain_rise = (int16_t)(terrain_lane(to, blocks) - terrain_lane(from, blocks));
    int16_t most[NARROW_LANES] = {0};
#pragma GCC unroll 4
    for (uint32_t block = 0; block < blocks; block++) {
        for (int lane = 0; lane < NARROW_LANES; lane++) {
            int16_t rise = (int16_t)(to[block].narrow[lane] - from[block].narrow[lane]);
            most[lane] = narrow_max(narrow_max(rise, (int16_t)(terrain_rise - rise)), most[lane]);
        }
    }
    return greatest_lane(most);
}

static inline int32_t wide_rise(const landmark_block *from, const landmark_block *to,
                                uint32_t blocks)
{
    int32_t most[WIDE_LANES] = {0};
    for (uint32_t block = 0; block < blocks; block++) {
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            int32_t rise = to[block].wide[lane] - from[block].wide[lane];
            most[lane] = rise > most[lane] ? rise : most[lane];
        }
    }
    int32_t greatest = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        greatest = most[lane] > greatest ? most[lane] : greatest;
    return greatest;
}

/* No move from a hex with the one row to a hex with the other costs less. */
static ALWAYS_INLINE uint64_t landmarks_bound(const landmarks *marks, const landmark_block *from,
                                              const landmark_block *to)
{
    return (uint64_t)(marks->is_wide ? wide_rise(from, to, marks->blocks)
                                     : narrow_rise(from, to, marks->blocks));
}

/* No move from a hex that can be stood on to any of the aim's costs less. */
static ALWAYS_INLINE uint64_t landmarks_bound_to(const landmarks *marks, uint32_t index,
                                                 const landmark_aim *to)
{
    const landmark_block *row = landmarks_row(marks, index);
    return marks->is_reversible ? (uint64_t)rise_or_fall(row, to, marks->blocks)
                                : landmarks_bound(marks, row, to->least);
}

/* A tighter bound, for two hexes that can be stood on. */
static ALWAYS_INLINE uint64_t landmarks_bound_between(const landmarks *marks,
                                                      const landmark_block *from,
                                                      const landmark_block *to)
{
    return marks->is_reversible ? (uint64_t)rise_or_fall_between(from, to, marks->blocks)
                                : landmarks_bound(marks, from, to);
}

/* If a hex is worth a look, its neighbours come next, and their rows are seldom cached. */
static ALWAYS_INLINE void landmarks_prefetch_around(const landmarks *marks, const frame *grid,
                                                    uint32_t index)
{
    const landmark_block *row = landmarks_row(marks, index);
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        __builtin_prefetch(row + grid->steps[hextor] * (ptrdiff_t)marks->blocks);
}

/* Makes an aim's bounds hold for one more hex, or for its first. */
void hexmap_landmarks_widen(const landmarks *marks, landmark_aim *aim, uint32_t index,
                            bool is_first);

/* Chooses landmarks for one connected region, and lists them in the search's `goals`. */
void hexmap_landmarks_choose(search *work, const landmarks *marks, const uint32_t *region,
                             size_t count);

/* Fills in the rows, from the landmarks that were chosen. */
void hexmap_landmarks_measure(search *work, landmarks *marks);

#endif
