/*
 * What searches and sight use on a map that wraps.
 *
 * - Such a map has a `frame.seam`, and any other has NULL there. Test that once for each query.
 * - The frame spans the whole of each period. Only the map's own hexes are stored: the rim, and the
 *   corners of a wrapped hexagon's box, stay empty.
 * - frame_neighbor and map_find_hex do not wrap. frame_wrapped_neighbor and map_find_wrapped do. A
 *   loop over six neighbours can instead take seam_kind_at's `steps` and `hex_steps` in place of
 *   the frame's, with no branch. A hex is on the seam if its `kind_at` is not SEAM_NONE.
 * - A barrier on the seam is stored once and marked on both sides, so map_barrier_at and
 *   map_walls_at need nothing more. A road's step across the seam is a link with a hextor. Roads
 *   and their jumps name the map's own hexes.
 * - core/geometry/periods.h works on `map->periods`. A disk within hexmap_periods_clearance can be
 *   read as if the map did not wrap. One within periods_unique_radius meets no hex twice. In a
 *   larger one, an offset counts only if hexmap_periods_shortest gives it back.
 */
#ifndef CORE_MAP_WRAP_H
#define CORE_MAP_WRAP_H

#include "core/map/map.h"

static inline hexmap_hex map_own_hex(const hexmap_map *map, hexmap_hex hex)
{
    /* Only a hexagon's box holds copies. */
    if (!map->frame.seam || (map->periods.wrap.radius == 0 && frame_contains(&map->frame, hex)))
        return hex;
    return hexmap_periods_own(&map->periods, hex);
}

/* Finds a hex by any of its copies. False if it is not on the map. */
static inline bool map_find_wrapped(const hexmap_map *map, hexmap_hex hex, uint32_t *index)
{
    return map_find_hex(map, hex, index) ||
           (map->frame.seam && map_find_hex(map, hexmap_periods_own(&map->periods, hex), index));
}

/* The range between two of the map's own hexes. */
static inline int32_t map_own_range(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    return map->frame.seam ? periods_own_range(&map->periods, from, to) : hexmap_range(from, to);
}

/*
 * The copy of `to` that is nearest to `from`; the first by r and then q, if several are. Unlike
 * hexmap_wrap_nearest it always moves with the two hexes, but need not reverse with them.
 */
hexmap_hex hexmap_map_first_copy(const hexmap_map *map, hexmap_hex from, hexmap_hex to);

static inline hexmap_hex map_first_copy(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    return map->frame.seam ? hexmap_map_first_copy(map, from, to) : to;
}

/* Whether no other copy of `to` is nearer to `from`. */
static inline bool map_is_nearest_copy(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex copies[HEXMAP_COPIES_MAX];
    size_t count = hexmap_wrap_copies(map, from, to, copies);
    for (size_t i = 0; i < count; i++)
        if (hexmap_equal(copies[i], to))
            return true;
    return false;
}

#endif
