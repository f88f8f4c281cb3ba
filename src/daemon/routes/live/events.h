/* A map's changes, as server-sent events. */
#ifndef DAEMON_ROUTES_LIVE_EVENTS_H
#define DAEMON_ROUTES_LIVE_EVENTS_H

#include "daemon/http/exchange.h"

void events_serve(exchange *http);

#endif
