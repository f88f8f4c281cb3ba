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

#include <string.h>

/*
 * The vector types of GCC and clang, since clang would leave the WebAssembly's loops scalar. They
 * ask for no more alignment than malloc gives.
 */
typedef float slope_vector
    __attribute__((vector_size(VECTOR_LANES * sizeof(float)), aligned(_Alignof(max_align_t))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(slope_vector))));

typedef struct slopes {
    union {
        float of[WEDGES];
        slope_vector vectors[WEDGES / VECTOR_LANES];
    };
} slopes;

enum {
    ROUTES_MAX = (TRIE_PLACES_MAX + 1) * PASSAGE_COUNT,
    FEW_LAYERS = 3 /* so few that it is quicker to join them all than to test which matter */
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

/* For a minimum or maximum to become one instruction, clang needs masks and GCC a loop. */
FOR_ANY_LANES slope_vector choose_if_less(slope_vector a, slope_vector b, slope_vector if_less,
                                          slope_vector otherwise)
{
#ifdef __clang__
    lane_mask is_less = a < b;
    return (slope_vector)((is_less & (lane_mask)if_less) | (~is_less & (lane_mask)otherwise));
#else
    slope_vector chosen;
    for (int w = 0; w < VECTOR_LANES; w++) {
        float first = if_less[w], second = otherwise[w];
        chosen[w] = a[w] < b[w] ? first : second;
    }
    return chosen;
#endif
}

FOR_ANY_LANES slope_vector steeper_lanes(slope_vector a, slope_vector b)
{
    return choose_if_less(b, a, a, b);
}

FOR_ANY_LANES slope_vector gentler_lanes(slope_vector a, slope_vector b)
{
    return choose_if_less(a, b, a, b);
}

FOR_ANY_LANES bool slopes_equal(const slopes *a, const slopes *b, int lanes)
{
    lane_mask differs = {0};
#pragma GCC unroll 3
    for (int v = 0; v < lanes / VECTOR_LANES; v++)
        differs |= a->vectors[v] != b->vectors[v];
    uint64_t halves[2];
    memcpy(halves, &differs, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

/*
 * Two stretches of a line, taken together. They pass n units of cover if either does alone, or if
 * for some i the second passes i and the first passes the rest.
 *
 * The second is short and has little cover, so all but its first few layers equal its last. Those
 * can add nothing to what it passes alone, and are skipped.
 */
FOR_ANY_LANES void join_stretches(slopes *restrict joined, const slopes *first,
                                  const slopes *second, int lanes, int layers)
{
    const int vectors = lanes / VECTOR_LANES;
#pragma GCC unroll 3
    for (int n = 0; n < layers; n++) {
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++)
            joined[n].vectors[v] = steeper_lanes(first[n].vectors[v], second[n].vectors[v]);
    }
#pragma GCC unroll 2
    for (int i = 0; i < layers - 1; i++) {
        if (layers > FEW_LAYERS && slopes_equal(&second[i], &second[layers - 1], lanes))
            return;
#pragma GCC unroll 2
        for (int n = i + 1; n < layers; n++) {
#pragma GCC unroll 3
            for (int v = 0; v < vectors; v++) {
                slope_vector both =
                    gentler_lanes(first[n - 1 - i].vectors[v], second[i].vectors[v]);
                joined[n].vectors[v] = steeper_lanes(joined[n].vectors[v], both);
            }
        }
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
