/* The conditions on a write (RFC 9110, section 13). To ignore one could lose a map. */
#ifndef DAEMON_ROUTES_LIVE_CONDITIONS_H
#define DAEMON_ROUTES_LIVE_CONDITIONS_H

#include "daemon/http/exchange.h"

/*
 * Fails unless If-Match and If-None-Match are each absent, "*" or a list of ETags, and no other
 * header asks for a condition.
 */
bool conditions_check_headers(exchange *request);

/* Fails if a condition follows a chunked body. */
bool conditions_check_trailers(exchange *request);

#endif
