/* The queues of jobs, and their threads. */
#include "store/live/state.h"

#include <malloc.h>

#define LONG_JOB (100 * MILLISECOND)

enum {
    THREADS_PER_QUEUE = 2,
    LARGE_MAP_HEXES = 1 << 17
};

static const struct {
    const char *name;
    size_t max_started;
} queue_kinds[JOB_QUEUE_COUNT] = {
    [JOBS_OF_SMALL_MAPS] = {"small-maps", 4 * THREADS_PER_QUEUE},
    [JOBS_OF_LARGE_MAPS] = {"large-maps", THREADS_PER_QUEUE},
    [JOBS_OF_DOCUMENTS] = {"documents", THREADS_PER_QUEUE},
};

bool jobs_open(live_store *store)
{
    for (job_queue_id id = 0; id < JOB_QUEUE_COUNT; id++) {
        job_queue *queue = &store->jobs[id];
        STAILQ_INIT(&queue->waiting);
        queue->threads = pool_start((pool_options){queue_kinds[id].name, THREADS_PER_QUEUE,
                                                   .quota = store->options.request_memory});
        if (!queue->threads)
            return false;
    }
    return true;
}

void jobs_close(live_store *store)
{
    for (job_queue_id id = 0; id < JOB_QUEUE_COUNT; id++)
        pool_stop(store->jobs[id].threads);
}

job_queue_id job_queue_for(int64_t hex_count)
{
    return hex_count < LARGE_MAP_HEXES ? JOBS_OF_SMALL_MAPS : JOBS_OF_LARGE_MAPS;
}

void job_pin(job *self, entry *map)
{
    self->pinned = entry_retain(map);
    map->pins++;
}

void job_submit(job *self, job_queue_id queue, const live_request *request)
{
    struct job_list *waiting = &self->store->jobs[queue].waiting;
    self->queue = queue;
    self->store->open_jobs++;
    if (request && request->has_awaited_load)
        STAILQ_INSERT_HEAD(waiting, self, link);
    else
        STAILQ_INSERT_TAIL(waiting, self, link);
}

static void run_and_hand_back(task *work, workspace *space)
{
    job *self = CONTAINER_OF(work, job, work);
    nanoseconds started = clock_now();
    self->run(self, &space->memory);
    arena_free(&space->memory);
    committer_take_job(self->store, self);
    /* Parsing a large map frees several times its size, which the allocator would keep. */
    if (clock_now() - started > LONG_JOB)
        malloc_trim(0);
}

void jobs_start(live_store *store)
{
    for (job_queue_id id = 0; id < JOB_QUEUE_COUNT; id++) {
        job_queue *queue = &store->jobs[id];
        while (queue->started < queue_kinds[id].max_started && !STAILQ_EMPTY(&queue->waiting)) {
            job *next = STAILQ_FIRST(&queue->waiting);
            STAILQ_REMOVE_HEAD(&queue->waiting, link);
            queue->started++;
            next->work.run = run_and_hand_back;
            if (!next->start || next->start(next))
                pool_submit(queue->threads, &next->work);
            else
                committer_take_job(store, next);
        }
    }
}

void job_finish(job *self)
{
    entry *pinned = self->pinned;
    self->store->jobs[self->queue].started--;
    self->store->open_jobs--;
    self->finish(self);
    if (pinned) {
        pinned->pins--;
        entry_release(pinned);
    }
}
