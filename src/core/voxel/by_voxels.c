/* The voxel method: in each column, the ground is the top of an unbroken run of voxels. */
#include "core/voxel/alignment.h"

#include "core/voxel/volume.h"

#include <math.h>

typedef struct columns {
    const hexmap_voxels *voxels;
    double near;
} columns;

/* The surface is somewhere in the top voxel, so its middle is the best guess. */
static double column_height(const void *context, lattice_index index)
{
    const columns *ground = context;
    const hexmap_voxel_grid *grid = &ground->voxels->grid;
    int32_t top = hexmap_volume_surface(ground->voxels, index.i, index.j, ground->near);
    return top == NO_LEVEL ? NAN : grid->origin[Y] + top * grid->size;
}

hexmap_status hexmap_align_voxels(const hexmap_scene *scene, const hexmap_voxels *voxels,
                                  const hexmap_align_options *options, hexmap_map **map)
{
    const hexmap_voxel_grid *grid = &voxels->grid;
    alignment plan;
    hexmap_status status = hexmap_alignment_plan(scene, options, grid->size, &plan);
    if (status != HEXMAP_OK)
        return status;

    const columns ground = {voxels, options->near_height};
    const height_field field = {
        {{grid->origin[X], grid->origin[Z]}, {{grid->size, 0}, {0, grid->size}}},
        column_height,
        &ground};
    hexmap_draft *draft = NULL;
    status = hexmap_alignment_draft(&plan, &field, &draft);
    if (status == HEXMAP_OK)
        status = hexmap_alignment_add_walls(&plan, voxels, &field.points, draft);
    return hexmap_draft_conclude(draft, status, map);
}
