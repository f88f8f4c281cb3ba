#include "store/live/state.h"

#include <malloc.h>

#define LONG_CHORE (100 * MILLISECOND)

static chore *next_chore(worker *self)
{
    pthread_mutex_lock(&self->lock);
    while (self->is_running && STAILQ_EMPTY(&self->queue))
        pthread_cond_wait(&self->changed, &self->lock);
    chore *next = STAILQ_FIRST(&self->queue);
    if (next)
        STAILQ_REMOVE_HEAD(&self->queue, link);
    pthread_mutex_unlock(&self->lock);
    return next;
}

static void *work(void *context)
{
    worker *self = context;
    for (chore *next; (next = next_chore(self));) {
        nanoseconds started = clock_now();
        next->run(next);
        keeper_take_chore(self->store, next);
        /* Parsing a large map frees several times its size, which the allocator would keep. */
        if (clock_now() - started > LONG_CHORE)
            malloc_trim(0);
    }
    return NULL;
}

bool worker_start(worker *self, live_store *store)
{
    *self = (worker){.store = store,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .queue = STAILQ_HEAD_INITIALIZER(self->queue),
                     .is_running = true};
    if (pthread_create(&self->thread, NULL, work, self) != 0)
        self->is_running = false;
    return self->is_running;
}

void worker_add(worker *self, chore *added)
{
    pthread_mutex_lock(&self->lock);
    STAILQ_INSERT_TAIL(&self->queue, added, link);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void worker_stop(worker *self)
{
    if (!self->is_running)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_running = false;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
}
