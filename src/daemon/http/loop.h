/*
 * The part of an event loop that requests use: its buffers, and an inbox through which other
 * threads hand it tasks. transport/event_loop.c runs it.
 */
#ifndef DAEMON_HTTP_LOOP_H
#define DAEMON_HTTP_LOOP_H

#include "base/writer.h"
#include "daemon/http/response.h"
#include "daemon/http/server.h"

#include <pthread.h>

/* Only its own thread touches a loop, apart from the functions and members that say otherwise. */
typedef struct loop {
    http_server *server;
    size_t index; /* in the server's `loops` */
    workspace space;
    writer out; /* small replies are written here, and then copied */
    response_cache responses;
    struct stream_set *streams;
    TAILQ_HEAD(, client) sleeping; /* the first is the soonest to wake */

    pthread_mutex_t inbox_lock;
    task_queue inbox;
    int wake_event;

    _Atomic nanoseconds last_turn; /* any thread may read it */
} loop;

/* From any thread. The task runs on the loop's thread, between libmicrohttpd's turns. */
void loop_post(loop *target, task *work);
void loop_wake(loop *target);

void loop_run_inbox(loop *self);

#endif
