/* The main thread's work: it deals new connections to the loops, and acts on signals. */
#ifndef DAEMON_HTTP_TRANSPORT_ACCEPTOR_H
#define DAEMON_HTTP_TRANSPORT_ACCEPTOR_H

#include "daemon/http/transport/listening.h"
#include "daemon/server.h"

/* Call before any thread starts, so that the signals wait for acceptor_run. */
void acceptor_hold_signals(void);

/* Returns on SIGTERM or SIGINT, after which a second one ends the process at once. */
bool acceptor_run(server *shared, const listeners *sockets, problem *error);

#endif
