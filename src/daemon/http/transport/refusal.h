/*
 * Turns away connections past max-connections; libmicrohttpd would just leave them to wait. Each
 * gets a moment to send its request, since a browser's EventSource needs a reply of its own.
 */
#ifndef DAEMON_HTTP_TRANSPORT_REFUSAL_H
#define DAEMON_HTTP_TRANSPORT_REFUSAL_H

#include "daemon/http/server.h"
#include "daemon/http/transport/linger.h"

enum {
    UNANSWERED_MAX = 16,
    REFUSALS_WATCHED_MAX = UNANSWERED_MAX + LINGERING_MAX
};

/* One thread's. It starts zeroed, apart from `server`. */
typedef struct refusals {
    const http_server *server;
    size_t count;
    struct unanswered {
        int socket;
        nanoseconds deadline;
    } waiting[UNANSWERED_MAX];
    lingering answered;
} refusals;

static inline bool refusals_have_room(const refusals *all)
{
    return all->count < UNANSWERED_MAX;
}

/* Takes over a socket that was just accepted. There must be room. */
void refusals_add(refusals *all, int socket);

/* Writes what to poll for, and returns how many that is. */
size_t refusals_watch(const refusals *all, struct pollfd *watched);

/* Answers those that have sent a request or run out of time. */
void refusals_answer(refusals *all, nanoseconds now);

/* Answers the rest, and closes them all. */
void refusals_close(refusals *all);

#endif
