/* Disks, rings, cones and lines of hexes. */
#ifndef HEXMAP_AREA_H
#define HEXMAP_AREA_H

#include <hexmap/hex.h>

HEXMAP_BEGIN_DECLS

/* The hexes from `min_radius` to `radius` steps from `center`, at most arc / 2 from the facing. */
typedef struct hexmap_area {
    hexmap_hex center;
    int32_t radius;     /* 0 to 4 * HEXMAP_COORD_MAX */
    int32_t min_radius; /* 0 to radius */
    int facing;         /* a hextor */
    int arc;            /* degrees: a multiple of 60, from 60 to 360 */
} hexmap_area;

/* The whole disk. Narrow it to a ring or a cone by setting the other fields. */
HEXMAP_API hexmap_area hexmap_area_disk(hexmap_hex center, int32_t radius);

HEXMAP_API bool hexmap_area_is_valid(const hexmap_area *area);

HEXMAP_API bool hexmap_area_contains(const hexmap_area *area, hexmap_hex hex);

/* How many hexes the area has, without visiting them; 0 if it is not valid. */
HEXMAP_API uint64_t hexmap_area_size(const hexmap_area *area);

/* Writes hexmap_area_size hexes: a whole disk row by row, anything else ring by ring. */
HEXMAP_API void hexmap_area_fill(const hexmap_area *area, hexmap_hex *hexes);

/* The range plus one. */
HEXMAP_API size_t hexmap_line_size(hexmap_hex from, hexmap_hex to);

/*
 * Writes hexmap_line_size neighbouring hexes, nearest to evenly spaced points on the segment.
 * The line is the same read backwards, and the same wherever on the grid it starts.
 */
HEXMAP_API void hexmap_line_fill(hexmap_hex from, hexmap_hex to, hexmap_hex *hexes);

HEXMAP_END_DECLS

#endif
