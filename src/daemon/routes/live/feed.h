/*
 * What one event stream says, as the text of server-sent events. A feed holds one event at a time,
 * and fetches the next when that one has been read.
 */
#ifndef DAEMON_ROUTES_LIVE_FEED_H
#define DAEMON_ROUTES_LIVE_FEED_H

#include "daemon/server.h"
#include "store/live/listener.h"

/* Starts zeroed, apart from the listener's position and `has_long_ids`. */
typedef struct feed {
    live_listener listener; /* for a file's map it is never attached, and only keeps the place */
    bool has_long_ids;      /* each is an ETag without its quotes, as opposed to a bare version */
    bool needs_heartbeat;
    bool has_ended;

    server *shared;
    char *file_name; /* NULL for a stored map */

    /* The present event: the heading, then any patch and the blank line after it. */
    char heading[160];
    patch *change;
    size_t taken;
} feed;

/* `map` is the one that the request found. False when out of memory. */
bool feed_open(feed *events, server *shared, const map_version *map);

/* Gives the length, which is less than `room` only if there is no more for now. */
size_t feed_read(feed *events, char *buffer, size_t room);

/* Also for one that was never opened. */
void feed_close(feed *events, server *shared);

#endif
