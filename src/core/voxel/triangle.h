/* Reading a mesh's triangles, and leaving out those that are broken or have no area. */
#ifndef CORE_VOXEL_TRIANGLE_H
#define CORE_VOXEL_TRIANGLE_H

#include <hexmap/voxel.h>

enum {
    X,
    Y, /* up */
    Z,
    AXES
};

typedef struct triangle {
    const float *corners[3];
    double normal[AXES]; /* of any length but 0, to either side */
} triangle;

/* Rounding to floats can give three points in a line this ratio of width to length. */
#define SLIVER_WIDTH 1e-7

static inline double squared_length(double x, double y, double z)
{
    return x * x + y * y + z * z;
}

/* Each of the next three gives false if the triangle is one to ignore. */

static inline bool triangle_find_corners(const hexmap_mesh *mesh, size_t index, triangle *face)
{
    const uint32_t *indices = mesh->indices + 3 * index;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        if (indices[i] >= mesh->vertex_count)
            return false;
        face->corners[i] = mesh->vertices + (size_t)AXES * indices[i];
    }
    return true;
}

static inline bool triangle_find_normal(triangle *face)
{
    const float *a = face->corners[0];
    const float *b = face->corners[1];
    const float *c = face->corners[2];
    const double u[AXES] = {(double)b[X] - a[X], (double)b[Y] - a[Y], (double)b[Z] - a[Z]};
    const double v[AXES] = {(double)c[X] - a[X], (double)c[Y] - a[Y], (double)c[Z] - a[Z]};
    face->normal[X] = u[Y] * v[Z] - u[Z] * v[Y];
    face->normal[Y] = u[Z] * v[X] - u[X] * v[Z];
    face->normal[Z] = u[X] * v[Y] - u[Y] * v[X];

    /* A coordinate that is not finite makes `least` infinite or NaN, so this is false for it. */
    double least =
        SLIVER_WIDTH * (squared_length(u[X], u[Y], u[Z]) + squared_length(v[X], v[Y], v[Z]));
    return squared_length(face->normal[X], face->normal[Y], face->normal[Z]) > least * least;
}

static inline bool triangle_read(const hexmap_mesh *mesh, size_t index, triangle *face)
{
    return triangle_find_corners(mesh, index, face) && triangle_find_normal(face);
}

#endif
