/* Serves a request that only reads. */
#ifndef DAEMON_ROUTES_READING_H
#define DAEMON_ROUTES_READING_H

#include "daemon/routes/route.h"

/* Serves the request with its route's reader. */
void reading_serve(exchange *http);

#endif
