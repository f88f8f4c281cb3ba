/*
 * The seam of a map that wraps: where a step from each index of its frame leads.
 *
 * Away from the seam a step adds the frame's usual amount to an index. On it, some steps add
 * another amount, which is the same all along one side of the map. So there are only a few kinds of
 * hex, and one byte for each index picks a row of six steps.
 */
#ifndef CORE_STORAGE_SEAM_H
#define CORE_STORAGE_SEAM_H

#include "core/geometry/periods.h"

#include <stddef.h>

enum {
    SEAM_NONE = 0,      /* the kind of every hex that is not on the seam */
    SEAM_KINDS_MAX = 32 /* sides and corners, each in two staggers, make fewer */
};

typedef struct seam_kind {
    ptrdiff_t steps[HEXMAP_HEXTORS];      /* what each hextor adds to an index */
    hexmap_hex hex_steps[HEXMAP_HEXTORS]; /* and to a hex, to give the map's own */
} seam_kind;

/* A shared block. */
typedef struct seam {
    seam_kind kinds[SEAM_KINDS_MAX];
    uint8_t kind_at[]; /* by index */
} seam;

static inline const seam_kind *seam_kind_at(const seam *joined, uint32_t index)
{
    return &joined->kinds[joined->kind_at[index]];
}

struct frame;

/* The frame's box must span the periods. NULL when out of memory. */
seam *hexmap_seam_new(const struct frame *grid, const periods *world);

#endif
