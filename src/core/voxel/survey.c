/*
 * Each hex's height and normal.
 *
 * A sample of the surface takes the normal of the triangle that passes through it. Normals worked
 * out from the steps between voxels would need some 20 voxels across a hex to be within 3 degrees.
 */
#include "core/voxel/site.h"

#include "core/geometry/vector.h"

#include <stdlib.h>

/* Faces steeper than 50 degrees, whose normals rise less than this, are cliffs. */
static const double CLIFF_RISE = 0.6428;

/* How many levels a seat can be from the surface at its hex's centre. */
static const double SEAT_ERROR = 2;

/* Just under the square of the distance from a hex's centre to its edge, for a size of 1. */
static const double INSCRIBED_SQUARED = 0.749;

typedef struct survey {
    const site *area;
    const terrain_probe *probe;
    seat *seats;
    seat *place; /* of the last sample; NULL if there is none */
    hexmap_point center;
} survey;

/* Makes the hex that holds the point the current one. False if it is outside the site. */
static bool move_to(survey *work, hexmap_point point)
{
    /* Samples come in rows, so most are in the circle inscribed in the last one's hex. */
    const hexmap_layout *layout = &work->area->layout;
    hexmap_point offset = vector_between(work->center, point);
    if (work->place && vector_dot(offset, offset) < INSCRIBED_SQUARED * layout->size * layout->size)
        return true;
    hexmap_hex hex;
    size_t index;
    if (hexmap_layout_locate(layout, point, &hex) != HEXMAP_OK ||
        !site_find(work->area, hex, &index))
        return false;
    work->place = &work->seats[index];
    work->center = hexmap_layout_center(layout, hex);
    return true;
}

/* Whether the hit is on the surface that the probe chose there, and not one above or below it. */
static bool is_on_surface(const survey *work, const lattice_hit *hit)
{
    /* A sloping triangle reaches higher at the side of a column than at its middle. */
    double rise = (fabs(hit->normal.x) + fabs(hit->normal.y)) / hit->normal.up / 2;
    double surface = work->probe->height(work->probe->context, hit->index);
    return fabs(surface - hit->height) <= (1 + rise) * work->area->layout.level;
}

static void add_sample(void *context, const lattice_hit *hit)
{
    survey *work = context;
    const hexmap_layout *layout = &work->area->layout;
    if (!move_to(work, hit->point))
        return;

    /* Ground more than 45 degrees above or below the seat is another storey, or past a drop. */
    seat *place = work->place;
    hexmap_point offset = vector_between(work->center, hit->point);
    double across = sqrt(vector_dot(offset, offset));
    double up = hit->height - place->height;
    double slack = SEAT_ERROR * layout->level / hit->normal.up;
    if (!(fabs(up) <= across + slack) || !is_on_surface(work, hit))
        return;

    /* The third term keeps the weight of a sample at the very centre finite. */
    double weight = layout->level / sqrt(squared_length(across, up, layout->level));
    float *sum = hit->normal.up < CLIFF_RISE ? place->cliff_sum : place->gentle_sum;
    sum[0] += (float)(weight * hit->normal.x);
    sum[1] += (float)(weight * hit->normal.y);
    sum[2] += (float)(weight * hit->normal.up);
}

seat *hexmap_site_survey(const site *area, const terrain_probe *probe)
{
    survey work = {area, probe, .seats = calloc(area->hex_count, sizeof(seat))};
    if (!work.seats)
        return NULL;
    for (size_t i = 0; i < area->hex_count; i++) {
        hexmap_point center = hexmap_layout_center(&area->layout, site_hex(area, i));
        work.seats[i].height =
            probe->height(probe->context, hexmap_lattice_nearest(&probe->points, center));
    }
    hexmap_lattice_cast(&probe->points, area->scene, add_sample, &work);
    return work.seats;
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

hexmap_normal hexmap_seat_normal(const seat *place)
{
    /* A hex is on a cliff or beside one. The mean of the two would fit neither. */
    bool on_cliff = length_of(place->cliff_sum) > length_of(place->gentle_sum);
    const float *sum = on_cliff ? place->cliff_sum : place->gentle_sum;
    double length = length_of(sum);
    if (length == 0) /* the top edge of a wall that has no thickness */
        return (hexmap_normal){0, 0, 1};
    return (hexmap_normal){to_four_places(sum[0] / length), to_four_places(sum[1] / length),
                           to_four_places(sum[2] / length)};
}
