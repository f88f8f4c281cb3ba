/* A map's changes, as server-sent events. */
#ifndef DAEMON_LIVE_EVENTS_H
#define DAEMON_LIVE_EVENTS_H

#include "daemon/exchange.h"

void events_serve(exchange *request);

#endif
