/*
 * The main thread's work while the daemon serves: it accepts connections, acts on signals, and
 * reports to systemd.
 */
#ifndef DAEMON_SUPERVISOR_H
#define DAEMON_SUPERVISOR_H

#include "daemon/http/transport/listening.h"
#include "daemon/service/service.h"

/* Call it before any thread starts, so that the signals wait for supervisor_run. */
void supervisor_hold_signals(void);

/* Returns on SIGTERM or SIGINT, after which a second one ends the process at once. */
bool supervisor_run(service *shared, const listening_set *sockets, problem *error);

#endif
