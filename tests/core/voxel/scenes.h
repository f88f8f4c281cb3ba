/* Small scenes, built a triangle at a time. */
#ifndef TESTS_CORE_VOXEL_SCENES_H
#define TESTS_CORE_VOXEL_SCENES_H

#include "support/random.h"
#include "support/suite.h"

#include <hexmap.h>

enum {
    MODEL_TRIANGLES_MAX = 4000
};

typedef struct corner {
    double x, y, z;
} corner;

/* Starts zeroed. */
typedef struct model {
    float vertices[MODEL_TRIANGLES_MAX * 9];
    uint32_t indices[MODEL_TRIANGLES_MAX * 3];
    hexmap_mesh mesh;
} model;

typedef enum method {
    BY_VOXELS,
    BY_RAYS,
    METHODS
} method;

void add_triangle(model *shape, corner a, corner b, corner c);
void add_quad(model *shape, corner a, corner b, corner c, corner d);

/* These two run from z = -10 to 10. A strip is a floor, ramp or wall, as its two sides lie. */
void add_strip(model *shape, double x0, double y0, double x1, double y1);
void add_floor(model *shape, double height);

hexmap_voxels *voxelize(const model *shape, double size);
hexmap_status try_align(const model *shape, method how, double voxel, hexmap_align_options options,
                        hexmap_map **map);
hexmap_map *align(const model *shape, method how, double voxel, hexmap_align_options options);

void add_voxelize_tests(TCase *tests);
void add_surface_tests(TCase *tests);
void add_map_tests(TCase *tests);
void add_memory_tests(TCase *tests);

#endif
