/*
 * What the threads of an HTTP server share: its options, its counts, and the handler that gives
 * requests their meaning.
 */
#ifndef DAEMON_HTTP_SERVER_H
#define DAEMON_HTTP_SERVER_H

#include "base/clock.h"
#include "base/text.h"
#include "base/thread_pool.h"

#include <stdatomic.h>

typedef struct exchange exchange;

/* Each is the setting of the same name. Sizes are in bytes. */
typedef struct http_options {
    text_list cors, hosts;
    int64_t threads, max_connections, max_header, max_body;
    int64_t min_rate; /* in bytes a second */
    nanoseconds receive_timeout, send_timeout, idle_timeout, heartbeat;
} http_options;

typedef struct http_server http_server;

/* The program behind the server. An exchange's own loop makes all the calls that concern it. */
typedef struct http_handler {
    size_t request_size; /* of its own struct, which starts with the exchange and starts zeroed */
    const char *exposed_headers; /* that a page from another origin may read */

    /* Before the body is read. Sets the exchange's `next`, or else its problem. */
    bool (*route)(exchange *request);
    void (*on_problem)(exchange *request);
    void (*on_reply)(exchange *request, unsigned status, size_t size, nanoseconds took);
    void (*on_end)(exchange *request);

    /* Whether a GET of the target asks for an event stream. The main thread calls it. */
    bool (*is_stream_target)(const char *target);
    /* A number that changes whenever every event stream should be read again. */
    uint64_t (*stream_generation)(http_server *server);
} http_handler;

struct http_server {
    const http_options *options;
    const http_handler *handler;
    thread_pool *workers;
    memory_quota memory; /* for large bodies and replies */

    struct loop **loops;
    size_t loop_count;

    int64_t max_connections; /* the option, or what the limit on descriptors allows */
    _Atomic int64_t connections, streams;
    _Atomic uint64_t refused_connections, slow_clients;
    atomic_bool stopping;
};

/* All the time that a slow client gets while the server is under pressure. */
#define TIMEOUT_UNDER_PRESSURE (2 * SECOND)

/* Whether connections or memory are running out, so that slow clients should make way. */
static inline bool is_under_pressure(const http_server *server)
{
    return server->connections >= server->max_connections - server->max_connections / 10 ||
           server->memory.used > server->memory.limit / 2;
}

#endif
