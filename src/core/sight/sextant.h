/*
 * The geometry that both kinds of shadowcasting share.
 *
 * A sextant is the sixth of a view between one hextor and the next. Its ring k is the hexes at
 * range k, whose places along the ring are numbered 0 to k. The direction of a point is its place
 * divided by its ring, so it runs from 0 to 1.
 *
 * Directions are doubles, yet they compare exactly: each is one correctly rounded quotient of
 * integers of at most 2^24. So equal fractions are equal doubles, and unequal ones stay apart.
 */
#ifndef CORE_SIGHT_SEXTANT_H
#define CORE_SIGHT_SEXTANT_H

#include <hexmap/hex.h>

/* Less than the angle between the directions of any two hex centres that are not in line. */
#define TINY_ANGLE 0x1p-24

/* Marks a function that is compiled for each number of cuts, so that none pays for more. */
#define FOR_ANY_CUTS static inline __attribute__((always_inline))

/* A straight seam through a sextant. In ring k, it comes after place (start + k * outward) / 2. */
typedef struct sextant_cut {
    int32_t start, outward;
    hexmap_hex shift; /* what to add to the hexes after it */
    uint32_t index_shift;
} sextant_cut;

typedef struct sextant {
    int hextor; /* where it starts */
    int32_t radius;
    double low, high;                  /* the directions to look between; no centre is on either */
    hexmap_hex viewer, outward, along; /* the steps are to the next ring, and to the next place */
    uint32_t viewer_index, outward_step, along_step; /* the same in the map's frame */
    const sextant_cut *cuts;                         /* only the methods for flat ground take any */
    int cut_count;
} sextant;

static inline hexmap_hex sextant_hex(const sextant *part, int32_t ring, int32_t place)
{
    return (hexmap_hex){part->viewer.q + ring * part->outward.q + place * part->along.q,
                        part->viewer.r + ring * part->outward.r + place * part->along.r};
}

static inline uint32_t sextant_index(const sextant *part, int32_t ring, int32_t place)
{
    return part->viewer_index + (uint32_t)ring * part->outward_step +
           (uint32_t)place * part->along_step;
}

/* Places of a ring up to `last` that no seam divides, and what takes them round. */
typedef struct sextant_run {
    int32_t last;
    hexmap_hex shift;
    uint32_t index_shift;
} sextant_run;

/* The run that starts at `first`, and ends at `last` or else at a seam. */
FOR_ANY_CUTS sextant_run sextant_run_from(const sextant *part, int cut_count, int32_t ring,
                                          int32_t first, int32_t last)
{
    sextant_run run = {.last = last};
#pragma GCC unroll 2
    for (int i = 0; i < cut_count; i++) {
        const sextant_cut *cut = &part->cuts[i];
        int32_t border = (cut->start + ring * cut->outward) >> 1;
        if (first > border) {
            run.shift = hexmap_add(run.shift, cut->shift);
            run.index_shift += cut->index_shift;
        } else if (border < run.last) {
            run.last = border;
        }
    }
    return run;
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

/* The direction of a corner, given in thirds of a ring and of a place from a hex's centre. */
static inline double corner(int32_t ring, int32_t place, int32_t outward, int32_t along)
{
    return (double)(3 * place + along) / (3 * ring + outward);
}

/*
 * Seen from the viewer, the hexes at `place` and `place` + 1 overlap. These two give the ends of
 * the overlap, which are the corners of the edge that the hexes share.
 */
static inline double overlap_low(int32_t ring, int32_t place)
{
    return lesser(corner(ring, place, 1, 2), corner(ring, place, -1, 1));
}

static inline double overlap_high(int32_t ring, int32_t place)
{
    return greater(corner(ring, place, 1, 2), corner(ring, place, -1, 1));
}

/*
 * A ray passes a ring at the place `direction` * ring, and crosses each hex whose place is less
 * than this far from there.
 */
static inline double half_width(double direction)
{
    return (1 + greater(direction, 1 - direction)) * (1.0 / 3);
}

#endif
