/*
 * Passing failures, as told to a client of server-sent events. An EventSource gives up for good on
 * any status but 200, so it gets a stream that says when to come back, and ends.
 */
#ifndef DAEMON_HTTP_FAILURE_H
#define DAEMON_HTTP_FAILURE_H

#include "base/problem.h"
#include "base/writer.h"

#define EVENT_STREAM_TYPE "text/event-stream"

/* Whether to tell of the problem in that way. `accept` is the request's header, or NULL. */
bool retry_suits(const problem *error, const char *accept);

/* A reply's whole body, and its Content-Type: such a stream, or else the problem alone. */
void write_failure(writer *out, const problem *error, bool is_stream);
const char *failure_type(bool is_stream);

#endif
