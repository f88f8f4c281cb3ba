/* Sets of a map's hexes, as sorted arrays. Where a map wraps, a list can meet a hex twice. */
#ifndef QUERY_COMMON_HEX_SET_H
#define QUERY_COMMON_HEX_SET_H

#include <hexmap.h>

/* Sorts hexes row by row of a grid system, drops repeats, and returns how many are left. */
size_t hex_set_make(hexmap_hex *hexes, size_t count, hexmap_coords grid);

/* Adds another such set to one that has room for both, and returns its new count. */
size_t hex_set_merge(hexmap_hex *set, size_t count, const hexmap_hex *other, size_t other_count,
                     hexmap_coords grid);

/* The index of a hex in such a set, or `count` if it is not there. */
size_t hex_set_find(const hexmap_hex *set, size_t count, hexmap_coords grid, hexmap_hex hex);

#endif
