/*
 * A volume of voxels, stored as bits. A word holds 32 levels of one column, and the words at one
 * height make a slab. A surface touches few slabs, so its words lie close together, and the pages
 * of empty air are never written, so they take no real memory.
 */
#ifndef CORE_VOXEL_VOLUME_H
#define CORE_VOXEL_VOLUME_H

#include "core/voxel/triangle.h"

enum {
    SLAB_LEVELS = 32,
    NO_LEVEL = -1
};

struct hexmap_voxels {
    hexmap_voxel_grid grid;
    size_t slab_words;
    uint32_t words[];
};

/* A coordinate in voxels. Its whole part is the number of the voxel that holds it. */
static inline double voxel_position(double coordinate, double origin, double voxels_per_unit)
{
    return (coordinate - origin) * voxels_per_unit + 0.5;
}

/* The index in `words` of a voxel in the volume. */
static inline size_t volume_index(const hexmap_voxels *voxels, int64_t x, int64_t y, int64_t z)
{
    return (size_t)y / SLAB_LEVELS * voxels->slab_words + (size_t)(z * voxels->grid.counts[X] + x);
}

/* Turns on the levels from `bottom` to `top` of a column. */
static inline void volume_fill(hexmap_voxels *voxels, int64_t x, int64_t z, int64_t bottom,
                               int64_t top)
{
    uint32_t *word = &voxels->words[volume_index(voxels, x, bottom, z)];
    uint32_t bits = UINT32_MAX << ((size_t)bottom % SLAB_LEVELS);
    for (size_t slab = (size_t)bottom / SLAB_LEVELS; slab < (size_t)top / SLAB_LEVELS; slab++) {
        *word |= bits;
        word += voxels->slab_words;
        bits = UINT32_MAX;
    }
    *word |= bits & UINT32_MAX >> (SLAB_LEVELS - 1 - (size_t)top % SLAB_LEVELS);
}

/* The next two take any column, and give NO_LEVEL if they find nothing. */

/* The lowest voxel that is on, from the level `bottom`, which is not negative, to `top`. */
int32_t hexmap_volume_lowest(const hexmap_voxels *voxels, int32_t x, int32_t z, int32_t bottom,
                             int32_t top);

/* The top of the unbroken run of voxels nearest a height; of two equally near, the lower. */
int32_t hexmap_volume_surface(const hexmap_voxels *voxels, int32_t x, int32_t z, double near);

#endif
