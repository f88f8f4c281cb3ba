/* Reads that wait for a version. They have their own thread, so a stuck database delays none. */
#ifndef STORE_LIVE_VERSION_WAIT_H
#define STORE_LIVE_VERSION_WAIT_H

#include "store/live/live.h"

#include <pthread.h>

STAILQ_HEAD(request_queue, live_request);

typedef struct version_waiter {
    live_store *store;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct request_queue arrivals;
    bool has_changes, has_requests, is_running;
} version_waiter;

bool version_waiter_start(version_waiter *waiter, live_store *store);

/* Answers a read, passes it to the committer, or has it wait. */
void version_waiter_add(version_waiter *waiter, live_request *request);

/* Says that some map has a new version. */
void version_waiter_notify(version_waiter *waiter);

/* No read may still be waiting. Does nothing if the thread never started. */
void version_waiter_stop(version_waiter *waiter);

#endif
