/*
 * Field of view on level ground at a short radius, by precomputed shadow masks. A word has a bit
 * for each side of each line in a sextant, and a hex that blocks clears the bits of all that cross
 * it. No branch depends on the map, so among dense obstacles this is far faster than recursion.
 */
#ifndef CORE_SIGHT_SHADOW_MASKS_H
#define CORE_SIGHT_SHADOW_MASKS_H

#include "core/map/map.h"
#include "core/sight/sextant.h"

enum {
    MASKS_RADIUS_MAX = 10 /* a sextant then has hexes in 32 directions */
};

/* Bits 2d and 2d + 1 are the two sides of the line in direction d, counted counter-clockwise. */
typedef struct hex_masks {
    uint64_t shadow; /* the sides that cross the hex */
    uint64_t center; /* the first bit of its own line; none if the next sextant lists it */
} hex_masks;

/* By ring and place. They depend on no map. */
typedef struct shadow_masks {
    hex_masks of[MASKS_RADIUS_MAX + 1][MASKS_RADIUS_MAX + 1];
} shadow_masks;

/* The caller frees them. NULL when out of memory. */
shadow_masks *hexmap_masks_new(void);

/*
 * Lists what is seen from this ring out, and returns the list's end. Obstacles higher than
 * `clear_height` block every line, and others none. The void must block.
 */
hexmap_hex *hexmap_masks_cast(const shadow_masks *masks, const hexmap_map *map, const sextant *part,
                              int32_t ring, int32_t clear_height, bool strict, hexmap_hex *seen);

#endif
