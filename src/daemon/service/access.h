/* Who is asking: the holder of the token, of a map's key, or of neither. */
#ifndef DAEMON_SERVICE_ACCESS_H
#define DAEMON_SERVICE_ACCESS_H

#include "daemon/service/request.h"

live_credentials access_credentials(const api_request *request);

#endif
