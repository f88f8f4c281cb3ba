/*
 * The arithmetic of wrapping. The offsets at which a map repeats are a lattice, spanned by one or
 * two periods, and finding the nearest copy of a hex is that lattice's closest vector problem.
 */
#ifndef CORE_GEOMETRY_PERIODS_H
#define CORE_GEOMETRY_PERIODS_H

#include <hexmap/wrap.h>

typedef struct periods {
    hexmap_wrap wrap;
    hexmap_coords coords;
    int count;                  /* 0 if the map does not wrap, 1 for a cylinder, or else 2 */
    hexmap_hex shorter, longer; /* a cylinder has only `shorter` */
} periods;

/* The wrap must pass hexmap_wrap_check. */
periods hexmap_periods_of(hexmap_wrap wrap, hexmap_coords coords);

/* Takes a hex round. */
hexmap_hex hexmap_periods_own(const periods *world, hexmap_hex hex);

/* Writes the shortest offsets that lead to the same hex as `offset`, and returns how many tie. */
size_t hexmap_periods_shortest(const periods *world, hexmap_hex offset,
                               hexmap_hex shortest[HEXMAP_COPIES_MAX]);

/* The radius of the largest disk round one of the map's own hexes that does not cross the seam. */
int32_t hexmap_periods_clearance(const periods *world, hexmap_hex hex);

/* In a disk of up to this radius, wherever it is, each hex is its own only nearest copy. */
static inline int32_t periods_unique_radius(const periods *world)
{
    return world->count ? (hexmap_range((hexmap_hex){0, 0}, world->shorter) - 1) / 2 : INT32_MAX;
}

#endif
