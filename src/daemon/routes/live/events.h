/* A map's changes, as server-sent events. */
#ifndef DAEMON_ROUTES_LIVE_EVENTS_H
#define DAEMON_ROUTES_LIVE_EVENTS_H

#include "daemon/http/exchange.h"

void events_serve(exchange *request);

/* Whether the exchange's problem is to go as a stream that says when to retry. */
bool events_take_retry(const exchange *request);

#endif
