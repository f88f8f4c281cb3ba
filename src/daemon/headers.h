/* A request's headers: the ones that matter, and whether to trust them. */
#ifndef DAEMON_HEADERS_H
#define DAEMON_HEADERS_H

#include "daemon/exchange.h"

/* Fails if a proxy and this server could disagree on where the request ends, or whom it is for. */
bool headers_read(exchange *request, const char *version);

/* Fails for a value of allow-host that no Host could match. */
bool host_name_check(const char *name, problem *error);

/* Fails if the request is for a host that is not served, or its body is compressed. */
bool headers_admit(exchange *request);

bool headers_accept_gzip(const request_headers *headers);

#endif
