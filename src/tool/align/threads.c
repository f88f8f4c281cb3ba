/* Each thread reads every triangle, and fills only its own share of the voxels. */
#include "tool/align/threads.h"

#include "base/cores.h"
#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <pthread.h>

enum {
    PROGRESS_TRIANGLES = 4096,
    /* Every thread reads every triangle, so more than this gain little. */
    DEFAULT_THREADS_MAX = 8
};

typedef struct worker {
    const hexmap_scene *scene;
    hexmap_voxels *voxels;
    pthread_t thread;
    uint16_t share, shares;
    bool started;
} worker;

static void add_mesh(const worker *self, size_t number)
{
    const hexmap_mesh *mesh = &self->scene->meshes[number];
    for (size_t done = 0; done < mesh->triangle_count; done += PROGRESS_TRIANGLES) {
        size_t left = mesh->triangle_count - done;
        hexmap_mesh piece = {mesh->vertices, mesh->vertex_count, mesh->indices + 3 * done,
                             left < PROGRESS_TRIANGLES ? left : PROGRESS_TRIANGLES};
        hexmap_voxels_add_share(self->voxels, &piece, self->share, self->shares);
        if (self->share == 0)
            progress_fraction("Voxelising",
                              ((double)number + (double)done / (double)mesh->triangle_count) /
                                  (double)self->scene->mesh_count);
    }
}

static void *add_share(void *argument)
{
    const worker *self = argument;
    for (size_t i = 0; i < self->scene->mesh_count; i++)
        add_mesh(self, i);
    return NULL;
}

static uint16_t default_threads(void)
{
    int count = usable_cores();
    return (uint16_t)(count < DEFAULT_THREADS_MAX ? count : DEFAULT_THREADS_MAX);
}

hexmap_voxels *voxelize_scene(const hexmap_scene *scene, double size, uint16_t threads)
{
    hexmap_voxels *voxels = NULL;
    require_ok(hexmap_voxels_new(scene, size, &voxels));
    uint16_t shares = threads ? threads : default_threads();
    worker workers[VOXEL_THREADS_MAX];
    for (uint16_t i = 0; i < shares; i++) {
        workers[i] = (worker){.scene = scene, .voxels = voxels, .share = i, .shares = shares};
        workers[i].started =
            i > 0 && pthread_create(&workers[i].thread, NULL, add_share, &workers[i]) == 0;
    }
    /* This thread does the first share, and any that could not get a thread. */
    for (uint16_t i = 0; i < shares; i++) {
        if (workers[i].started)
            pthread_join(workers[i].thread, NULL);
        else
            add_share(&workers[i]);
    }
    return voxels;
}
