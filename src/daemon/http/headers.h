/* Reads a request's headers, and refuses those that are ambiguous or meant for another host. */
#ifndef DAEMON_HTTP_HEADERS_H
#define DAEMON_HTTP_HEADERS_H

#include "daemon/http/exchange.h"

/*
 * Fills in the exchange's `headers`, trimmed, and takes any scheme and host off its path. Fails if
 * a proxy and this server could disagree on where the request ends, or whom it is for.
 */
bool headers_read(exchange *request);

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
