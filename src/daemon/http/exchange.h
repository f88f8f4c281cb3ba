/* A client's connection, and the request that it is making. */
#ifndef DAEMON_HTTP_EXCHANGE_H
#define DAEMON_HTTP_EXCHANGE_H

#include "daemon/server.h"

#include <microhttpd.h>

/* A body or reply up to this size needs none of the shared memory, so it is never refused. */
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

/* NULL where the request has none. */
typedef struct request_headers {
    const char *host, *content_length, *transfer_encoding, *content_encoding;
    const char *origin, *accept_encoding, *authorization;
    const char *if_match, *if_none_match, *last_event_id;
    char *joined; /* holds the lists that came on several lines */
} request_headers;

/* A reply that libmicrohttpd has been given. */
typedef struct queued_reply {
    struct MHD_Response *response;
    unsigned status;
    const char *body; /* NULL if only the response has it */
    size_t size;
} queued_reply;

typedef struct exchange exchange;

/* Runs on the exchange's own loop, and either replies or suspends it. */
typedef void exchange_step(exchange *request);

/* One request and its reply. While it is suspended, whoever will resume it may use it. */
struct exchange {
    struct client *peer;
    server *shared;
    problem *error;

    const char *method_name, *path, *version; /* as they were sent */
    http_method method;
    request_headers headers;
    const struct route *route;
    const query *asked;
    size_t label;   /* what the metrics count it as */
    char *map_name; /* NULL unless the route has one */
    writer body;
    size_t body_limit;
    uint64_t received; /* bytes of body, kept or not */
    bool has_failed;   /* `error` is the reply */
    nanoseconds arrived, deadline;

    int64_t min_version;
    map_version *map; /* the version that it is about; released when the exchange ends */
    bool wants_other_map;
    bool is_personal;              /* what the reply shows depends on who asks */
    char key[LIVE_KEY_LENGTH + 1]; /* that a PUT made */
    struct event_stream *events;   /* until it has started */
    unsigned status;               /* 0 stands for 200 */
    writer reply;                  /* if it is large, or made on another thread */
    bool is_compressed;
    bool has_own_etag; /* the reply has one, though it is about no map */
    queued_reply queued;
    uint64_t credited; /* bytes moved that have earned the client more time */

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
    nanoseconds since, probed;
    bool has_asked; /* a whole request has arrived on it */
    bool is_on_loopback;
    bool lingers; /* it was refused while it was still sending */
    int socket;
    struct loop *home;
    struct MHD_Connection *connection;
    struct event_stream *successor; /* takes the socket over when libmicrohttpd has done with it */
    task mail;
    TAILQ_ENTRY(client) nap_link;

    exchange current;
    char map_name[3 * MAP_NAME_MAX + 1]; /* room for one in which each byte is escaped */
    problem error;
} client;

static inline void client_enter(client *peer, client_phase phase, nanoseconds now)
{
    peer->phase = phase;
    peer->since = peer->probed = now;
}

/* Ends the connection at its loop's next turn, unless it is suspended. */
void client_drop(client *peer);

/* From a step. `next` runs once somebody has called exchange_resume, which they must. */
void exchange_suspend(exchange *request, exchange_step *next);

/* From any thread, once for each suspension. The exchange is then its loop's again. */
void exchange_resume(exchange *request);

/* From a step. Has the pool call `run`, which resumes it. Replies overloaded if the pool is full.
 */
void exchange_offload(exchange *request, void (*run)(task *work, workspace *space),
                      exchange_step *next);

/* Undoes percent escapes in place. False if one stands for a NUL, which would cut the text short.
 */
bool unescape(char *text);

#endif
