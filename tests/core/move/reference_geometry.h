/* All that the slow references know of where hexes lie: neighbours, ranges and offsets. */
#ifndef TESTS_CORE_MOVE_REFERENCE_GEOMETRY_H
#define TESTS_CORE_MOVE_REFERENCE_GEOMETRY_H

#include "core/move/reference.h"

static inline hexmap_hex reference_shift(const reference *slow, hexmap_hex hex, hexmap_hex offset)
{
    return hexmap_wrap_hex(slow->map, hexmap_add(hex, offset));
}

static inline int32_t reference_range(const reference *slow, hexmap_hex a, hexmap_hex b)
{
    return hexmap_wrap_range(slow->map, a, b);
}

static inline hexmap_hex reference_neighbor(const reference *slow, hexmap_hex hex, int hextor)
{
    return reference_shift(slow, hex, hexmap_neighbor((hexmap_hex){0, 0}, hextor));
}

/* HEXMAP_NO_HEXTOR unless the hexes are neighbours. */
static inline int reference_hextor(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        if (hexmap_equal(reference_neighbor(slow, from, hextor), to))
            return hextor;
    return HEXMAP_NO_HEXTOR;
}

/* The next offset round its ring: counter-clockwise if `way` is 1, and clockwise if it is -1. */
static inline hexmap_hex next_on_ring(hexmap_hex offset, int way)
{
    const hexmap_hex center = {0, 0};
    hexmap_hex end = hexmap_rotate(offset, center, way);
    for (int hextor = 0;; hextor++) {
        hexmap_hex next = hexmap_neighbor(offset, hextor);
        bool goes_that_way = hexmap_range(next, end) < hexmap_range(offset, end);
        if (goes_that_way && hexmap_range(center, next) == hexmap_range(center, offset))
            return next;
    }
}

#endif
