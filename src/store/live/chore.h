/* Long computations, which run on a thread of their own so that commits go on meanwhile. */
#ifndef STORE_LIVE_CHORE_H
#define STORE_LIVE_CHORE_H

#include "store/live/live.h"
#include "store/pool.h"

/* The first member of each kind of chore. */
typedef struct chore {
    void (*run)(struct chore *self);
    void (*finish)(struct chore *self, live_store *store); /* on the keeper's thread; frees it */
    bool ok;
    problem error;

    /* For its way to a pool and back. */
    live_store *store;
    task work;
    STAILQ_ENTRY(chore) link;
} chore;

STAILQ_HEAD(chore_queue, chore);

/* For the keeper, which is handed the chore again when the pool has run it. */
void chore_assign(live_store *store, thread_pool *to, chore *added);

#endif
