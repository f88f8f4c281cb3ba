/*
 * The extent of a set of hexes: the least and greatest value of five linear measures of q and r.
 * Those five are enough to give the set's bounding box in every coordinate system.
 */
#ifndef CORE_STORAGE_EXTENT_H
#define CORE_STORAGE_EXTENT_H

#include <hexmap/map.h>

enum {
    EXTENT_Q,
    EXTENT_R,
    EXTENT_Q_PLUS_R,
    EXTENT_DOUBLED_COLUMN, /* 2q + r */
    EXTENT_DOUBLED_ROW,    /* 2r + q */
    EXTENT_MEASURES
};

typedef struct extent {
    int32_t min[EXTENT_MEASURES], max[EXTENT_MEASURES];
} extent;

extent hexmap_extent_empty(void);
void hexmap_extent_add(extent *limits, hexmap_hex hex);

/* Whether the extent might shrink without this hex. */
bool hexmap_extent_touches(const extent *limits, hexmap_hex hex);

hexmap_box hexmap_extent_box(const extent *limits, hexmap_coords coords);

/* The box of least area in any grid system. */
hexmap_box hexmap_extent_smallest_box(const extent *limits);

hexmap_rect hexmap_extent_bounds(const extent *limits, const hexmap_layout *layout);

#endif
