/* A client's connection, and the request that it is making. */
#ifndef DAEMON_HTTP_EXCHANGE_H
#define DAEMON_HTTP_EXCHANGE_H

#include "daemon/http/loop.h"

#include <microhttpd.h>

/* A body or reply up to this size is outside the memory quota, so it is never refused. */
enum {
    SMALL_MESSAGE = 16 * 1024
};

typedef enum http_method {
    METHOD_OTHER = 0,
    METHOD_GET = 1, /* and HEAD */
    METHOD_POST = 2,
    METHOD_PUT = 4,
    METHOD_PATCH = 8,
    METHOD_DELETE = 16,
    METHOD_OPTIONS = 32
} http_method;

/* The headers that the server acts on. Each is NULL if the request has none. */
typedef struct request_headers {
    const char *host, *content_length, *transfer_encoding, *content_encoding;
    const char *origin, *accept_encoding, *authorization;
    const char *if_match, *if_none_match, *last_event_id;
    char *joined; /* holds the lists that came on several lines */
} request_headers;

/* One step in serving a request. It runs on the exchange's loop, and replies or suspends it. */
typedef void exchange_step(exchange *request);

/* One request and its reply. While it is suspended, whoever will resume it may use it. */
struct exchange {
    struct client *peer;
    http_server *server;
    problem *error;

    const char *method_name, *path, *version; /* as they were sent */
    http_method method;
    request_headers headers;
    writer body;
    size_t body_limit;
    uint64_t received;   /* bytes of body, kept or not */
    bool has_failed;     /* `error` is the reply */
    nanoseconds arrived; /* when its last byte did */

    /* The handler describes the reply with these. Any of them may stay zero. */
    unsigned status;          /* 0 stands for 200 */
    const char *content_type; /* NULL stands for JSON */
    const char *etag;         /* a strong one, with its quotes */
    bool is_private;          /* what the reply shows depends on who asks */
    bool never_changes;       /* so a cache may keep it even without an ETag */
    struct reply_header extra_header;
    writer reply; /* if it is large, or made on another thread */

    bool is_compressed;
    response queued;             /* what libmicrohttpd has been given to send */
    struct event_stream *stream; /* until it has started */
    uint64_t credited;           /* bytes moved that have earned the client more time */

    exchange_step *next;
    task work;
};

typedef enum client_phase {
    CLIENT_IDLE,
    CLIENT_RECEIVING,
    CLIENT_WORKING, /* no deadline of the connection's applies */
    CLIENT_SENDING,
    CLIENT_DROPPED
} client_phase;

typedef struct client {
    LIST_ENTRY(client) link;
    client_phase phase;
    nanoseconds since;   /* when the phase began, moved on by the time that the client has earned */
    nanoseconds checked; /* when the kernel was last asked whether a request has begun */
    bool has_asked;      /* a whole request has arrived on it */
    bool is_on_loopback;
    bool lingers; /* it was refused while it was still sending */
    int socket;
    loop *home;
    struct MHD_Connection *connection;
    struct event_stream *successor; /* takes the socket over when libmicrohttpd has done with it */
    task resumption;
    TAILQ_ENTRY(client) sleep_link;
    problem error;

    exchange current; /* last, since the rest of the handler's struct follows it */
} client;

typedef LIST_HEAD(client_list, client) client_list;

static inline void client_enter(client *peer, client_phase phase, nanoseconds now)
{
    peer->phase = phase;
    peer->since = peer->checked = now;
}

/* Ends the connection at its loop's next turn, unless it is suspended. */
void client_drop(client *peer);

/* From a step. `next` runs once somebody has called exchange_resume, which they must. */
void exchange_suspend(exchange *request, exchange_step *next);

/* From any thread, once for each suspension. The exchange is then its loop's again. */
void exchange_resume(exchange *request);

#define EXCHANGE_SLEEP (10 * MILLISECOND)

/* From a step. Suspends the exchange for EXCHANGE_SLEEP, and then runs `next`. */
void exchange_sleep(exchange *request, exchange_step *next);

/*
 * From a step. Suspends the exchange, and has a worker call `run`, which must resume it. If the
 * workers' queue is full, it does neither and gives false.
 */
bool exchange_offload(exchange *request, void (*run)(task *work, workspace *space),
                      exchange_step *next);

static inline bool exchange_is_head(const exchange *request)
{
    return strcmp(request->method_name, MHD_HTTP_METHOD_HEAD) == 0;
}

static inline bool exchange_is_read(const exchange *request)
{
    return request->method & (METHOD_GET | METHOD_POST);
}

http_method method_named(const char *name);

typedef struct method_list {
    char text[64];
} method_list;

/* A set of methods as the value of an Allow header. */
method_list method_names(unsigned set);

/* Undoes percent escapes in place. False if one is a NUL, which would cut the text short. */
bool unescape(char *text);

#endif
