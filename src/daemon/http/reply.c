/* Turns the outcome of an exchange into a response, compressed with gzip if it is large. */
#include "daemon/http/reply.h"

#include "daemon/http/caching.h"
#include "daemon/http/cors.h"
#include "daemon/http/failure.h"
#include "daemon/http/headers.h"
#include "daemon/http/raw_reply.h"

#define ZLIB_CONST
#include <zlib.h>

void reply_add_common_headers(const exchange *request, reply_head *head, size_t size)
{
    if (request->extra_header.name)
        head_add(head, request->extra_header.name, request->extra_header.value);
    caching_add_headers(request, head, size);
    cors_add_headers(request->server, request->headers.origin, request->method == METHOD_OPTIONS,
                     head);
    if (request->server->stopping)
        head_add(head, "Connection", "close");
}

/* The length of what the client gets. */
static size_t body_size(const response *made)
{
    return made->status == MHD_HTTP_NOT_MODIFIED ? 0 : made->size;
}

/* The exchange holds the response until it ends, in case of reply_rescue. */
static void queue(exchange *request, response made)
{
    client *peer = request->peer;
    request->queued = made;
    if (made.object && MHD_queue_response(peer->connection, made.status, made.object) == MHD_YES)
        reply_record(request, made.status, body_size(&made));
    else
        client_drop(peer);
}

void reply_record(exchange *request, unsigned status, size_t size)
{
    client *peer = request->peer;
    nanoseconds now = clock_now();
    client_enter(peer, CLIENT_SENDING, now);
    writer_free(&request->body);
    request->server->handler->on_reply(request, status, size, now - request->arrived);
}

void reply_send(exchange *request, reply_head *head, const char *body, size_t size)
{
    reply_add_common_headers(request, head, size);
    queue(request, response_borrowing(head, body, size));
}

void reply_empty(exchange *request, unsigned status)
{
    reply_send(request, &(reply_head){.status = status}, "", 0);
}

/* Makes a response of the loop's `out`, and empties that. */
static response take_written(exchange *request, reply_head *head)
{
    loop *home = request->peer->home;
    writer *out = &home->out;
    reply_add_common_headers(request, head, out->length);
    response made = out->failed ? (response){0}
                                : response_copying(&home->responses, head, out->data, out->length);
    writer_clear(out);
    return made;
}

/* The Accept header, if the request is for an event stream. */
static const char *stream_accept(const exchange *request)
{
    if (!request->content_type || strcmp(request->content_type, EVENT_STREAM_TYPE) != 0)
        return NULL;
    return MHD_lookup_connection_value(request->peer->connection, MHD_HEADER_KIND,
                                       MHD_HTTP_HEADER_ACCEPT);
}

static response problem_response(exchange *request)
{
    writer *out = &request->peer->home->out;
    writer_free(&request->reply);
    request->is_compressed = false;
    writer_clear(out);
    reply_head head = {0};
    failure_write(&head, out, request->error, stream_accept(request));
    request->server->handler->on_problem(request);
    return take_written(request, &head);
}

void reply_problem(exchange *request)
{
    queue(request, problem_response(request));
}

/*
 * libmicrohttpd builds the headers in the loop's turn in which the reply is queued, so only an
 * error in that turn counts. If its cause was the socket instead, sending again does no harm.
 */
void reply_rescue(exchange *request)
{
    const client *peer = request->peer;
    response *queued = &request->queued;
    if (!queued->object || peer->phase != CLIENT_SENDING || peer->since < peer->home->last_turn)
        return;
    /* The socket may not take all of a large reply. But a write has been made, and must say so. */
    if (body_size(queued) > SMALL_MESSAGE && exchange_is_read(request)) {
        response_release(queued);
        headers_refuse_size(request);
        *queued = problem_response(request);
        if (!queued->object)
            return;
    }
    reply_head head = {0};
    response_read_head(queued, &head);
    raw_reply_send(peer->socket, &head, (text_span){queued->body, body_size(queued)},
                   exchange_is_head(request));
}

static bool would_compress(const exchange *request)
{
    return request->reply.length > SMALL_MESSAGE && request->reply.length <= UINT32_MAX / 2 &&
           headers_accept_gzip(&request->headers);
}

static bool gzip(const writer *plain, writer *packed)
{
    enum {
        GZIP_WINDOW = 16 + MAX_WBITS,
        MEMORY_LEVEL = 8,
        CHUNK = 64 * 1024
    };
    z_stream stream = {.next_in = (const Bytef *)plain->data, .avail_in = (uInt)plain->length};
    int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    while (status == Z_OK && (stream.next_out = (Bytef *)writer_reserve(packed, CHUNK))) {
        stream.avail_out = CHUNK;
        status = deflate(&stream, Z_FINISH);
        packed->length += CHUNK - stream.avail_out;
    }
    deflateEnd(&stream);
    return status == Z_STREAM_END;
}

/* If memory is short, the reply goes uncompressed. */
void reply_compress(exchange *request)
{
    if (!would_compress(request))
        return;
    writer packed = {.quota = request->reply.quota};
    request->is_compressed = gzip(&request->reply, &packed);
    writer_free(request->is_compressed ? &request->reply : &packed);
    if (request->is_compressed)
        request->reply = packed;
}

static void describe_content(const exchange *request, reply_head *head)
{
    const char *type = request->content_type;
    head->status = request->status ? request->status : MHD_HTTP_OK;
    head_add(head, "Content-Type", type ? type : "application/json");
    if (request->is_compressed)
        head_add(head, "Content-Encoding", "gzip");
}

void reply_outcome(exchange *request)
{
    writer *reply = &request->reply;
    if (reply->failed && !request->has_failed)
        problem_out_of_memory(request->error);
    if (reply->failed || request->has_failed) {
        reply_problem(request);
    } else if (request->status == MHD_HTTP_NOT_MODIFIED) {
        reply_empty(request, request->status);
    } else {
        reply_head head = {0};
        describe_content(request, &head);
        reply_send(request, &head, reply->data, reply->length);
    }
}

static void compress_on_worker(task *work, workspace *space)
{
    (void)space;
    exchange *request = CONTAINER_OF(work, exchange, work);
    reply_compress(request);
    exchange_resume(request);
}

void reply_written(exchange *request)
{
    writer *out = &request->peer->home->out;
    size_t size = out->length;
    if (size > 0 && size <= SMALL_MESSAGE) {
        reply_head head = {0};
        describe_content(request, &head);
        queue(request, take_written(request, &head));
        return;
    }
    if (size > 0)
        write_bytes(&request->reply, out->data, size);
    request->reply.failed |= out->failed;
    writer_clear(out);
    /* If the workers' queue is full, an uncompressed reply is better than a refusal. */
    if (!would_compress(request) || !exchange_offload(request, compress_on_worker, reply_outcome))
        reply_outcome(request);
}
