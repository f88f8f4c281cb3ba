/* Disks, rings, cones and lines of hexes. */
#ifndef HEXMAP_AREA_H
#define HEXMAP_AREA_H

#include <hexmap/hex.h>

HEXMAP_BEGIN_DECLS

/*
 * The hexes that are from `min_radius` to `radius` steps from `center`, and at most arc / 2 degrees
 * to either side of `facing`. Start from hexmap_area_disk.
 */
typedef struct hexmap_area {
    hexmap_hex center;
    int32_t radius;                  /* 0 to 4 * HEXMAP_COORD_MAX */
    int32_t min_radius;              /* 0 to radius */
    int facing;                      /* a hextor */
    int arc;                         /* degrees: a multiple of 60, from 60 to 360 */
    HEXMAP_ALIGNED bool half_facing; /* adds a half to `facing`, to point at a corner */
    HEXMAP_ALIGNED bool spiral;      /* whether even a whole disk is listed ring by ring */
    HEXMAP_ALIGNED uint64_t reserved[2];
} hexmap_area;

/* The whole disk. Narrow it to a ring or a cone by setting the other fields. */
HEXMAP_API hexmap_area hexmap_area_disk(hexmap_hex center, int32_t radius);

/* Whether the fields are in range and `reserved` is zero. An area that is not valid is empty. */
HEXMAP_API bool hexmap_area_is_valid(const hexmap_area *area);

HEXMAP_API bool hexmap_area_contains(const hexmap_area *area, hexmap_hex hex);

/* How many hexes the area has, without visiting them; 0 if it is not valid. */
HEXMAP_API uint64_t hexmap_area_size(const hexmap_area *area);

/*
 * Writes hexmap_area_size hexes. A whole disk goes row by row, unless `spiral` is set. Anything
 * else goes in a spiral: ring by ring from the centre, and counter-clockwise in each ring.
 */
HEXMAP_API void hexmap_area_fill(const hexmap_area *area, hexmap_hex *hexes);

/* How many hexes come before this one in the area's spiral; UINT64_MAX if it is not in the area. */
HEXMAP_API uint64_t hexmap_area_spiral_index(const hexmap_area *area, hexmap_hex hex);

/* How many hexes a line has, both ends included: the range plus one. */
HEXMAP_API size_t hexmap_line_size(hexmap_hex from, hexmap_hex to);

/*
 * Writes a chain of hexmap_line_size hexes: those nearest to evenly spaced points between the two
 * centres. Swapping the ends gives the same hexes, and moving both ends alike keeps the shape.
 */
HEXMAP_API void hexmap_line_fill(hexmap_hex from, hexmap_hex to, hexmap_hex *hexes);

HEXMAP_END_DECLS

#endif
