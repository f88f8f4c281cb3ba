/*
 * Open event streams, which send a feed down a socket. All of this is for their loop's thread.
 *
 * libmicrohttpd walks every suspended connection to resume one, so idle listeners would slow each
 * write. A stream therefore takes its socket over, and waits in an epoll set of its loop's.
 */
#ifndef DAEMON_HTTP_STREAM_H
#define DAEMON_HTTP_STREAM_H

#include "daemon/http/exchange.h"
#include "daemon/routes/live/feed.h"

typedef struct event_stream event_stream;

TAILQ_HEAD(stream_queue, event_stream);

/* One loop's streams. Each is either quiet or blocked, in the order in which they last sent. */
typedef struct stream_set {
    int epoll;
    struct stream_queue quiet, blocked;
    struct stream_queue due; /* those that may have something to send */
    uint64_t reloads_seen;
    bool was_fresh;
} stream_set;

/* `epoll` is negative on failure. */
void streams_init(stream_set *all);

/* Call when `epoll` is readable. */
void streams_poll(stream_set *all);

/* Sends for a few of those that are due, so that a crowd of them holds up no request. */
void streams_send(stream_set *all, nanoseconds now);

/* A few times a second: sees to heartbeats, slow clients, reloads, a stale store and a stop. */
void streams_tend(struct loop *home, nanoseconds now);

/* Copies the feed. NULL when out of memory. */
event_stream *stream_new(exchange *request, const feed *start);

/* For the store to attach. */
live_listener *stream_listener(event_stream *events);

/* A step, for an exchange that has its `map` and `events`. The latter pass to its client. */
void stream_start(exchange *request);

/* As libmicrohttpd is about to close the socket of such a client. */
void stream_take_over(event_stream *events, int socket);

/* NULL is ignored. */
void stream_free(event_stream *events);

#endif
