/* The job that applies a slow patch. */
#include "store/live/slow_patch.h"

#include <stdlib.h>

typedef struct patch_job {
    job common;
    live_request *request;
    map_version *before;
} patch_job;

void slow_patch_discard(live_request *request)
{
    slow_patch *applied = request->slow_patch;
    if (!applied)
        return;
    hexmap_map_release(applied->edited);
    writer_free(&applied->echo);
    free(applied);
    request->slow_patch = NULL;
}

static void apply(job *self, arena *memory)
{
    patch_job *patching = (patch_job *)self;
    live_request *request = patching->request;
    slow_patch *applied = request->slow_patch;
    applied->before = patching->before->stamp;
    applied->edited = apply_patch(patching->before->map, request->reveal,
                                  (text_span){request->body, request->body_length}, NO_WORK_LIMIT,
                                  memory, &applied->echo, &applied->cost, &request->error);
    self->ok = applied->edited != NULL;
}

static void finish(job *self)
{
    patch_job *patching = (patch_job *)self;
    if (self->ok)
        STAILQ_INSERT_HEAD(&self->pinned->parked, patching->request, link);
    else
        request_finish(self->store, patching->request, false);
    entry_end_busy(self->store, self->pinned);
    map_version_release(patching->before);
    free(patching);
}

void slow_patch_submit(live_store *store, entry *map, live_request *request)
{
    patch_job *patching = malloc(sizeof *patching);
    if (!patching || !(request->slow_patch = calloc(1, sizeof(slow_patch)))) {
        free(patching);
        request_finish(store, request, problem_out_of_memory(&request->error));
        return;
    }
    *patching = (patch_job){.common = {.run = apply, .finish = finish, .store = store},
                            request,
                            map_version_retain(map->current)};
    map->is_busy = true;
    job_pin(&patching->common, map);
    job_submit(&patching->common, job_queue_for(map->head.hex_count), request);
}
