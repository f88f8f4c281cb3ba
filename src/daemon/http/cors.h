/* Which web pages may call the API from another origin. */
#ifndef DAEMON_HTTP_CORS_H
#define DAEMON_HTTP_CORS_H

#include "daemon/http/reply_head.h"
#include "daemon/http/server.h"

bool cors_origin_check(const char *origin, problem *error);

/* Adds nothing unless the origin is allowed. It is the request's Origin header, and may be NULL. */
void cors_add_headers(const http_server *server, const char *origin, bool is_preflight,
                      reply_head *head);

#endif
