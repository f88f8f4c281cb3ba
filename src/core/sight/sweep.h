/* The field of view in one sextant. */
#ifndef CORE_SIGHT_SWEEP_H
#define CORE_SIGHT_SWEEP_H

#include "core/sight/scene.h"

typedef struct sector {
    hexmap_hex viewer;
    int32_t radius;
    int hextor;       /* where the sextant starts */
    double low, high; /* the directions to look in, as in horizon.h; `high` is less than 1 */
} sector;

/* Appends the hexes seen, ring by ring, to the `count` that are in the memory's list. */
hexmap_status hexmap_sweep(scene *world, const sector *part, size_t *count);

#endif
