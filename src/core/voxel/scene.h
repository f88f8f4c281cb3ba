/* How many voxels and hexes a scene takes. */
#ifndef CORE_VOXEL_SCENE_H
#define CORE_VOXEL_SCENE_H

#include "core/voxel/triangle.h"

static inline bool is_scene_length(double value)
{
    return value >= HEXMAP_LENGTH_MIN && value <= HEXMAP_LENGTH_MAX;
}

/* The size must be at least hexmap_scene_least_voxel. */
hexmap_voxel_grid hexmap_scene_voxel_grid(const hexmap_scene *scene, double size);

/* Holds every hex whose centre is over the scene. The size must be at least the least hex. */
hexmap_box hexmap_scene_box(const hexmap_scene *scene, hexmap_orientation orientation, double size);

/* The rectangle of that box, or the largest hexagon or circle with its centres over the scene. */
hexmap_shape hexmap_scene_shape(const hexmap_scene *scene, const hexmap_align_options *options);

#endif
