/*
 * A window is the part of a map that wraps which lies round one viewer, copied out as a map that
 * does not wrap. So the methods for uneven ground need know nothing of the seam.
 */
#ifndef CORE_SIGHT_WINDOW_H
#define CORE_SIGHT_WINDOW_H

#include "core/sight/context.h"

/* It borrows from the map and the scratch, and only sight can read it. */
typedef struct window {
    hexmap_map map;
    const uint64_t *opaque; /* as in sight_context */
} window;

/*
 * Copies a disk round one of the map's own hexes. Gives HEXMAP_TOO_LARGE if that would take
 * WALL_PLANE_SIZE_LIMIT indices.
 */
hexmap_status hexmap_window_open(window *opened, const sight_context *context,
                                 const hexmap_area *disk);

/*
 * Turns hexes seen in that window into the map's own, and drops all but the nearest copies. Returns
 * how many are left. Copies that tie are all kept.
 */
size_t hexmap_window_take_round(const hexmap_map *map, const hexmap_area *disk, hexmap_hex *hexes,
                                size_t count);

#endif
