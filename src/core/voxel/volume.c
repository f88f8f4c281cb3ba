/* Making a volume of voxels, and searching its columns a word at a time. */
#include "core/voxel/volume.h"

#include "core/voxel/scene.h"

#include <stdlib.h>

hexmap_status hexmap_voxels_new(const hexmap_scene *scene, double size, hexmap_voxels **voxels)
{
    if (scene->triangle_count == 0 || !is_scene_length(size))
        return HEXMAP_BAD_VALUE;
    if (size < hexmap_scene_least_voxel(scene))
        return HEXMAP_TOO_LARGE;

    hexmap_voxel_grid grid = hexmap_scene_voxel_grid(scene, size);
    size_t slab_words = (size_t)grid.counts[X] * (size_t)grid.counts[Z];
    size_t slabs = ((size_t)grid.counts[Y] + SLAB_LEVELS - 1) / SLAB_LEVELS;
    hexmap_voxels *made = calloc(1, sizeof *made + slabs * slab_words * sizeof *made->words);
    if (!made)
        return HEXMAP_NO_MEMORY;
    made->grid = grid;
    made->slab_words = slab_words;
    *voxels = made;
    return HEXMAP_OK;
}

void hexmap_voxels_free(hexmap_voxels *voxels)
{
    free(voxels);
}

const hexmap_voxel_grid *hexmap_voxels_grid(const hexmap_voxels *voxels)
{
    return &voxels->grid;
}

static bool has_column(const hexmap_voxels *voxels, int32_t x, int32_t z)
{
    return x >= 0 && x < voxels->grid.counts[X] && z >= 0 && z < voxels->grid.counts[Z];
}

static uint32_t word_at(const hexmap_voxels *voxels, int32_t x, int32_t y, int32_t z)
{
    return voxels->words[volume_index(voxels, x, y, z)];
}

bool hexmap_voxels_get(const hexmap_voxels *voxels, int32_t x, int32_t y, int32_t z)
{
    return has_column(voxels, x, z) && y >= 0 && y < voxels->grid.counts[Y] &&
           (word_at(voxels, x, y, z) >> (y % SLAB_LEVELS) & 1);
}

int32_t hexmap_volume_lowest(const hexmap_voxels *voxels, int32_t x, int32_t z, int32_t bottom,
                             int32_t top)
{
    if (!has_column(voxels, x, z))
        return NO_LEVEL;
    for (int32_t y = bottom; y <= top && y < voxels->grid.counts[Y];
         y += SLAB_LEVELS - y % SLAB_LEVELS) {
        uint32_t from_here_up = word_at(voxels, x, y, z) >> (y % SLAB_LEVELS);
        if (from_here_up != 0) {
            int32_t found = y + __builtin_ctz(from_here_up);
            return found <= top ? found : NO_LEVEL;
        }
    }
    return NO_LEVEL;
}

static int32_t highest_up_to(const hexmap_voxels *voxels, int32_t x, int32_t z, int32_t top)
{
    for (int32_t y = top; y >= 0; y -= y % SLAB_LEVELS + 1) {
        uint32_t from_here_down = word_at(voxels, x, y, z) << (SLAB_LEVELS - 1 - y % SLAB_LEVELS);
        if (from_here_down != 0)
            return y - __builtin_clz(from_here_down);
    }
    return NO_LEVEL;
}

int32_t hexmap_volume_surface(const hexmap_voxels *voxels, int32_t x, int32_t z, double near)
{
    if (!has_column(voxels, x, z))
        return NO_LEVEL;
    int32_t last = voxels->grid.counts[Y] - 1;
    double wanted = (near - voxels->grid.origin[Y]) / voxels->grid.size;
    int32_t start = wanted >= last ? last : wanted > 0 ? (int32_t)wanted : 0;
    int32_t below = highest_up_to(voxels, x, z, start);
    int32_t above = hexmap_volume_lowest(voxels, x, z, start + 1, last);

    bool take_above = above != NO_LEVEL && (below == NO_LEVEL || above - wanted < wanted - below);
    int32_t level = take_above ? above : below;
    while (level != NO_LEVEL && hexmap_voxels_get(voxels, x, level + 1, z))
        level++;
    return level;
}
