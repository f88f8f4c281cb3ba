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
    int count;                         /* 0 if the map does not wrap, 1 for a cylinder, or else 2 */
    hexmap_hex shorter, longer;        /* a cylinder has only `shorter` */
    int64_t half_shorter, half_longer; /* half of each one's offset_dot with itself */
    bool is_slanted;                   /* there are two, and they are not at right angles */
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

/* Takes a period off an offset, or adds one, if the offset goes more than half way round. */
static inline hexmap_hex within_half_period(hexmap_hex offset, hexmap_hex period, int64_t half_way)
{
    int64_t along = offset_dot(offset, period);
    if (along > half_way)
        return hexmap_subtract(offset, period);
    return along < -half_way ? hexmap_add(offset, period) : offset;
}

/* The part of periods_own_range for periods that are not at right angles. */
int32_t hexmap_periods_slanted_range(const periods *world, hexmap_hex offset) __attribute__((pure));

/*
 * The range between two of a wrapped map's own hexes, with no division, for searches. The shortest
 * way between them takes off each period at most once. Periods at right angles lie along the
 * grid's axes of symmetry, so each can be settled alone.
 */
static inline __attribute__((always_inline)) int32_t
periods_own_range(const periods *world, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex offset = hexmap_subtract(to, from);
    if (world->is_slanted)
        return hexmap_periods_slanted_range(world, offset);
    offset = within_half_period(offset, world->shorter, world->half_shorter);
    if (world->count == 2)
        offset = within_half_period(offset, world->longer, world->half_longer);
    return hexmap_range((hexmap_hex){0, 0}, offset);
}

#endif
