/*
 * Reads the map around a viewer one ring at a time, into arrays with an element for each of the
 * twelve wedges of visibility_trie.h.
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

/* The hex that each wedge has at one place of the ring. */
typedef struct ring_place {
    uint32_t index[WEDGES];
    int32_t ground[WEDGES];
    int32_t height[WEDGES]; /* of the obstacle on it */
} ring_place;

typedef struct wedge_walls {
    uint16_t out, slant, back; /* the wall bit of the edge that each such step crosses */
    uint16_t any;
} wedge_walls;

typedef struct wedges {
    /* The same for every view. The steps are to the next ring, and to the next place. */
    hexmap_hex outward[WEDGES], along[WEDGES];
    wedge_walls walls[WEDGES];

    /* For one view. */
    uint32_t outward_step[WEDGES], along_step[WEDGES];
    uint32_t lists[WEDGE_PARTS][WEDGES]; /* 1 if this wedge lists the hexes of that part */

    /* For one ring. */
    int32_t range, place_count;
    hexmap_hex start[WEDGES]; /* place 0 */
    uint32_t start_index[WEDGES];
    ring_place places[TRIE_PLACES_MAX];
} wedges;

void hexmap_wedges_init(wedges *ring);

/* Starts at ring 0, and sets its indices. */
void hexmap_wedges_start(wedges *ring, const frame *grid, const hexmap_area *area);

/*
 * Reads the next ring. A place beyond the frame's rim gets the data of some other hex. That does no
 * harm, since no line to a hex of the map goes there.
 */
void hexmap_wedges_advance(wedges *ring, const hexmap_map *map);

#endif
