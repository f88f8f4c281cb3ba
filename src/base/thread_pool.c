/* A fixed number of threads, which share one queue under a mutex. */
#include "base/thread_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Enough that an event loop wins a busy core, and not so much that other programs starve these. */
enum {
    NICENESS = 10
};

typedef struct worker {
    thread_pool *workers;
    pthread_t thread;
    workspace space;
} worker;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    task_queue queue;
    pool_load load;
    pool_options options;
    bool stopping;
    size_t count;
    worker each[];
};

void workspace_free(workspace *space)
{
    arena_free(&space->memory);
    if (space->cache)
        space->free_cache(space->cache);
}

/* NULL when the pool has stopped. */
static task *next_task(thread_pool *workers, bool finished_one)
{
    pthread_mutex_lock(&workers->lock);
    workers->load.running -= finished_one;
    while (STAILQ_EMPTY(&workers->queue) && !workers->stopping)
        pthread_cond_wait(&workers->has_work, &workers->lock);
    task *next = STAILQ_FIRST(&workers->queue);
    if (next) {
        STAILQ_REMOVE_HEAD(&workers->queue, link);
        workers->load.queued--;
        workers->load.running++;
    }
    pthread_mutex_unlock(&workers->lock);
    return next;
}

static void *work(void *context)
{
    worker *self = context;
    id_t thread = (id_t)gettid();
    if (self->workers->options.gives_way)
        setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + NICENESS);
    for (task *next = next_task(self->workers, false); next; next = next_task(self->workers, true))
        next->run(next, &self->space);
    return NULL;
}

static bool add_worker(thread_pool *workers)
{
    worker *added = &workers->each[workers->count];
    *added = (worker){.workers = workers, .space.memory.quota = workers->options.quota};
    if (pthread_create(&added->thread, NULL, work, added) != 0)
        return false;
    pthread_setname_np(added->thread, workers->options.name);
    workers->count++;
    return true;
}

thread_pool *pool_start(pool_options options)
{
    thread_pool *workers = calloc(1, sizeof *workers + options.threads * sizeof(worker));
    if (!workers)
        return NULL;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    STAILQ_INIT(&workers->queue);
    workers->options = options;
    while (workers->count < options.threads) {
        if (!add_worker(workers)) {
            pool_stop(workers);
            return NULL;
        }
    }
    return workers;
}

void pool_stop(thread_pool *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (worker *each = workers->each; each < workers->each + workers->count; each++) {
        pthread_join(each->thread, NULL);
        workspace_free(&each->space);
    }
    free(workers);
}

bool pool_submit(thread_pool *workers, task *work)
{
    pthread_mutex_lock(&workers->lock);
    size_t most = workers->options.max_queue;
    bool has_room = most == 0 || workers->load.queued < most;
    if (has_room) {
        STAILQ_INSERT_TAIL(&workers->queue, work, link);
        workers->load.queued++;
    }
    pthread_mutex_unlock(&workers->lock);
    if (has_room)
        pthread_cond_signal(&workers->has_work);
    return has_room;
}

pool_load pool_measure(thread_pool *workers)
{
    pthread_mutex_lock(&workers->lock);
    pool_load load = workers->load;
    pthread_mutex_unlock(&workers->lock);
    return load;
}
