/*
 * One ring of the map around a viewer, cut into the twelve wedges of tree.h, side by side.
 *
 * Wedge 2h runs counter-clockwise from hextor h, and wedge 2h + 1 clockwise from hextor h + 1.
 */
#ifndef CORE_SIGHT_WEDGES_H
#define CORE_SIGHT_WEDGES_H

#include "core/sight/context.h"
#include "core/sight/visibility_trie.h"

#include <hexmap/area.h>

enum {
    WEDGES = 2 * HEXMAP_HEXTORS
};

/* Two wedges share each hex that is on a facing or a diagonal. */
typedef enum wedge_part {
    WEDGE_FACING,
    WEDGE_INSIDE,
    WEDGE_DIAGONAL,
    WEDGE_PARTS
} wedge_part;

/* The hexes at one place of the ring. */
typedef struct spot {
    uint32_t index[WEDGES];
    int32_t ground[WEDGES];
    int32_t height[WEDGES]; /* of the obstacle on it */
} spot;

typedef struct wedge_walls {
    uint16_t out, slant, back; /* the marks of opaque barriers on those ways out of a hex */
    uint16_t any;
} wedge_walls;

typedef struct wedges {
    /* The same for every view. The steps are to the next ring, and to the next place. */
    hexmap_hex outward[WEDGES], along[WEDGES];
    wedge_walls walls[WEDGES];

    /* For one view. */
    uint32_t outward_step[WEDGES], along_step[WEDGES];
    uint32_t lists[WEDGE_PARTS][WEDGES]; /* 1 if it is for this wedge to list such hexes */

    /* For one ring. */
    int32_t range, spot_count;
    hexmap_hex start[WEDGES]; /* place 0 */
    uint32_t start_index[WEDGES];
    spot spots[TREE_PLACES_MAX];
} wedges;

void hexmap_wedges_init(wedges *ring);

/* Starts at ring 0, and sets its indices. */
void hexmap_wedges_start(wedges *ring, const frame *grid, const hexmap_area *area);

/*
 * Reads the next ring. Beyond the frame's rim a spot holds some other hex of the frame, which no
 * line to a hex of the map ever crosses.
 */
void hexmap_wedges_advance(wedges *ring, const hexmap_map *map);

#endif
