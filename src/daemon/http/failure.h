/*
 * A reply that reports a problem.
 *
 * A browser's EventSource gives up for good on any status but 200. So when a failure is temporary,
 * such a client gets an event stream that says when to retry, and then ends.
 */
#ifndef DAEMON_HTTP_FAILURE_H
#define DAEMON_HTTP_FAILURE_H

#include "base/problem.h"
#include "base/writer.h"
#include "daemon/http/reply_head.h"

#define EVENT_STREAM_TYPE "text/event-stream"

/*
 * Fills an empty head, and writes the body. `stream_accept` is the Accept header of a request for
 * an event stream, and otherwise NULL.
 */
void failure_write(reply_head *head, writer *body, const problem *error, const char *stream_accept);

#endif
