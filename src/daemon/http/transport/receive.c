/* Collects a request from libmicrohttpd's callbacks, and runs its steps. */
#include "daemon/http/transport/receive.h"

#include "daemon/http/headers.h"
#include "daemon/http/reply.h"
#include "daemon/http/stream.h"

#include <stdlib.h>

void *receive_first_line(void *context, const char *url, struct MHD_Connection *connection)
{
    (void)context, (void)url;
    client *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!peer)
        return NULL;
    if (peer->phase == CLIENT_IDLE)
        client_enter(peer, CLIENT_RECEIVING, peer->home->last_turn);
    http_server *server = peer->home->server;
    exchange *request = memset(&peer->current, 0, server->handler->request_size);
    request->peer = peer;
    request->server = server;
    request->error = &peer->error;
    request->body_limit = (size_t)server->options->max_body;
    request->reply.quota = &server->memory;
    return request;
}

size_t receive_escaped(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static bool fits_limit(exchange *request, uint64_t length)
{
    return length <= request->body_limit ||
           problem_too_large(request->error, request->body_limit,
                             request->method == METHOD_PUT ? "max-upload" : "max-body");
}

/* A reply before the whole request has been read ends the connection. */
static void refuse_at_once(exchange *request)
{
    request->arrived = clock_now();
    request->peer->lingers = true;
    reply_problem(request);
}

static void begin(exchange *request)
{
    if (!headers_read(request)) {
        refuse_at_once(request);
        return;
    }
    const char *announced = request->headers.content_length;
    uint64_t length = announced ? strtoull(announced, NULL, 10) : 0;
    if ((length > 0 || request->headers.transfer_encoding) &&
        !headers_leave_room_for_body(request)) {
        refuse_at_once(request);
        return;
    }
    request->has_failed = !headers_admit(request) || !request->server->handler->route(request) ||
                          !fits_limit(request, length);
    if (request->has_failed && length > SMALL_MESSAGE)
        refuse_at_once(request);
}

/* A body counts against the memory quota from when it stops being small. */
static bool keep(exchange *request, const char *data, size_t size)
{
    writer *body = &request->body;
    if (!body->quota && body->length + size > SMALL_MESSAGE) {
        if (!quota_take(&request->server->memory, body->capacity))
            return problem_out_of_memory(request->error);
        body->quota = &request->server->memory;
    }
    write_bytes(body, data, size);
    return !body->failed || problem_out_of_memory(request->error);
}

/* No reply can be queued in mid-upload, so the rest of a refused body is thrown away, to a cap. */
static bool take_data(exchange *request, const char *data, size_t size)
{
    const uint64_t discard_max = 64 << 20;
    request->received += size;
    if (!request->has_failed)
        request->has_failed = !fits_limit(request, request->received) || !keep(request, data, size);
    if (request->has_failed)
        writer_free(&request->body);
    return request->received <= request->body_limit + discard_max;
}

static void finish_arriving(exchange *request)
{
    request->arrived = clock_now();
    request->peer->has_asked = true;
    client_enter(request->peer, CLIENT_WORKING, request->arrived);
    if (request->has_failed)
        request->next = reply_problem;
}

enum MHD_Result receive_request(void *context, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *data,
                                size_t *size, void **attached)
{
    (void)context, (void)connection;
    exchange *request = *attached;
    if (!request || request->peer->phase == CLIENT_DROPPED)
        return MHD_NO;
    if (!request->path) {
        request->path = path;
        request->method_name = method;
        request->version = version;
        request->method = method_named(method);
        begin(request);
    } else if (*size > 0) {
        size_t taken = *size;
        *size = 0;
        return take_data(request, data, taken) ? MHD_YES : MHD_NO;
    } else {
        if (!request->arrived)
            finish_arriving(request);
        request->next(request);
    }
    return request->peer->phase == CLIENT_DROPPED ? MHD_NO : MHD_YES;
}

void receive_end(void *context, struct MHD_Connection *connection, void **attached,
                 enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection;
    exchange *request = *attached;
    if (!request)
        return;
    *attached = NULL;
    client *peer = request->peer;
    if (why == MHD_REQUEST_TERMINATED_WITH_ERROR && peer->phase != CLIENT_DROPPED) {
        peer->lingers = true;
        reply_rescue(request);
    }
    if (why == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        response_recycle(&peer->home->responses, &request->queued);
    else
        response_release(&request->queued);
    free(request->headers.joined);
    writer_free(&request->body);
    writer_free(&request->reply);
    stream_free(request->stream);
    request->server->handler->on_end(request);
    /* Idling starts after the request arrived, or its bytes would seem to be the next one's. */
    nanoseconds turn = peer->home->last_turn;
    if (peer->phase != CLIENT_DROPPED)
        client_enter(peer, CLIENT_IDLE, turn > peer->since ? turn : peer->since);
}
