/* Long computations, which run on a thread of their own so that commits go on meanwhile. */
#ifndef STORE_LIVE_CHORE_H
#define STORE_LIVE_CHORE_H

#include "store/live/live.h"

#include <pthread.h>

/* The first member of each kind of chore. */
typedef struct chore {
    void (*run)(struct chore *self);
    void (*finish)(struct chore *self, live_store *store); /* on the keeper's thread; frees it */
    bool ok;
    problem error;
    STAILQ_ENTRY(chore) link;
} chore;

STAILQ_HEAD(chore_queue, chore);

/* Runs chores in order, and hands each to the keeper. */
typedef struct worker {
    live_store *store;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct chore_queue queue;
    bool is_running;
} worker;

bool worker_start(worker *self, live_store *store);
void worker_add(worker *self, chore *added);

/* Does nothing if it never started. */
void worker_stop(worker *self);

#endif
