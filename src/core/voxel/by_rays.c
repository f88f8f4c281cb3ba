/*
 * The ray method: the ground is where vertical rays hit the scene.
 *
 * The rays stand on a lattice three times as fine as the hexes' centres. That has nine points for
 * each hex: its centre, six round the centre, and two corners, which are not used.
 */
#include "core/voxel/alignment.h"

#include "core/geometry/vector.h"

#include <stdlib.h>

enum {
    FINENESS = 3,
    POINTS_PER_HEX = FINENESS * FINENESS
};

typedef struct rays {
    const alignment *plan;
    double near;
    float *heights; /* of each point's best hit so far, or NAN */
} rays;

/* -1, 0 or 1: how far a lattice number is from the nearest centre's. */
static int32_t off_center(int32_t number)
{
    return (number % FINENESS + FINENESS + 1) % FINENESS - 1;
}

/* NULL where there is no ray. */
static float *find_ray(const rays *cast, lattice_index index)
{
    hexmap_hex step = {off_center(index.i), off_center(index.j)};
    hexmap_hex hex = {(index.i - step.q) / FINENESS, (index.j - step.r) / FINENESS};
    size_t number;
    if (hexmap_range((hexmap_hex){0, 0}, step) > 1 || !alignment_find(cast->plan, hex, &number))
        return NULL;
    return &cast->heights[number * POINTS_PER_HEX + (size_t)((step.r + 1) * FINENESS + step.q + 1)];
}

static void keep_nearest(void *context, const lattice_hit *hit)
{
    const rays *cast = context;
    float *best = find_ray(cast, hit->index);
    if (!best)
        return;
    double gain = fabs(*best - cast->near) - fabs(hit->height - cast->near);
    if (isnan(*best) || gain > 0 || (gain == 0 && hit->height < *best))
        *best = (float)hit->height;
}

static double ray_height(const void *context, lattice_index index)
{
    const float *height = find_ray(context, index);
    return height ? *height : NAN;
}

static hexmap_point lattice_step(const hexmap_layout *layout, hexmap_hex step)
{
    return vector_scale(vector_of_step(layout, step), 1.0 / FINENESS);
}

hexmap_status hexmap_align_rays(const hexmap_scene *scene, double level,
                                const hexmap_align_options *options, hexmap_map **map)
{
    alignment plan;
    hexmap_status status = hexmap_alignment_plan(scene, options, level, &plan);
    if (status != HEXMAP_OK)
        return status;

    size_t count = plan.hex_count * POINTS_PER_HEX;
    rays cast = {&plan, fmin(fmax(options->near_height, scene->min[Y]), scene->max[Y]),
                 malloc(count * sizeof(float))};
    if (!cast.heights)
        return HEXMAP_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        cast.heights[i] = NAN;

    const lattice points = {plan.layout.origin,
                            {lattice_step(&plan.layout, (hexmap_hex){1, 0}),
                             lattice_step(&plan.layout, (hexmap_hex){0, 1})}};
    hexmap_lattice_cast(&points, scene, keep_nearest, &cast);
    hexmap_draft *draft = NULL;
    status = hexmap_alignment_draft(&plan, &(height_field){points, ray_height, &cast}, &draft);
    free(cast.heights);
    return hexmap_draft_conclude(draft, status, map);
}
