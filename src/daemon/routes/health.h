/* The route /healthz. */
#ifndef DAEMON_ROUTES_HEALTH_H
#define DAEMON_ROUTES_HEALTH_H

#include "daemon/http/exchange.h"

exchange_step serve_health;

#endif
