/*
 * A frame gives each hex of a box an index, so that a map's data can be kept in arrays.
 *
 * The index is linear in q and r, so a step in a given direction always adds the same amount. A rim
 * of unused cells round the box gives every neighbour of its hexes an index too. Equal maps can
 * have different frames, so no answer may depend on the order of indices.
 */
#ifndef CORE_STORAGE_FRAME_H
#define CORE_STORAGE_FRAME_H

#include "core/storage/seam.h"

#include <hexmap/map.h>

typedef struct frame {
    hexmap_box box;
    uint32_t size; /* indices, the rim's included */
    uint32_t q_stride, r_stride, origin;
    int32_t steps[HEXMAP_HEXTORS];        /* what each hextor adds to an index */
    hexmap_hex hex_steps[HEXMAP_HEXTORS]; /* and to a hex */

    /* For turning an index into a hex. A line is a row or column of consecutive indices. */
    hexmap_hex first_hex, along_line, to_next_line;
    uint32_t first_index, stride;
    uint32_t two_lines; /* indices from the start of a line to the start of the next but one */
    uint32_t parity;    /* 1 if the second line starts half a hex before the first */

    seam *seam; /* NULL unless the map wraps. The map holds the reference. */
} frame;

frame hexmap_frame_for(hexmap_box box);

static inline int64_t box_area(hexmap_box box)
{
    return (int64_t)box.columns * box.rows;
}

static inline bool frame_contains(const frame *grid, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, grid->box.coords);
    return (uint32_t)at.x - (uint32_t)grid->box.column < (uint32_t)grid->box.columns &&
           (uint32_t)at.y - (uint32_t)grid->box.row < (uint32_t)grid->box.rows;
}

/* For a hex in the box or next to it. Unsigned sums wrap, which is right for negative numbers. */
static inline uint32_t frame_index(const frame *grid, hexmap_hex hex)
{
    return (uint32_t)hex.q * grid->q_stride + (uint32_t)hex.r * grid->r_stride + grid->origin;
}

static inline uint32_t frame_neighbor(const frame *grid, uint32_t index, int hextor)
{
    return index + (uint32_t)grid->steps[hextor];
}

/* The same, but across the seam where the map wraps. */
static inline uint32_t frame_wrapped_neighbor(const frame *grid, uint32_t index, int hextor)
{
    return grid->seam ? index + (uint32_t)seam_kind_at(grid->seam, index)->steps[hextor]
                      : frame_neighbor(grid, index, hextor);
}

/* For the index of a hex in the box. */
static inline __attribute__((always_inline)) hexmap_hex frame_hex(const frame *grid, uint32_t index)
{
    uint32_t offset = index - grid->first_index;
    int32_t line = (int32_t)((2 * offset + grid->parity) / grid->two_lines);
    int32_t along = (int32_t)offset - line * (int32_t)grid->stride;
    return (hexmap_hex){
        grid->first_hex.q + line * grid->to_next_line.q + along * grid->along_line.q,
        grid->first_hex.r + line * grid->to_next_line.r + along * grid->along_line.r};
}

#endif
