/*
 * Finds each hex's height, and its normal by inverse distance weighting of samples of the surface.
 *
 * A sample takes the normal of the triangle that passes through it. Normals worked out from the
 * steps between voxels would need some 20 voxels across a hex to be within 3 degrees.
 */
#include "core/voxel/alignment.h"

#include "core/geometry/vector.h"

#include <stdlib.h>

/* Faces steeper than 50 degrees, whose normals rise less than this, are cliffs. */
static const double CLIFF_RISE = 0.6428;

/* How many levels a hex's height can be from that of the true surface at its centre. */
static const double HEIGHT_ERROR = 2;

/* Just under the square of the distance from a hex's centre to its edge, for a size of 1. */
static const double INSCRIBED_SQUARED = 0.749;

typedef struct sampler {
    const alignment *plan;
    const height_field *field;
    hex_surface *surfaces;
    hex_surface *surface; /* of the last sample; NULL if there is none */
    hexmap_point center;
} sampler;

/* Makes the hex that holds the point the current one. False if it is outside the grid. */
static bool move_to(sampler *work, hexmap_point point)
{
    /* Samples come in rows, so most are in the circle inscribed in the last one's hex. */
    const hexmap_layout *layout = &work->plan->layout;
    hexmap_point offset = vector_between(work->center, point);
    if (work->surface &&
        vector_dot(offset, offset) < INSCRIBED_SQUARED * layout->size * layout->size)
        return true;
    hexmap_hex hex;
    size_t index;
    if (hexmap_layout_locate(layout, point, &hex) != HEXMAP_OK ||
        !alignment_find(work->plan, hex, &index))
        return false;
    work->surface = &work->surfaces[index];
    work->center = hexmap_layout_center(layout, hex);
    return true;
}

/* Whether the hit is on the height field's surface, and not on one above or below it. */
static bool is_on_surface(const sampler *work, const lattice_hit *hit)
{
    /* A sloping triangle reaches higher at the side of a column than at its middle. */
    double rise = (fabs(hit->normal.x) + fabs(hit->normal.y)) / hit->normal.up / 2;
    double height = work->field->height(work->field->context, hit->index);
    return fabs(height - hit->height) <= (1 + rise) * work->plan->layout.level;
}

static void add_sample(void *context, const lattice_hit *hit)
{
    sampler *work = context;
    const hexmap_layout *layout = &work->plan->layout;
    if (!move_to(work, hit->point))
        return;

    /* Ground over 45 degrees above or below the hex's centre is another storey, or past a drop. */
    hex_surface *surface = work->surface;
    hexmap_point offset = vector_between(work->center, hit->point);
    double across = sqrt(vector_dot(offset, offset));
    double up = hit->height - surface->height;
    double slack = HEIGHT_ERROR * layout->level / hit->normal.up;
    if (!(fabs(up) <= across + slack) || !is_on_surface(work, hit))
        return;

    /* The third term keeps the weight of a sample at the very centre finite. */
    double weight = layout->level / sqrt(squared_length(across, up, layout->level));
    float *sum = hit->normal.up < CLIFF_RISE ? surface->cliff_sum : surface->gentle_sum;
    sum[0] += (float)(weight * hit->normal.x);
    sum[1] += (float)(weight * hit->normal.y);
    sum[2] += (float)(weight * hit->normal.up);
}

hex_surface *hexmap_alignment_surfaces(const alignment *plan, const height_field *field)
{
    sampler work = {plan, field, .surfaces = calloc(plan->hex_count, sizeof(hex_surface))};
    if (!work.surfaces)
        return NULL;
    for (size_t i = 0; i < plan->hex_count; i++) {
        hexmap_point center = hexmap_layout_center(&plan->layout, alignment_hex(plan, i));
        work.surfaces[i].height =
            field->height(field->context, hexmap_lattice_nearest(&field->points, center));
    }
    hexmap_lattice_cast(&field->points, plan->scene, add_sample, &work);
    return work.surfaces;
}

static double length_of(const float sum[3])
{
    return sqrt(squared_length(sum[0], sum[1], sum[2]));
}

/* More digits would be noise that fills the document. Adding zero turns -0 into 0. */
static double to_four_places(double value)
{
    return round(value * 1e4) / 1e4 + 0.0;
}

hexmap_normal hexmap_surface_normal(const hex_surface *surface)
{
    /* A hex is on a cliff or beside one. The mean of the two would fit neither. */
    bool on_cliff = length_of(surface->cliff_sum) > length_of(surface->gentle_sum);
    const float *sum = on_cliff ? surface->cliff_sum : surface->gentle_sum;
    double length = length_of(sum);
    if (length == 0) /* the top edge of a wall that has no thickness */
        return (hexmap_normal){0, 0, 1};
    return (hexmap_normal){to_four_places(sum[0] / length), to_four_places(sum[1] / length),
                           to_four_places(sum[2] / length)};
}
