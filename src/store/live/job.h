/*
 * Long computations, which run on other threads so that commits go on meanwhile.
 *
 * A job may build a whole map, so only a few are started at a time. The next one starts after the
 * committer has taken in the last one's result, and has made room for it by unloading other maps.
 */
#ifndef STORE_LIVE_JOB_H
#define STORE_LIVE_JOB_H

#include "base/thread_pool.h"
#include "store/live/live.h"

/* Each queue has its own threads, so that a small map never waits behind a large one. */
typedef enum job_queue_id {
    JOBS_OF_SMALL_MAPS,
    JOBS_OF_LARGE_MAPS,
    JOBS_OF_DOCUMENTS, /* uploads, whose size is not known yet, and compactions */
    JOB_QUEUE_COUNT
} job_queue_id;

/* The first member of each kind of job. Only `run` is called off the committer's thread. */
typedef struct job {
    bool (*start)(struct job *self); /* gathers the input; false skips `run`. May be NULL */
    void (*run)(struct job *self, arena *memory);
    void (*finish)(struct job *self); /* always called, and frees the job */
    live_store *store;
    bool ok;
    problem error;

    struct entry *pinned; /* kept loaded until the job has finished */
    job_queue_id queue;
    task work;
    STAILQ_ENTRY(job) link;
} job;

STAILQ_HEAD(job_list, job);

typedef struct job_queue {
    thread_pool *threads;
    struct job_list waiting;
    size_t started;
} job_queue;

bool jobs_open(live_store *store);
void jobs_close(live_store *store);

/* The rest is for the committer. */

job_queue_id job_queue_for(int64_t hex_count);

void job_pin(job *self, struct entry *map);

/*
 * `request` is the one that the job serves, or NULL. If a map was just loaded for that request, the
 * job goes first: otherwise every map in the queue would be loaded, and pinned, before any was
 * used.
 */
void job_submit(job *self, job_queue_id queue, const live_request *request);

/* Starts as many waiting jobs as there is room for. */
void jobs_start(live_store *store);

/* For a job that has been handed back to the committer. */
void job_finish(job *self);

#endif
