/* Aligning a hex grid with a 3D scene: the steps that the voxel method and the ray method share. */
#ifndef CORE_VOXEL_ALIGNMENT_H
#define CORE_VOXEL_ALIGNMENT_H

#include "core/voxel/lattice.h"

/* Where the hexes lie over a scene. */
typedef struct alignment {
    const hexmap_scene *scene;
    const hexmap_align_options *options;
    hexmap_layout layout;
    hexmap_box box;
    size_t hex_count;
    int32_t eye, max_step; /* in levels */
} alignment;

/* The height of the ground at each point of a lattice, or NAN where there is none. */
typedef struct height_field {
    lattice points;
    double (*height)(const void *context, lattice_index index);
    const void *context;
} height_field;

/* The ground at one hex. The sums are of weighted normals, as x, y and up. */
typedef struct hex_surface {
    double height; /* NAN if there is no ground */
    float gentle_sum[3], cliff_sum[3];
} hex_surface;

/* Hexes are numbered from 0 to hex_count - 1. False for one outside the box. */
static inline bool alignment_find(const alignment *plan, hexmap_hex hex, size_t *index)
{
    hexmap_position at = hexmap_to_coords(hex, plan->box.coords);
    int32_t column = at.x - plan->box.column;
    int32_t row = at.y - plan->box.row;
    *index = (size_t)row * (size_t)plan->box.columns + (size_t)column;
    return column >= 0 && column < plan->box.columns && row >= 0 && row < plan->box.rows;
}

static inline hexmap_hex alignment_hex(const alignment *plan, size_t index)
{
    return hexmap_hex_at(plan->box.column + (int32_t)index % plan->box.columns,
                         plan->box.row + (int32_t)index / plan->box.columns, plan->box.coords);
}

/* Checks the options and the limits, and fills in the plan. */
hexmap_status hexmap_alignment_plan(const hexmap_scene *scene, const hexmap_align_options *options,
                                    double level, alignment *plan);

/* The surface of each hex, in an array that the caller frees; NULL when out of memory. */
hex_surface *hexmap_alignment_surfaces(const alignment *plan, const height_field *field);

/* The mean normal, of length 1, to four decimal places. */
hexmap_normal hexmap_surface_normal(const hex_surface *surface);

/*
 * Makes a draft with each hex's terrain, elevation and normal. `*draft` must start as NULL, and the
 * caller frees it, even after a failure.
 */
hexmap_status hexmap_alignment_draft(const alignment *plan, const height_field *field,
                                     hexmap_draft **draft);

/* Puts a barrier wherever voxels stand in the way between two neighbouring centres. */
hexmap_status hexmap_alignment_add_walls(const alignment *plan, const hexmap_voxels *voxels,
                                         const lattice *columns, hexmap_draft *draft);

#endif
