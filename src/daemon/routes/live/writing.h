/* PUT, PATCH and DELETE. */
#ifndef DAEMON_ROUTES_LIVE_WRITING_H
#define DAEMON_ROUTES_LIVE_WRITING_H

#include "daemon/service/request.h"

/* Before the body is read, so that only the token's holder can make the daemon keep one. */
bool writing_admit(api_request *request);

void writing_serve(exchange *http);

#endif
