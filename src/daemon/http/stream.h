/*
 * Streams of server-sent events: replies that go on for as long as their source has more to say.
 *
 * libmicrohttpd walks every suspended connection to resume one, so idle streams would slow each
 * write. A stream therefore takes its socket over, and waits in an epoll set of its loop's. Only
 * that loop's thread may call these functions, apart from stream_wake.
 */
#ifndef DAEMON_HTTP_STREAM_H
#define DAEMON_HTTP_STREAM_H

#include "daemon/http/exchange.h"

typedef struct event_stream event_stream;

/* Where a stream's text comes from. Embed one in whatever makes that text. */
typedef struct stream_source {
    /* Gives the length, which is less than `room` only if there is no more for now. */
    size_t (*read)(struct stream_source *self, char *buffer, size_t room);
    /* Once this has returned, nobody may call stream_wake for the stream. */
    void (*close)(struct stream_source *self);
    bool needs_heartbeat; /* the stream has been quiet for too long */
    bool has_ended;
} stream_source;

/* The stream closes the source when it is freed. NULL when out of memory. */
event_stream *stream_new(loop *home, stream_source *source);

/* From any thread. Says that the source may have more to read. */
void stream_wake(event_stream *events);

/* A step. Replies with the exchange's `stream`, which passes to its client. */
void stream_start(exchange *request);

/* Call it when libmicrohttpd is about to close the socket of such a client. */
void stream_take_over(event_stream *events, int socket);

/* NULL is ignored. */
void stream_free(event_stream *events);

TAILQ_HEAD(stream_queue, event_stream);

/* One loop's streams. Each is in `quiet` or in `blocked`, in the order in which they last sent. */
typedef struct stream_set {
    int epoll;
    struct stream_queue quiet;   /* they have sent all that they had */
    struct stream_queue blocked; /* they wait for the client to read */
    struct stream_queue due;     /* those of either kind that may have something to send */
    uint64_t generation;         /* the handler's, at the last sweep */
} stream_set;

/* `epoll` is negative on failure. */
void streams_init(stream_set *all);

/* Call it when `epoll` is readable. */
void streams_poll(stream_set *all);

/* Sends for a few of those that are due, so that a crowd of them holds up no request. */
void streams_send(stream_set *all, nanoseconds now);

/* Call it a few times a second. It drops slow clients, and sees to heartbeats and to a stop. */
void streams_sweep(loop *home, nanoseconds now);

#endif
