/* Turns a scene into voxels on several threads. Any failure exits. */
#ifndef TOOL_ALIGN_THREADS_H
#define TOOL_ALIGN_THREADS_H

#include <hexmap.h>

enum {
    VOXEL_THREADS_MAX = 64
};

/* If `threads` is 0, uses one for each processor, up to 8. */
hexmap_voxels *voxelize_scene(const hexmap_scene *scene, double size, uint16_t threads);

#endif
