/*
 * Reads the map around a viewer one ring at a time, into arrays with a lane for each of the twelve
 * wedges of visibility_trie.h. Only the wedges that may still show something have a lane.
 *
 * Wedge 2h runs counter-clockwise from hextor h, and wedge 2h + 1 clockwise from hextor h + 1.
 */
#ifndef CORE_SIGHT_WEDGES_H
#define CORE_SIGHT_WEDGES_H

#include "core/sight/context.h"
#include "core/sight/visibility_trie.h"

enum {
    WEDGES = 2 * HEXMAP_HEXTORS,
    VECTOR_LANES = 4 /* lanes come in multiples of this, which every processor can vectorise */
};

/*
 * Marks a function whose loop over `lanes` is unrolled, by compiling it for each number of them.
 * With a sanitizer, all those copies would take minutes to compile.
 */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define FOR_ANY_LANES static inline __attribute__((always_inline))
#else
#define FOR_ANY_LANES static inline
#endif

/* A 0 or a 1 for each lane. */
typedef struct lane_flags {
    _Alignas(max_align_t) uint32_t of[WEDGES];
} lane_flags;

/* The hex that each lane has at one place of the ring. */
typedef struct ring_place {
    _Alignas(max_align_t) uint32_t index[WEDGES];
    int32_t ground[WEDGES];
    int32_t height[WEDGES]; /* of the obstacle on it */
} ring_place;

typedef struct wedges {
    int count;                /* of lanes that have a wedge; those are in rising order */
    hexmap_hex start[WEDGES]; /* place 0 of this ring */
    hexmap_hex outward[WEDGES], along[WEDGES]; /* the steps to the next ring, and the next place */
    uint32_t start_index[WEDGES], outward_step[WEDGES], along_step[WEDGES];
    lane_flags lists_facing, lists_diagonal; /* two wedges share each hex on those; one lists it */
    uint8_t exits[WEDGES]; /* the wall bits of the sides by which lines leave a hex */
    uint8_t slant_hextor[WEDGES], back_hextor[WEDGES]; /* two of those sides */

    int32_t range, place_count;
    ring_place places[TRIE_PLACES_MAX];
} wedges;

static inline int wedges_lanes(const wedges *ring)
{
    return (ring->count + VECTOR_LANES - 1) / VECTOR_LANES * VECTOR_LANES;
}

/* Gives a lane to each wedge of the cone, and starts at ring 0, whose indices it sets. */
void hexmap_wedges_start(wedges *ring, const frame *grid, const hexmap_area *area);

/* Keeps only these lanes, which are in rising order, and moves them to the front. */
void hexmap_wedges_keep(wedges *ring, const int *lanes, int count);

FOR_ANY_LANES void wedges_read_cells(wedges *ring, const plane cells, const int32_t *heights,
                                     int lanes)
{
    const ring_place *end = ring->places + ring->place_count;
    for (ring_place *at = ring->places; at < end; at++) {
#pragma GCC unroll 12
        for (int w = 0; w < lanes; w++) {
            const hexmap_cell *cell = plane_at(&cells, at->index[w], sizeof *cell);
            at->height[w] = heights[cell->terrain];
            at->ground[w] = cell->elevation;
        }
    }
}

/*
 * Reads the next ring. A place beyond the frame's rim gets the data of some other hex. That does no
 * harm, since no line to a hex of the map goes there.
 */
FOR_ANY_LANES void wedges_read_next(wedges *ring, const hexmap_map *map, int lanes)
{
    ring->place_count = ring->range / 2 + 2;
    uint32_t next[WEDGES], along_step[WEDGES];
#pragma GCC unroll 3
    for (int w = 0; w < lanes; w++) {
        next[w] = ring->start_index[w] + ring->outward_step[w];
        along_step[w] = ring->along_step[w];
    }
    const uint32_t frame_size = map->frame.size;
    const ring_place *end = ring->places + ring->place_count;
    for (ring_place *at = ring->places; at < end; at++) {
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++) {
            at->index[w] = next[w] < frame_size ? next[w] : 0;
            next[w] += along_step[w];
        }
    }

    /* The second call spares each read the test for a page table. */
    if (map->cells.directory)
        wedges_read_cells(ring, map->cells, map->obstacle_heights, lanes);
    else
        wedges_read_cells(ring, (plane){.dense = map->cells.dense}, map->obstacle_heights, lanes);
}

/* Moves on to the ring that was read. */
FOR_ANY_LANES void wedges_advance(wedges *ring, int lanes)
{
    ring->range++;
#pragma GCC unroll 3
    for (int w = 0; w < lanes; w++)
        ring->start_index[w] += ring->outward_step[w];
#pragma GCC unroll 6
    for (int w = 0; w < lanes; w++)
        ring->start[w] = hexmap_add(ring->start[w], ring->outward[w]);
}

#endif
