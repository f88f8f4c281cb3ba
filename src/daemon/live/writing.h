/* PUT, PATCH and DELETE. */
#ifndef DAEMON_LIVE_WRITING_H
#define DAEMON_LIVE_WRITING_H

#include "daemon/exchange.h"

/* Before the body is read, so that only the token's holder can make the daemon keep one. */
bool writing_admit(exchange *request);

void writing_serve(exchange *request);

#endif
