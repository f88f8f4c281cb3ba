/* A triangle strip along a curve, with texture coordinates. */
#include <hexmap/curve.h>

#include "core/geometry/vector.h"

/* A ribbon folds over in a bend too tight for it. Its triangles there must still face up. */
static void write_triangle(const hexmap_point *vertices, uint32_t a, uint32_t b, uint32_t c,
                           uint32_t *triangle)
{
    hexmap_point left = vector_left(vector_between(vertices[a], vertices[b]));
    bool folded = vector_dot(left, vector_between(vertices[a], vertices[c])) < 0;
    triangle[0] = a;
    triangle[1] = folded ? c : b;
    triangle[2] = folded ? b : c;
}

void hexmap_ribbon_fill(const hexmap_point *points, const hexmap_point *headings, size_t steps,
                        double width, const hexmap_ribbon *ribbon)
{
    for (size_t i = 0; i <= steps; i++) {
        hexmap_point left = vector_left(headings[i]);
        double along = steps > 0 ? (double)i / (double)steps : 0;
        ribbon->vertices[2 * i] = vector_advance(points[i], left, width / 2);
        ribbon->vertices[2 * i + 1] = vector_advance(points[i], left, -width / 2);
        ribbon->uvs[2 * i] = (hexmap_point){0, along};
        ribbon->uvs[2 * i + 1] = (hexmap_point){1, along};
    }
    for (size_t i = 0; i < steps; i++) {
        uint32_t left = (uint32_t)(2 * i);
        uint32_t right = left + 1;
        write_triangle(ribbon->vertices, left, right, left + 2, &ribbon->triangles[6 * i]);
        write_triangle(ribbon->vertices, right, right + 2, left + 2, &ribbon->triangles[6 * i + 3]);
    }
}
