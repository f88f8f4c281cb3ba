/*
 * Drops clients that take too long. libmicrohttpd's own timeout is for silence only, so a byte a
 * second would hold a connection for ever.
 */
#ifndef DAEMON_DEADLINE_H
#define DAEMON_DEADLINE_H

#include "daemon/loop.h"

/* While others need its connection or its memory, this is all the time that a slow client gets. */
#define PRESSED_PATIENCE (2 * SECOND)

void deadlines_enforce(loop *self, nanoseconds now);

#endif
