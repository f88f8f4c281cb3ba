/* A thread pool: threads that take tasks from a queue, in the order that they were submitted. */
#ifndef BASE_THREAD_POOL_H
#define BASE_THREAD_POOL_H

#include "base/arena.h"

#include <sys/queue.h>

/* What a thread reuses from one task to the next. */
typedef struct workspace {
    arena memory;
    void *cache; /* anything else that its tasks keep; NULL until one of them sets it */
    void (*free_cache)(void *cache);
} workspace;

void workspace_free(workspace *space);

/* Embed one in the struct that it works on, and get back to that with CONTAINER_OF. */
typedef struct task {
    void (*run)(struct task *self, workspace *space);
    STAILQ_ENTRY(task) link;
} task;

typedef STAILQ_HEAD(task_queue, task) task_queue;

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

typedef struct thread_pool thread_pool;

typedef struct pool_options {
    const char *name;
    size_t threads;
    size_t max_queue;    /* 0 for no limit */
    memory_quota *quota; /* caps the threads' arenas; may be NULL */
    bool gives_way;      /* runs at a lower priority than the event loops */
} pool_options;

/* NULL on failure. */
thread_pool *pool_start(pool_options options);
/* Runs what is queued first. NULL is ignored. */
void pool_stop(thread_pool *workers);

/* False if the queue is full. */
bool pool_submit(thread_pool *workers, task *work);

typedef struct pool_load {
    size_t queued, running;
} pool_load;

pool_load pool_measure(thread_pool *workers);

#endif
