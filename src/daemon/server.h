/* Starts and stops the daemon's threads, in the order in which they depend on each other. */
#ifndef DAEMON_SERVER_H
#define DAEMON_SERVER_H

#include "daemon/service/service.h"

/* For a service whose `config` and `files` are set. Stop it even on failure. */
bool server_start(service *shared, problem *error);

/* Finishes the requests under way first. */
void server_stop(service *shared);

#endif
