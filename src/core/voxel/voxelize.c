/*
 * Conservative voxelisation: finds the voxels that a triangle touches, by the separating axis test.
 *
 * Three of the test's 13 axes amount to the triangle's bounding box. The others give inequalities
 * that are linear in the voxel's position: one for each edge as seen along each axis, and two for
 * the sides of the triangle's plane. So the voxels of a row or column that pass are an interval.
 * The code solves for its ends, and spends no time on voxels that the triangle misses.
 *
 * It works in fixed point. The largest value is a few times 2^57: 2^33 voxels, of 2^24 units each.
 */
#include "core/voxel/volume.h"

enum {
    UNITS = 256,     /* fixed-point units in a voxel's edge */
    STRIPE_ROWS = 32 /* wide enough that few triangles cross from one stripe to the next */
};

/*
 * One thread's share of the work. Stripes of rows go to the shares in turn, so that no two threads
 * write the same word.
 */
typedef struct job {
    hexmap_voxels *voxels;
    hexmap_voxel_grid grid;
    double voxels_per_unit;
    uint32_t share, shares;
} job;

/* A triangle in fixed point, measured from the low corner of its bounding box's first voxel. */
typedef struct fixed_triangle {
    int64_t corners[3][AXES];
    int64_t first[AXES]; /* that voxel */
    int64_t last[AXES];  /* the last one, counted from it */
} fixed_triangle;

/* Holds for the voxel (x, y, z) of the box if slopes . (x, y, z) + offset >= 0. */
typedef struct inequality {
    int64_t slopes[AXES];
    int64_t offset;
} inequality;

typedef struct separators {
    inequality edges[AXES][3]; /* as seen along each axis, which is then not involved */
    inequality plane[2];
} separators;

/* Empty if first > last. */
typedef struct interval {
    int64_t first, last;
} interval;

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The first of the share's rows from `row` on. */
static inline int64_t own_row_from(const job *work, int64_t row)
{
    uint32_t rounds = ((uint32_t)row / STRIPE_ROWS + work->shares - 1 - work->share) / work->shares;
    return larger(row, (int64_t)(rounds * work->shares + work->share) * STRIPE_ROWS);
}

/* How far it is from one of the share's rows to its next. */
static inline int64_t row_step(const job *work, int64_t row)
{
    return (size_t)(row + 1) % STRIPE_ROWS ? 1 : 1 + (int64_t)(work->shares - 1) * STRIPE_ROWS;
}

/* Fills in one axis. False if the triangle reaches outside the volume. */
static inline bool convert_axis(const job *work, const triangle *face, int axis,
                                fixed_triangle *shape)
{
    int64_t units[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        double at =
            voxel_position(face->corners[i][axis], work->grid.origin[axis], work->voxels_per_unit);
        if (!(at >= 0 && at < work->grid.counts[axis]))
            return false;
        /* An odd number is never on a voxel's face, so level ground is one voxel thick. */
        units[i] = (int64_t)(at * UNITS) | 1;
    }
    int64_t first = smaller(units[0], smaller(units[1], units[2])) / UNITS;
    shape->first[axis] = first;
    shape->last[axis] = larger(units[0], larger(units[1], units[2])) / UNITS - first;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        shape->corners[i][axis] = units[i] - first * UNITS;
    return true;
}

/* The test that some part of a voxel is level with `point`, or past it, in the direction. */
static inline inequality half_space(const int64_t direction[AXES], const int64_t point[AXES])
{
    inequality test = {.offset = 0};
#pragma GCC unroll 3
    for (int axis = 0; axis < AXES; axis++) {
        test.slopes[axis] = direction[axis] * UNITS;
        test.offset += larger(test.slopes[axis], 0) - direction[axis] * point[axis];
    }
    return test;
}

static inline void find_separators(const fixed_triangle *shape, separators *tests)
{
    const int64_t(*corners)[AXES] = shape->corners;
    int64_t normal[AXES];
#pragma GCC unroll 3
    for (int axis = 0; axis < AXES; axis++) {
        int u = (axis + 1) % AXES;
        int v = (axis + 2) % AXES;
        normal[axis] = (corners[1][u] - corners[0][u]) * (corners[2][v] - corners[0][v]) -
                       (corners[1][v] - corners[0][v]) * (corners[2][u] - corners[0][u]);
        int64_t winding = normal[axis] < 0 ? -1 : 1;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            const int64_t *from = corners[i];
            const int64_t *to = corners[(i + 1) % 3];
            int64_t inwards[AXES] = {0};
            inwards[u] = winding * (from[v] - to[v]);
            inwards[v] = winding * (to[u] - from[u]);
            tests->edges[axis][i] = half_space(inwards, from);
        }
    }
    tests->plane[0] = half_space(normal, corners[0]);
    tests->plane[1] = half_space((int64_t[]){-normal[X], -normal[Y], -normal[Z]}, corners[0]);
}

static inline int64_t value_at(const inequality *test, int64_t x, int64_t y, int64_t z)
{
    return test->slopes[X] * x + test->slopes[Y] * y + test->slopes[Z] * z + test->offset;
}

/* Keeps the t, none of them negative, for which slope * t + offset >= 0. */
static inline interval narrow(interval range, int64_t slope, int64_t offset)
{
    if (slope > 0) {
        if (slope * range.first + offset < 0)
            range.first = (slope - 1 - offset) / slope;
    } else if (slope * range.last + offset < 0) {
        range.last = offset < 0 ? -1 : offset / larger(-slope, 1);
    }
    return range;
}

/* Keeps the voxels that pass all the tests, of those in a line along `axis` from (x, 0, z). */
static inline interval passing(interval range, int axis, const inequality *tests, int count,
                               int64_t x, int64_t z)
{
#pragma GCC unroll 3
    for (int i = 0; i < count; i++)
        range = narrow(range, tests[i].slopes[axis], value_at(&tests[i], x, 0, z));
    return range;
}

/* In the next two, `z` is the first of the box's rows that is in the share. */

static void add_by_intervals(const job *work, const fixed_triangle *shape, int64_t z)
{
    separators tests;
    find_separators(shape, &tests);
    const int64_t *first = shape->first;
    for (; z <= shape->last[Z]; z += row_step(work, first[Z] + z)) {
        interval columns = passing((interval){0, shape->last[X]}, X, tests.edges[Y], 3, 0, z);
        interval row_levels = passing((interval){0, shape->last[Y]}, Y, tests.edges[X], 3, 0, z);
        for (int64_t x = columns.first; x <= columns.last; x++) {
            interval levels = passing(row_levels, Y, tests.plane, 2, x, z);
            levels = passing(levels, Y, tests.edges[Z], 3, x, z);
            if (levels.first <= levels.last)
                volume_fill(work->voxels, first[X] + x, first[Z] + z, first[Y] + levels.first,
                            first[Y] + levels.last);
        }
    }
}

static inline void add_whole_box(const job *work, const fixed_triangle *shape, int64_t z)
{
    const int64_t *first = shape->first;
    for (; z <= shape->last[Z]; z += row_step(work, first[Z] + z))
        for (int64_t x = 0; x <= shape->last[X]; x++)
            volume_fill(work->voxels, first[X] + x, first[Z] + z, first[Y],
                        first[Y] + shape->last[Y]);
}

static inline void add_triangle(const job *work, triangle *face)
{
    /* Every share sees every triangle, so first rule out those that miss its rows. */
    fixed_triangle shape;
    if (!convert_axis(work, face, Z, &shape))
        return;
    int64_t z = own_row_from(work, shape.first[Z]) - shape.first[Z];
    if (z > shape.last[Z] || !triangle_find_normal(face) || !convert_axis(work, face, X, &shape) ||
        !convert_axis(work, face, Y, &shape))
        return;
    /* A triangle that lies in one line of voxels meets them all. */
    if ((shape.last[X] > 0) + (shape.last[Y] > 0) + (shape.last[Z] > 0) <= 1)
        add_whole_box(work, &shape, z);
    else
        add_by_intervals(work, &shape, z);
}

void hexmap_voxels_add_share(hexmap_voxels *voxels, const hexmap_mesh *mesh, uint16_t share,
                             uint16_t shares)
{
    const job work = {voxels, voxels->grid, 1 / voxels->grid.size, share, shares};
    for (size_t i = 0; share < shares && i < mesh->triangle_count; i++) {
        triangle face;
        if (triangle_find_corners(mesh, i, &face))
            add_triangle(&work, &face);
    }
}

void hexmap_voxels_add(hexmap_voxels *voxels, const hexmap_mesh *mesh)
{
    hexmap_voxels_add_share(voxels, mesh, 0, 1);
}
