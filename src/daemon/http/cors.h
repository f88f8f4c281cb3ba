/* Which web pages may call the API from another origin. */
#ifndef DAEMON_HTTP_CORS_H
#define DAEMON_HTTP_CORS_H

#include "daemon/http/exchange.h"

bool cors_origin_check(const char *origin, problem *error);

/* The value for Access-Control-Allow-Origin, or NULL. `origin` may be NULL. */
const char *cors_allowed_origin(const text_list *allowed, const char *origin);

/* Adds nothing unless some origin is allowed. */
bool cors_add_headers(const exchange *request, struct MHD_Response *response);

#endif
