/*
 * The body of a reply that reports a problem.
 *
 * A browser's EventSource gives up for good on any status but 200. So when a failure is temporary,
 * such a client gets an event stream that says when to retry, and then ends.
 */
#ifndef DAEMON_HTTP_FAILURE_H
#define DAEMON_HTTP_FAILURE_H

#include "base/problem.h"
#include "base/writer.h"

#define EVENT_STREAM_TYPE "text/event-stream"

typedef struct failure_head {
    unsigned status;
    const char *content_type;
    bool is_temporary; /* the reply should have a Retry-After */
} failure_head;

/* `stream_accept` is the Accept header of a request for an event stream, and otherwise NULL. */
failure_head failure_write(writer *out, const problem *error, const char *stream_accept);

#endif
