/* Reads that wait for a version. They have their own thread, so a stuck database delays none. */
#ifndef STORE_LIVE_VERSION_WAIT_H
#define STORE_LIVE_VERSION_WAIT_H

#include "store/live/live.h"

#include <pthread.h>

STAILQ_HEAD(request_queue, live_request);

typedef struct waiting_room {
    live_store *store;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct request_queue arrivals;
    bool has_news, is_occupied, is_running;
} waiting_room;

bool waiting_start(waiting_room *room, live_store *store);

/* Answers a read, passes it to the committer, or has it wait. */
void waiting_admit(waiting_room *room, live_request *request);

/* Says that some map has a new version. */
void waiting_notify(waiting_room *room);

/* Once it is empty. Does nothing if it never started. */
void waiting_stop(waiting_room *room);

#endif
