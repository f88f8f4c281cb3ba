/*
 * Laying a hex grid over a 3D scene. A scene's y is up: its point (x, y, z) is at the layout
 * position (x, z), at height y.
 *
 * There are two methods, and both start with hexmap_scene_measure. To use voxels, call
 * hexmap_voxels_new, hexmap_voxels_add for each mesh, then hexmap_align_voxels. To use rays, call
 * hexmap_align_rays.
 */
#ifndef HEXMAP_VOXEL_H
#define HEXMAP_VOXEL_H

#include <hexmap/draft.h>

HEXMAP_BEGIN_DECLS

/* The most voxels in a volume, its height rounded up to a multiple of 32. They take 1 GiB. */
#define HEXMAP_VOXELS_MAX (INT64_C(1) << 33)
#define HEXMAP_VOXELS_ACROSS_MAX (1 << 22) /* along x, and along z */
#define HEXMAP_VOXELS_HIGH_MAX 32768       /* so that every level is an elevation */

/*
 * Triangles, which may face either way. One is ignored if it has no area, a coordinate that is not
 * finite, or an index past the vertices.
 */
typedef struct hexmap_mesh {
    const float *vertices; /* x, y and z of each */
    size_t vertex_count;
    const uint32_t *indices; /* three for each triangle */
    size_t triangle_count;
} hexmap_mesh;

/* A scene points to the caller's meshes, which must outlive it. */
typedef struct hexmap_scene {
    const hexmap_mesh *meshes;
    size_t mesh_count;
    size_t triangle_count; /* those that are not ignored */
    double min[3], max[3]; /* the bounds of those triangles; all zero if there are none */
} hexmap_scene;

HEXMAP_API hexmap_scene hexmap_scene_measure(const hexmap_mesh *meshes, size_t mesh_count);

/* The smallest voxel, level and hex that keep the scene within the limits. Larger ones do too. */
HEXMAP_API double hexmap_scene_least_voxel(const hexmap_scene *scene);
HEXMAP_API double hexmap_scene_least_level(const hexmap_scene *scene);
HEXMAP_API double hexmap_scene_least_hex(const hexmap_scene *scene, hexmap_orientation orientation);

/* A volume of cubes, each on or off. */
typedef struct hexmap_voxels hexmap_voxels;

typedef struct hexmap_voxel_grid {
    double size;      /* of a voxel's edge */
    double origin[3]; /* the centre of voxel (0, 0, 0), which is the scene's `min` */
    int32_t counts[3];
} hexmap_voxel_grid;

/*
 * Makes a volume that holds the scene, with every voxel off. Gives HEXMAP_BAD_VALUE for an empty
 * scene or a size that is not a valid length, and HEXMAP_TOO_LARGE for a size below
 * hexmap_scene_least_voxel.
 */
HEXMAP_API hexmap_status hexmap_voxels_new(const hexmap_scene *scene, double size,
                                           hexmap_voxels **voxels);
HEXMAP_API void hexmap_voxels_free(hexmap_voxels *voxels);

/*
 * Turns on each voxel that a triangle meets. Corners are first moved to the nearest odd multiple of
 * 1/256 voxel from the voxels' faces; from there the test is exact. A triangle that reaches outside
 * the volume is ignored.
 */
HEXMAP_API void hexmap_voxels_add(hexmap_voxels *voxels, const hexmap_mesh *mesh);

/*
 * Does the same for one part of the volume: `share`, from 0 to shares - 1. Threads may add to one
 * volume at once if they pass the same `shares` and each its own `share`. Together the shares give
 * exactly the voxels of hexmap_voxels_add.
 */
HEXMAP_API void hexmap_voxels_add_share(hexmap_voxels *voxels, const hexmap_mesh *mesh,
                                        uint16_t share, uint16_t shares);

HEXMAP_API const hexmap_voxel_grid *hexmap_voxels_grid(const hexmap_voxels *voxels);

/* Whether a voxel is on. False outside the volume. */
HEXMAP_API bool hexmap_voxels_get(const hexmap_voxels *voxels, int32_t x, int32_t y, int32_t z);

/* Start from hexmap_align_defaults. Lengths and heights are in the scene's units. */
typedef struct hexmap_align_options {
    double size; /* of a hex, centre to corner */
    hexmap_orientation orientation;
    /* A rectangle covers the scene. Another shape is the largest that fits inside it. */
    hexmap_shape_type shape;
    /* Each hex sits on the surface that is nearest to this height. INFINITY means the highest. */
    union {
        double near_height;
#ifndef near /* <windows.h> defines this name away */
        double near;
#endif
    };
    double max_slope; /* degrees, 0 to 90: steeper hexes are impassable */
    double eye;       /* a viewer's height above the ground; more than 0 */
    double max_step;  /* the most that a unit climbs or drops in one step; 0 or more */
    HEXMAP_ALIGNED uint64_t reserved[8];
} hexmap_align_options;

/* Pointy hexes on the highest surface, slopes to 45 degrees, and an eye and step of one `size`. */
HEXMAP_API hexmap_align_options hexmap_align_defaults(double size);

/*
 * The two functions below make a map of the terrains "ground" and "steep", with a normal for every
 * hex and a "default" profile. Hex (0, 0) is at the middle of the scene's bounds, and elevation 0
 * at their bottom. A hex with nothing under its centre is left out, so the map can be empty.
 *
 * They give HEXMAP_BAD_VALUE for an empty scene, an option out of range, or a voxel or level larger
 * than a hex's size, and HEXMAP_TOO_LARGE below hexmap_scene_least_hex or hexmap_scene_least_level.
 */

/* A level is one voxel. What stands between two centres becomes the barrier "wall" or "fence". */
HEXMAP_API hexmap_status hexmap_align_voxels(const hexmap_scene *scene, const hexmap_voxels *voxels,
                                             const hexmap_align_options *options, hexmap_map **map);

/* Casts rays straight down at each hex's centre and six points round it. It finds no barriers. */
HEXMAP_API hexmap_status hexmap_align_rays(const hexmap_scene *scene, double level,
                                           const hexmap_align_options *options, hexmap_map **map);

HEXMAP_END_DECLS

#endif
