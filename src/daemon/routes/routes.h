/* The table of routes, as the handler behind the HTTP server. */
#ifndef DAEMON_ROUTES_ROUTES_H
#define DAEMON_ROUTES_ROUTES_H

#include "daemon/http/server.h"

extern const http_handler routes_handler;

#endif
