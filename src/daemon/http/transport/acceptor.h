/* Accepts connections on the main thread, and deals them to the event loops in turn. */
#ifndef DAEMON_HTTP_TRANSPORT_ACCEPTOR_H
#define DAEMON_HTTP_TRANSPORT_ACCEPTOR_H

#include "daemon/http/transport/listening.h"
#include "daemon/http/transport/refusal.h"

#define ACCEPTOR_TICK (250 * MILLISECOND)

/* Starts zeroed, apart from `sockets` and both `server`s. Close `refused` at the end. */
typedef struct acceptor {
    http_server *server;
    const listening_set *sockets;
    size_t next_loop;
    refusals refused;
} acceptor;

/* Waits for up to ACCEPTOR_TICK, and takes what has come. True if `interruption` is readable. */
bool acceptor_turn(acceptor *self, int interruption);

#endif
