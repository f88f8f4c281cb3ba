/*
 * Closing a socket whose peer is still sending resets the connection, and the peer never reads why
 * it was refused. Such sockets are drained here for a moment first.
 */
#ifndef DAEMON_HTTP_TRANSPORT_LINGER_H
#define DAEMON_HTTP_TRANSPORT_LINGER_H

#include "base/clock.h"

#include <poll.h>
#include <stddef.h>

enum {
    LINGERING_MAX = 16
};

/* One thread's. It starts zeroed. */
typedef struct lingering {
    size_t count;
    int sockets[LINGERING_MAX];
    nanoseconds since[LINGERING_MAX];
} lingering;

/* Takes over the socket, whose reply has been sent. */
void linger_on(lingering *all, int socket);

/* Writes what to poll for, and returns how many that is. */
size_t linger_watch(const lingering *all, struct pollfd *watched);

/* Discards what has arrived, and closes the sockets that are done. */
void linger_drain(lingering *all, nanoseconds now);

void linger_close(lingering *all);

#endif
