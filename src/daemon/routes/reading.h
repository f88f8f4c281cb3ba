/*
 * Serves a request that only reads. It is tried on its event loop first, for a moment. If that is
 * not enough, it starts again on a worker.
 */
#ifndef DAEMON_ROUTES_READING_H
#define DAEMON_ROUTES_READING_H

#include "daemon/routes/route.h"

/* Serves the request with its route's reader. */
void reading_serve(exchange *http);

#endif
