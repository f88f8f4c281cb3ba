/*
 * Shortest paths from sixteen origins at once, each in its own lane of a vector, by the fast
 * sweeping method: the Bellman-Ford algorithm, with the hexes taken in straight lines. One sweep
 * carries costs along any path that keeps to three neighbouring directions, so on open ground a few
 * rounds of six sweeps are enough. Tiles in which nothing can change are skipped.
 */
#ifndef CORE_MOVE_TABLE_LANE_GRID_H
#define CORE_MOVE_TABLE_LANE_GRID_H

#include "core/move/search/search.h"

enum {
    LANES = 16,
    LANE_COST_MAX = INT16_MAX, /* stands for that cost or more, and for no way at all */
    TILE_SIDE = 16
};

/*
 * A lane holds its cost plus INT16_MIN. So adding a step never overflows, and the signed minimum
 * serves, which is the only one that every processor has.
 */
typedef int16_t lane_costs __attribute__((vector_size(LANES * sizeof(int16_t))));

/* What it costs to extend a path to a hex from its neighbour at each hextor. */
typedef struct lane_steps {
    int16_t from[HEXMAP_HEXTORS];
} lane_steps;

/* A step that crosses the seam, or a road's between hexes that are not neighbours. */
typedef struct far_step {
    hexmap_hex from, to;
    int16_t cost;
} far_step;

/* A parallelogram of whole tiles round the map, in axial coordinates. It has a rim of each. */
typedef struct lane_grid {
    search *work;
    hexmap_hex first; /* of the first tile */
    int32_t tiles_wide, tiles_high;
    int32_t width; /* in hexes, with the rim */
    size_t size;
    lane_costs *costs;
    lane_steps *steps;
    uint8_t *pending; /* by tile: a bit for each hextor from which a cost might still fall */
    uint64_t greatest_step;
} lane_grid;

/* Sets the grid's shape, and returns the bytes that it needs. */
uint64_t hexmap_lane_grid_measure(lane_grid *grid, search *work);

/* Gives a measured grid its memory, with every step closed. False if the search has failed. */
bool hexmap_lane_grid_open(lane_grid *grid);

static inline size_t lane_grid_place(const lane_grid *grid, hexmap_hex hex)
{
    return (size_t)(hex.r - grid->first.r + 1) * (size_t)grid->width +
           (size_t)(hex.q - grid->first.q + 1);
}

/* Notes that there is a step of this cost, and returns what a lane can hold of it. */
static inline int16_t lane_grid_admit_step(lane_grid *grid, step_cost cost)
{
    grid->greatest_step = cost > grid->greatest_step ? cost : grid->greatest_step;
    return (int16_t)(cost < LANE_COST_MAX ? cost : LANE_COST_MAX);
}

static inline int lane_cost(const lane_costs *costs, size_t lane)
{
    return (*costs)[lane] - INT16_MIN;
}

/* One addition and one minimum. GCC finds that in the loop, which clang runs a lane at a time. */
static ALWAYS_INLINE void lanes_relax(lane_costs *costs, const lane_costs *from, int16_t step)
{
    lane_costs known = *costs;
    lane_costs offered = *from + step;
#if __has_builtin(__builtin_elementwise_min)
    *costs = __builtin_elementwise_min(offered, known);
#else
    lane_costs least;
    for (int lane = 0; lane < LANES; lane++)
        least[lane] = (int16_t)(offered[lane] < known[lane] ? offered[lane] : known[lane]);
    *costs = least;
#endif
}

/* Forgets every cost, and keeps the steps. */
void hexmap_lane_grid_restart(lane_grid *grid);

/* Lowers one lane's cost at a hex to `cost`, unless it is lower already. */
void hexmap_lane_grid_offer(lane_grid *grid, hexmap_hex hex, size_t lane, int cost);

/* Sweeps until every cost is the least. False if that takes more than `most_hexes`, or it fails. */
bool hexmap_lane_grid_settle(lane_grid *grid, uint64_t most_hexes);

/* Whether some hex might have LANE_COST_MAX in a lane although there is a way to it. */
bool hexmap_lane_grid_may_have_overflowed(const lane_grid *grid);

#endif
