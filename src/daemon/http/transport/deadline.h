/*
 * Drops clients that take too long. libmicrohttpd's own timeout is for silence only, so a byte a
 * second would hold a connection for ever. A long body or reply earns time as it moves, as in a
 * leaky bucket: the client may fall behind the setting min-rate by the timeout, and no more.
 */
#ifndef DAEMON_HTTP_TRANSPORT_DEADLINE_H
#define DAEMON_HTTP_TRANSPORT_DEADLINE_H

#include "daemon/http/exchange.h"

void deadlines_enforce(http_server *server, client_list *clients, nanoseconds now);

#endif
