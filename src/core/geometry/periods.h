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

/* Twice the dot product on a regular grid. */
static inline int64_t offset_dot(hexmap_hex a, hexmap_hex b)
{
    return (int64_t)a.q * (2 * b.q + b.r) + (int64_t)a.r * (2 * b.r + b.q);
}

static inline int64_t offset_cross(hexmap_hex a, hexmap_hex b)
{
    return (int64_t)a.q * b.r - (int64_t)a.r * b.q;
}

static inline hexmap_hex period_or_opposite(hexmap_hex period, bool is_forward)
{
    return is_forward ? period : (hexmap_hex){-period.q, -period.r};
}

/* The range of an offset, or of that offset less a period if that is shorter. */
static inline int32_t range_with_or_without(hexmap_hex offset, hexmap_hex period)
{
    int32_t direct = hexmap_range((hexmap_hex){0, 0}, offset);
    int32_t round = hexmap_range(period, offset);
    return direct < round ? direct : round;
}

/*
 * The range between two of a wrapped map's own hexes, with no division, for searches. The shortest
 * way between them takes off each period at most once, in the direction in which they differ.
 */
static inline int32_t periods_own_range(const periods *world, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex offset = hexmap_subtract(to, from);
    hexmap_hex first = world->shorter;
    hexmap_hex second = world->longer;
    if (world->count == 1)
        return range_with_or_without(offset,
                                     period_or_opposite(first, offset_dot(offset, first) > 0));
    bool turns_left = offset_cross(first, second) > 0;
    first = period_or_opposite(first, (offset_cross(offset, world->longer) > 0) == turns_left);
    second = period_or_opposite(second, (offset_cross(world->shorter, offset) > 0) == turns_left);
    int32_t direct = range_with_or_without(offset, first);
    int32_t round = range_with_or_without(hexmap_subtract(offset, second), first);
    return direct < round ? direct : round;
}

#endif
