/* Measuring a scene: its bounds, and the least voxels and hexes that keep it within the limits. */
#include "core/voxel/scene.h"

#include "core/voxel/volume.h"

#include <math.h>

static void include_corner(hexmap_scene *scene, const float *corner)
{
    for (int axis = 0; axis < AXES; axis++) {
        scene->min[axis] = corner[axis] < scene->min[axis] ? corner[axis] : scene->min[axis];
        scene->max[axis] = corner[axis] > scene->max[axis] ? corner[axis] : scene->max[axis];
    }
}

hexmap_scene hexmap_scene_measure(const hexmap_mesh *meshes, size_t mesh_count)
{
    hexmap_scene scene = {.meshes = meshes,
                          .mesh_count = mesh_count,
                          .min = {INFINITY, INFINITY, INFINITY},
                          .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t mesh = 0; mesh < mesh_count; mesh++) {
        for (size_t i = 0; i < meshes[mesh].triangle_count; i++) {
            triangle face;
            if (!triangle_read(&meshes[mesh], i, &face))
                continue;
            scene.triangle_count++;
            for (int corner = 0; corner < 3; corner++)
                include_corner(&scene, face.corners[corner]);
        }
    }
    return scene.triangle_count > 0 ? scene
                                    : (hexmap_scene){.meshes = meshes, .mesh_count = mesh_count};
}

/* A double, because the count may not fit an integer until the limits have been checked. */
static double voxels_along(const hexmap_scene *scene, int axis, double size)
{
    return floor(voxel_position(scene->max[axis], scene->min[axis], 1 / size)) + 1;
}

hexmap_voxel_grid hexmap_scene_voxel_grid(const hexmap_scene *scene, double size)
{
    hexmap_voxel_grid grid = {.size = size};
    for (int axis = 0; axis < AXES; axis++) {
        grid.origin[axis] = scene->min[axis];
        grid.counts[axis] = (int32_t)voxels_along(scene, axis, size);
    }
    return grid;
}

/* Half the scene's extent in hexes: along their rows (columns, if flat), and across them. */
typedef struct half_extent {
    double along, across;
} half_extent;

static half_extent half_extent_of(const hexmap_scene *scene, hexmap_orientation orientation,
                                  double size)
{
    int along = orientation == HEXMAP_FLAT ? Z : X;
    int across = orientation == HEXMAP_FLAT ? X : Z;
    return (half_extent){(scene->max[along] - scene->min[along]) / 2 / (sqrt(3) * size),
                         (scene->max[across] - scene->min[across]) / 2 / (1.5 * size)};
}

static double hexes_within(double half)
{
    return 2 * ceil(half) + 1;
}

hexmap_box hexmap_scene_box(const hexmap_scene *scene, hexmap_orientation orientation, double size)
{
    half_extent half = half_extent_of(scene, orientation, size);
    int32_t along = (int32_t)hexes_within(half.along);
    int32_t across = (int32_t)hexes_within(half.across);
    if (orientation == HEXMAP_FLAT)
        return (hexmap_box){HEXMAP_ODD_Q, -(across / 2), -(along / 2), across, along};
    return (hexmap_box){HEXMAP_ODD_R, -(along / 2), -(across / 2), along, across};
}

hexmap_shape hexmap_scene_shape(const hexmap_scene *scene, const hexmap_align_options *options)
{
    hexmap_box box = hexmap_scene_box(scene, options->orientation, options->size);
    half_extent half = half_extent_of(scene, options->orientation, options->size);
    /* A circle's radius is in steps, which are longer than the distance between rows. */
    double across = options->shape == HEXMAP_CIRCLE ? half.across * sqrt(3) / 2 : half.across;
    return (hexmap_shape){options->shape, (int32_t)fmin(half.along, across), box.columns, box.rows};
}

static bool levels_fit(const hexmap_scene *scene, double size)
{
    return voxels_along(scene, Y, size) <= HEXMAP_VOXELS_HIGH_MAX;
}

static bool voxels_fit(const hexmap_scene *scene, double size)
{
    double columns = voxels_along(scene, X, size);
    double rows = voxels_along(scene, Z, size);
    double levels = ceil(voxels_along(scene, Y, size) / SLAB_LEVELS) * SLAB_LEVELS;
    return levels_fit(scene, size) && fmax(columns, rows) <= HEXMAP_VOXELS_ACROSS_MAX &&
           columns * rows * levels <= (double)HEXMAP_VOXELS_MAX;
}

static bool hexes_fit(half_extent half)
{
    return fmax(half.along, half.across) <= HEXMAP_COORD_MAX &&
           hexes_within(half.along) * hexes_within(half.across) <= HEXMAP_BOX_MAX;
}

static bool pointy_hexes_fit(const hexmap_scene *scene, double size)
{
    return hexes_fit(half_extent_of(scene, HEXMAP_POINTY, size));
}

static bool flat_hexes_fit(const hexmap_scene *scene, double size)
{
    return hexes_fit(half_extent_of(scene, HEXMAP_FLAT, size));
}

/* The least size that fits, by bisection down to two neighbouring doubles. */
static double least_size(const hexmap_scene *scene, bool (*fits)(const hexmap_scene *, double))
{
    double small = HEXMAP_LENGTH_MIN;
    double large = 1e40; /* more than any two floats are apart */
    if (fits(scene, small))
        return small;
    for (;;) {
        double middle = (small + large) / 2;
        if (middle == small || middle == large)
            return large;
        if (fits(scene, middle))
            large = middle;
        else
            small = middle;
    }
}

double hexmap_scene_least_voxel(const hexmap_scene *scene)
{
    return least_size(scene, voxels_fit);
}

double hexmap_scene_least_level(const hexmap_scene *scene)
{
    return least_size(scene, levels_fit);
}

double hexmap_scene_least_hex(const hexmap_scene *scene, hexmap_orientation orientation)
{
    return least_size(scene, orientation == HEXMAP_FLAT ? flat_hexes_fit : pointy_hexes_fit);
}
