/*
 * An open event stream. It holds one event at a time, and fetches the next when the client has
 * taken that one. With nothing to send, its connection is suspended. All of this is for its loop's
 * thread.
 */
#ifndef DAEMON_LIVE_STREAM_H
#define DAEMON_LIVE_STREAM_H

#include "daemon/exchange.h"
#include "store/live/listener.h"

typedef struct stream stream;

/* A negative `since` starts at the present. NULL when out of memory. */
stream *stream_new(exchange *request, int64_t since);

/* For the store to attach. The stream of a file's map does without. */
live_listener *stream_listener(stream *events);

/* A step, for an exchange that has its `map` and `events`. */
void stream_start(exchange *request);

/* A few times a second: sends heartbeats, notices a client that has left, and heeds a stop. */
void stream_tend(stream *events, nanoseconds now);

/* When the exchange ends. NULL is ignored. */
void stream_free(stream *events);

#endif
