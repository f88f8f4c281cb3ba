/* The borders of a set of hexes. */
#ifndef HEXMAP_OUTLINE_H
#define HEXMAP_OUTLINE_H

#include <hexmap/layout.h>

HEXMAP_BEGIN_DECLS

/*
 * Closed rings of corners. Ring i has the corners from index starts[i] up to, but not including,
 * starts[i + 1]. Its first corner is not repeated at its end.
 */
typedef struct hexmap_outline {
    size_t ring_count;
    size_t *starts; /* ring_count + 1 of them */
    hexmap_point *corners;
} hexmap_outline;

/*
 * Outer borders run counter-clockwise on screen, and holes clockwise. A hex may be listed more
 * than once, and the order of the list does not affect the result. Gives HEXMAP_TOO_LARGE for a
 * coordinate past 16 * HEXMAP_COORD_MAX. On success, release the result with hexmap_outline_free.
 */
HEXMAP_API hexmap_status hexmap_outline_trace(const hexmap_layout *layout, const hexmap_hex *hexes,
                                              size_t count, hexmap_outline *outline);

HEXMAP_API void hexmap_outline_free(hexmap_outline *outline);

HEXMAP_END_DECLS

#endif
