/* A lattice of evenly spaced points on the ground, and casting vertical rays through them. */
#ifndef CORE_VOXEL_LATTICE_H
#define CORE_VOXEL_LATTICE_H

#include "core/voxel/triangle.h"

/* Point (i, j) is at origin + i * steps[0] + j * steps[1]. */
typedef struct lattice {
    hexmap_point origin;
    hexmap_point steps[2];
} lattice;

typedef struct lattice_index {
    int32_t i, j;
} lattice_index;

typedef struct lattice_hit {
    lattice_index index;
    hexmap_point point;
    double height;
    hexmap_normal normal; /* the triangle's: of length 1, and pointing up */
} lattice_hit;

lattice_index hexmap_lattice_nearest(const lattice *points, hexmap_point point);

/* Visits each hit on each triangle that is not upright. No line slips between two that touch. */
void hexmap_lattice_cast(const lattice *points, const hexmap_scene *scene,
                         void (*visit)(void *context, const lattice_hit *hit), void *context);

#endif
