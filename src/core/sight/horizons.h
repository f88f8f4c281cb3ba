/*
 * What the branches of the visibility trie have met so far, in each wedge.
 *
 * A branch's horizon is the steepest obstacle on its way, as a slope: levels above the eye, divided
 * by range. A hex is seen if its own slope is steeper still.
 *
 * Cover is counted in layers of horizons. Layer n holds the steepest slope at which a line meets
 * more than n units of cover, or a solid obstacle. There is a layer for each amount that
 * `max_cover` allows, so the last decides what is seen. Without cover there is just one.
 *
 * Slopes are floats, yet they compare exactly: each is one correctly rounded quotient, of a rise
 * under 2^17 by a range of at most 2^6. So equal fractions are equal floats, and unequal ones stay
 * apart.
 */
#ifndef CORE_SIGHT_HORIZONS_H
#define CORE_SIGHT_HORIZONS_H

#include "core/sight/wedges.h"

typedef struct slopes {
    _Alignas(max_align_t) float of[WEDGES];
} slopes;

enum {
    ROUTES_MAX = (TRIE_PLACES_MAX + 1) * PASSAGE_COUNT
};

/* In both kinds of array, the layers of a route or a branch lie side by side. */
typedef struct horizons {
    slopes *routes;      /* what a line meets on each route through the current ring */
    slopes *branches[2]; /* that reach even and odd rings */
    int layers;
    int32_t cover_unit; /* what a layer stands for; 0 if cover is not counted */
    int32_t eye;        /* an elevation */
    bool missed_screen; /* whether a screen was left out, so that too much may be seen */
} horizons;

static inline float steeper(float a, float b)
{
    return a > b ? a : b;
}

static inline float gentler(float a, float b)
{
    return a < b ? a : b;
}

/*
 * Two stretches of a line, taken together. They pass n units of cover if either does alone, or if
 * for some i the first passes i and the second passes the rest.
 */
FOR_ANY_LANES void join_stretches(slopes *restrict joined, const slopes *first,
                                  const slopes *second, int lanes, int layers)
{
#pragma GCC unroll 3
    for (int n = 0; n < layers; n++) {
        slopes steepest;
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++)
            steepest.of[w] = steeper(first[n].of[w], second[n].of[w]);
#pragma GCC unroll 2
        for (int i = 0; i < n; i++) {
#pragma GCC unroll 3
            for (int w = 0; w < lanes; w++)
                steepest.of[w] =
                    steeper(steepest.of[w], gentler(first[i].of[w], second[n - 1 - i].of[w]));
        }
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++)
            joined[n].of[w] = steepest.of[w];
    }
}

/* Adds the barriers on these sides of one hex to the routes that cross them. */
void hexmap_horizons_add_sides(horizons *met, const wedges *ring, const hexmap_map *map,
                               int32_t place, int lane, unsigned sides);

FOR_ANY_LANES void add_barriers_of(horizons *met, const wedges *ring, const hexmap_map *map,
                                   const plane barriers, int lanes)
{
    for (int32_t place = 0; place < ring->place_count; place++) {
#pragma GCC unroll 12
        for (int w = 0; w < lanes; w++) {
            const uint8_t *sides = plane_at(&barriers, ring->places[place].index[w], 1);
            if (*sides & ring->exits[w])
                hexmap_horizons_add_sides(met, ring, map, place, w, *sides & ring->exits[w]);
        }
    }
}

/* Adds the barriers of the current ring to its routes. */
FOR_ANY_LANES void add_barriers(horizons *met, const wedges *ring, const hexmap_map *map, int lanes)
{
    const plane *barriers = sight_barrier_plane(map);
    if (barriers->directory)
        add_barriers_of(met, ring, map, *barriers, lanes);
    else
        add_barriers_of(met, ring, map, (plane){.dense = barriers->dense}, lanes);
}

#endif
