/*
 * Drops clients that take too long. libmicrohttpd's own timeout is for silence only, so a byte a
 * second would hold a connection for ever. A long body or reply earns time as it moves, as in a
 * leaky bucket: the client may fall behind the setting min-rate by the timeout, and no more.
 */
#ifndef DAEMON_HTTP_TRANSPORT_DEADLINE_H
#define DAEMON_HTTP_TRANSPORT_DEADLINE_H

#include "daemon/http/transport/event_loop.h"

/* While others need its connection or its memory, this is all the time that a slow client gets. */
#define PRESSED_PATIENCE (2 * SECOND)

void deadlines_enforce(loop *self, nanoseconds now);

#endif
