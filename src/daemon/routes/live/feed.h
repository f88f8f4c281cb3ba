/*
 * What one event stream says, as the text of server-sent events. A feed holds one event at a time,
 * and fetches the next when that one has been read.
 */
#ifndef DAEMON_ROUTES_LIVE_FEED_H
#define DAEMON_ROUTES_LIVE_FEED_H

#include "daemon/http/stream.h"
#include "daemon/service/request.h"
#include "store/live/listener.h"

/* Where a client asks to start. All zero is the present. */
typedef struct feed_start {
    live_listener listener; /* for a file's map it is never attached, and only keeps the place */
    bool has_long_ids;      /* each is an ETag without its quotes, as opposed to a bare version */
} feed_start;

/* Sets the request's `feed`, and its exchange's `stream`. False when out of memory. */
bool feed_new(api_request *request, const feed_start *start);

/* For the store to attach. */
live_listener *feed_listener(struct feed *events);

/* A step, for a request that has its `feed` and its `map`. Starts the stream. */
void feed_serve(exchange *http);

/* Changes on a reload, and when a replica loses or regains its database: these wake nobody. */
uint64_t feeds_generation(http_server *http);

#endif
