/*
 * An event loop: one thread, with a libmicrohttpd daemon and connections of its own.
 *
 * libmicrohttpd's own threads spread connections unevenly, and stall when exactly 128 are ready. So
 * the loop polls the daemon's epoll descriptor itself, and is dealt sockets that are accepted
 * already.
 */
#ifndef DAEMON_HTTP_TRANSPORT_EVENT_LOOP_H
#define DAEMON_HTTP_TRANSPORT_EVENT_LOOP_H

#include "daemon/http/exchange.h"
#include "daemon/http/stream.h"
#include "daemon/http/transport/linger.h"
#include "daemon/routes/metrics.h"

#include <pthread.h>

/* Only its own thread touches a loop, apart from the functions and members that say otherwise. */
typedef struct loop {
    server *shared;
    pthread_t thread;
    struct MHD_Daemon *http;
    workspace space;
    writer out; /* for light replies, which are copied from here */
    LIST_HEAD(, client) clients;
    int unstarted; /* connections given to libmicrohttpd, which it has not started */
    lingering refused;
    stream_set streams;
    TAILQ_HEAD(, client) napping; /* soonest to wake first */

    pthread_mutex_t mail_lock;
    task_queue mail;
    int wake_event;

    /* Any thread may read these. */
    _Atomic nanoseconds last_turn;
    tallies counted;
} loop;

/* NULL on failure. */
loop *loop_start(server *shared);

/* From any thread. The task runs on the loop's thread, between libmicrohttpd's turns. */
void loop_post(loop *target, task *work);
void loop_wake(loop *target);

/* From any thread. The loop takes over the socket, and the caller's count of one connection. */
void loop_adopt(loop *target, int socket, bool is_on_loopback);

/* Suspends an exchange for a few milliseconds. */
void loop_nap(exchange *request, exchange_step *next);

/* Once the server is stopping, a loop ends when its last connection has. */
void loop_join(loop *stopped);
void loop_free(loop *stopped);

#endif
