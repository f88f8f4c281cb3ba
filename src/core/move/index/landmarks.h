/*
 * The ALT heuristic (A*, landmarks and the triangle inequality; Goldberg and Harrelson, 2005). The
 * exact costs between every hex and a few landmarks give a lower bound on the cost between any two
 * hexes.
 *
 * Each hex has a row of values, with one vector lane for each landmark. A value is the cost from
 * the landmark, or else a ceiling minus the cost to it. Either way, no step raises a value by more
 * than the step costs. So the greatest rise from one hex's row to another's is a lower bound on a
 * move between them. That stays true when steps become costlier, and when values are capped at the
 * ceiling.
 *
 * Without roads, slopes and transitions, a move and its reverse differ only in which end's terrain
 * they pay for. Such a table is "reversible": its last lane holds the hex's terrain cost, and every
 * other lane gives a bound in both directions.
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

static inline bool rules_are_reversible(const move_rules *rules)
{
    return !rules->roads && !rules->adjusts_walks;
}

static inline const landmark_block *landmarks_row(const landmarks *table, uint32_t index)
{
    return table->rows + (size_t)index * table->blocks;
}

/* The extremes of the rows of a set of goals, which give a lower bound to the nearest of them. */
typedef struct landmark_bounds {
    landmark_block least[LANDMARK_BLOCKS_MAX];
    landmark_block greatest_back[LANDMARK_BLOCKS_MAX]; /* of each value minus the terrain's cost */
} landmark_bounds;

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
static ALWAYS_INLINE int32_t narrow_bound(const landmark_block *from, const landmark_block *to,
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

static ALWAYS_INLINE int32_t reversible_bound_to(const landmark_block *from,
                                                 const landmark_bounds *to, uint32_t blocks)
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

static ALWAYS_INLINE int32_t reversible_bound_between(const landmark_block *from,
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

static inline int32_t wide_bound(const landmark_block *from, const landmark_block *to,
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

/* A lower bound on the cost of a move between the hexes that have these rows. */
static ALWAYS_INLINE uint64_t landmarks_bound(const landmarks *table, const landmark_block *from,
                                              const landmark_block *to)
{
    return (uint64_t)(table->is_wide ? wide_bound(from, to, table->blocks)
                                     : narrow_bound(from, to, table->blocks));
}

/* A lower bound on the cost from a hex that can be stood on to the nearest of a set of goals. */
static ALWAYS_INLINE uint64_t landmarks_bound_to(const landmarks *table, uint32_t index,
                                                 const landmark_bounds *to)
{
    const landmark_block *row = landmarks_row(table, index);
    return table->is_reversible ? (uint64_t)reversible_bound_to(row, to, table->blocks)
                                : landmarks_bound(table, row, to->least);
}

/* A tighter bound, for two hexes that can be stood on. */
static ALWAYS_INLINE uint64_t landmarks_bound_between(const landmarks *table,
                                                      const landmark_block *from,
                                                      const landmark_block *to)
{
    return table->is_reversible ? (uint64_t)reversible_bound_between(from, to, table->blocks)
                                : landmarks_bound(table, from, to);
}

/* The rows of a queued hex's neighbours will soon be needed, and are seldom in the cache. */
static ALWAYS_INLINE void landmarks_prefetch_around(const landmarks *table, const frame *grid,
                                                    uint32_t index)
{
    const landmark_block *row = landmarks_row(table, index);
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        __builtin_prefetch(row + grid->steps[hextor] * (ptrdiff_t)table->blocks);
}

/* Extends the bounds to one more goal. The first goal initialises them. */
void hexmap_landmarks_widen(const landmarks *table, landmark_bounds *bounds, uint32_t index,
                            bool is_first);

/* Regions are not connected, so each has landmarks of its own, and all share the same lanes. */
typedef struct landmark {
    uint32_t index;
    uint32_t sector; /* which decides its lane. On a rim, it is its direction from the middle */
} landmark;

typedef LIST_OF(landmark) landmark_list;

/* Appends the landmarks of one connected region to `chosen`. */
void hexmap_landmarks_choose(search *work, const landmarks *table, const uint32_t *region,
                             size_t count, landmark_list *chosen);

/* Fills in the table's rows. */
void hexmap_landmarks_measure(search *work, landmarks *table, const landmark_list *chosen);

/* Makes a hex's row say that no landmark is connected to it. */
void hexmap_landmarks_forget(landmarks *table, uint32_t index);

/* Keeps a reversible table's terrain lane no higher than a new step into the hex. */
void hexmap_landmarks_note_entry(landmarks *table, uint32_t index, step_cost cost);

/* Makes the row of `other` allow for one of a hex's steps. Returns whether it changed. */
bool hexmap_landmarks_relax(landmarks *table, uint32_t index, uint32_t other, step_cost cost,
                            direction way);

#endif
