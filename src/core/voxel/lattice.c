/* Casts vertical rays by scanline rasterisation of each triangle, as seen from above. */
#include "core/voxel/lattice.h"

#include "core/geometry/vector.h"

/* A triangle whose normal rises less than this is a wall, with no height at any one point. */
static const double LEAST_RISE = 1e-6;

typedef struct caster {
    const lattice *points;
    void (*visit)(void *context, const lattice_hit *hit);
    void *context;
} caster;

/* A point's i and j, as real numbers. */
static hexmap_point in_steps(const lattice *points, hexmap_point point)
{
    hexmap_point offset = vector_between(points->origin, point);
    hexmap_point a = points->steps[0];
    hexmap_point b = points->steps[1];
    double area = a.x * b.y - a.y * b.x;
    return (hexmap_point){(offset.x * b.y - offset.y * b.x) / area,
                          (offset.y * a.x - offset.x * a.y) / area};
}

lattice_index hexmap_lattice_nearest(const lattice *points, hexmap_point point)
{
    hexmap_point at = in_steps(points, point);
    return (lattice_index){(int32_t)floor(at.x + 0.5), (int32_t)floor(at.y + 0.5)};
}

/*
 * Where an edge crosses a row. Two triangles that share the edge both give its lower end first, so
 * they get the same answer, and no ray slips between them.
 */
static double crossing(hexmap_point low, hexmap_point high, double row)
{
    return row == high.y ? high.x : low.x + (high.x - low.x) * (row - low.y) / (high.y - low.y);
}

static void order_by_row(hexmap_point *low, hexmap_point *high)
{
    if (low->y > high->y) {
        hexmap_point other = *low;
        *low = *high;
        *high = other;
    }
}

static void cast_row(const caster *rays, const float *corner, lattice_hit hit, double from,
                     double to)
{
    const lattice *points = rays->points;
    hexmap_point start = vector_advance(points->origin, points->steps[1], hit.index.j);
    hexmap_point downhill = {hit.normal.x / hit.normal.up, hit.normal.y / hit.normal.up};
    for (hit.index.i = (int32_t)ceil(from); hit.index.i <= to; hit.index.i++) {
        hit.point = vector_advance(start, points->steps[0], hit.index.i);
        hexmap_point offset = vector_between((hexmap_point){corner[X], corner[Z]}, hit.point);
        hit.height = corner[Y] - vector_dot(downhill, offset);
        rays->visit(rays->context, &hit);
    }
}

static void cast_triangle(const caster *rays, const triangle *face)
{
    const double *normal = face->normal;
    double length = copysign(sqrt(squared_length(normal[X], normal[Y], normal[Z])), normal[Y]);
    lattice_hit hit = {.normal = {normal[X] / length, normal[Z] / length, normal[Y] / length}};
    if (hit.normal.up < LEAST_RISE)
        return;

    hexmap_point at[3];
    for (int i = 0; i < 3; i++)
        at[i] = in_steps(rays->points, (hexmap_point){face->corners[i][X], face->corners[i][Z]});
    order_by_row(&at[0], &at[1]);
    order_by_row(&at[1], &at[2]);
    order_by_row(&at[0], &at[1]);

    for (hit.index.j = (int32_t)ceil(at[0].y); hit.index.j <= at[2].y; hit.index.j++) {
        double row = hit.index.j;
        double one = crossing(at[0], at[2], row);
        double other = row <= at[1].y ? crossing(at[0], at[1], row) : crossing(at[1], at[2], row);
        cast_row(rays, face->corners[0], hit, fmin(one, other), fmax(one, other));
    }
}

void hexmap_lattice_cast(const lattice *points, const hexmap_scene *scene,
                         void (*visit)(void *context, const lattice_hit *hit), void *context)
{
    const caster rays = {points, visit, context};
    for (size_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        for (size_t i = 0; i < scene->meshes[mesh].triangle_count; i++) {
            triangle face;
            if (triangle_read(&scene->meshes[mesh], i, &face))
                cast_triangle(&rays, &face);
        }
    }
}
