/* A request's headers: the ones that matter, and whether to trust them. */
#ifndef DAEMON_HTTP_HEADERS_H
#define DAEMON_HTTP_HEADERS_H

#include "daemon/http/exchange.h"

/*
 * Leaves the values without white space round them, and the path without a scheme or host. Fails if
 * a proxy and this server could disagree on where the request ends, or whom it is for.
 */
bool headers_read(exchange *request, const char *version);

/* Fails if the headers so fill the connection's memory that a body could not be read through it. */
bool headers_leave_room_for_body(exchange *request);

/* Sets the problem that the headers are too large, and returns false. */
bool headers_refuse_size(exchange *request);

/* Fails for a value of allow-host that no Host could match. */
bool host_name_check(const char *name, problem *error);

/* Fails if the request is for a host that is not served, or its body is compressed. */
bool headers_admit(exchange *request);

bool headers_accept_gzip(const request_headers *headers);

#endif
