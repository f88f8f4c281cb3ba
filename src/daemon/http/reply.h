/* Sends replies. Unless it says otherwise, each function is for a step, and ends the exchange. */
#ifndef DAEMON_HTTP_REPLY_H
#define DAEMON_HTTP_REPLY_H

#include "daemon/http/exchange.h"

/* Sends the exchange's `error`. */
void reply_problem(exchange *request);

/* Sends the loop's `out`, and empties it. If that is empty, it sends the exchange's `reply`. */
void reply_written(exchange *request);

/* Sends the exchange's problem if it has failed, and else its `reply`. */
void reply_outcome(exchange *request);

void reply_empty(exchange *request, unsigned status);

/*
 * Adds the headers that every reply needs, and sends a body that outlasts the exchange. A 304 gives
 * only the body's length.
 */
void reply_send(exchange *request, reply_head *head, const char *body, size_t size);

/* The first and last parts of reply_send, for a reply that libmicrohttpd does not send. */
void reply_add_common_headers(const exchange *request, reply_head *head, size_t size);
void reply_record(exchange *request, unsigned status, size_t size);

/*
 * For when libmicrohttpd ends an exchange with an error. It builds a reply's headers in what the
 * request has left of the connection's memory, and closes in silence if they do not fit, though a
 * write may have been made. That cannot be foreseen, since it does not tell how far it has read
 * ahead. This sends such a reply straight to the socket, or a problem in place of a large read.
 */
void reply_rescue(exchange *request);

/* For a worker. Compresses the exchange's `reply`, if it is large and the client accepts gzip. */
void reply_compress(exchange *request);

#endif
