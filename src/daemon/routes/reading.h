/*
 * Serves a request that only reads. It is tried on its event loop first, for a moment. If that is
 * not enough, it starts again on a worker.
 */
#ifndef DAEMON_ROUTES_READING_H
#define DAEMON_ROUTES_READING_H

#include "daemon/http/exchange.h"

/* A request's parameters, without `key` and `min_version`. They last for one try. */
typedef struct parameters {
    text_parameter *texts; /* from the query string */
    size_t count;
    json_t *body; /* of a POST, which has no texts; otherwise NULL */
} parameters;

/* Writes the reply to the job's writer, or sets its problem. Any thread may be the one to call. */
typedef bool reader(exchange *request, query_job *job, const parameters *given);

/* Serves the request with its route's reader. */
void reading_serve(exchange *request);

#endif
