/* Voxelising on several threads. Any failure exits. */
#ifndef TOOL_ALIGN_THREADS_H
#define TOOL_ALIGN_THREADS_H

#include <hexmap.h>

enum {
    VOXEL_THREADS_MAX = 64
};

/* With 0 threads, uses one for each processor. */
hexmap_voxels *voxelize_scene(const hexmap_scene *scene, double size, uint16_t threads);

#endif
