/*
 * Turns the outcome of an exchange into a libmicrohttpd response, compressed with gzip if it is
 * large.
 */
#include "daemon/http/reply.h"

#include "daemon/http/caching.h"
#include "daemon/http/cors.h"
#include "daemon/http/failure.h"
#include "daemon/http/headers.h"
#include "daemon/http/raw_reply.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

struct MHD_Response *with_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (!response || add_header(response, name, value))
        return response;
    MHD_destroy_response(response);
    return NULL;
}

bool reply_add_common_headers(const exchange *request, struct MHD_Response *response,
                              unsigned status, size_t size)
{
    return response &&
           (!request->extra_header.name ||
            add_header(response, request->extra_header.name, request->extra_header.value)) &&
           caching_add_headers(request, response, status, size) &&
           cors_add_headers(request, response) &&
           (!request->server->stopping || add_header(response, "Connection", "close"));
}

/* The exchange holds the response until it ends, in case of reply_rescue. */
static void queue(exchange *request, queued_reply reply)
{
    client *peer = request->peer;
    request->queued = reply;
    bool is_queued = reply_add_common_headers(request, reply.response, reply.status, reply.size) &&
                     MHD_queue_response(peer->connection, reply.status, reply.response) == MHD_YES;
    if (!is_queued) {
        client_drop(peer);
        return;
    }
    reply_record(request, reply.status, reply.size);
}

void reply_record(exchange *request, unsigned status, size_t size)
{
    client *peer = request->peer;
    nanoseconds now = clock_now();
    client_enter(peer, CLIENT_SENDING, now);
    writer_free(&request->body);
    request->server->handler->on_reply(request, status, size, now - request->arrived);
}

void reply_send(exchange *request, unsigned status, struct MHD_Response *response, size_t size)
{
    queue(request, (queued_reply){response, status, NULL, size});
}

void reply_empty(exchange *request, unsigned status)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
#if MHD_VERSION >= 0x01000000
    /* A 304 must not claim a length of 0. Older releases omit it only by ending the connection. */
    if (response && status == MHD_HTTP_NOT_MODIFIED)
        MHD_set_response_options(response, MHD_RF_HEAD_ONLY_RESPONSE, MHD_RO_END);
#endif
    queue(request, (queued_reply){response, status, "", 0});
}

/* Copies the loop's writer into a response, which is NULL on failure, and empties the writer. */
static queued_reply copy_of(writer *out)
{
    queued_reply reply = {.size = out->length};
    char *body = out->failed ? NULL : malloc(reply.size);
    if (body) {
        reply.body = memcpy(body, out->data, reply.size);
        reply.response = MHD_create_response_from_buffer(reply.size, body, MHD_RESPMEM_MUST_FREE);
    }
    if (!reply.response) {
        free(body);
        reply.body = NULL;
    }
    out->length = 0;
    out->failed = false;
    return reply;
}

/* The Accept header, if the request is for an event stream. */
static const char *stream_accept(const exchange *request)
{
    if (!request->content_type || strcmp(request->content_type, EVENT_STREAM_TYPE) != 0)
        return NULL;
    return MHD_lookup_connection_value(request->peer->connection, MHD_HEADER_KIND,
                                       MHD_HTTP_HEADER_ACCEPT);
}

static queued_reply problem_reply(exchange *request)
{
    writer *out = &request->peer->home->out;
    writer_free(&request->reply);
    request->is_compressed = false;
    out->length = 0;
    out->failed = false;
    failure_head head = failure_write(out, request->error, stream_accept(request));

    queued_reply reply = copy_of(out);
    reply.status = head.status;
    reply.response = with_header(reply.response, "Content-Type", head.content_type);
    if (head.is_temporary)
        reply.response = with_header(reply.response, "Retry-After", "1");
    if (request->error->code == PROBLEM_UNAUTHORIZED)
        reply.response = with_header(reply.response, "WWW-Authenticate", "Bearer");
    request->server->handler->on_problem(request);
    return reply;
}

void reply_problem(exchange *request)
{
    queue(request, problem_reply(request));
}

/*
 * libmicrohttpd builds the headers in the loop's turn in which the reply is queued, so only an
 * error in that turn counts. If its cause was the socket instead, sending again does no harm.
 */
void reply_rescue(exchange *request)
{
    const client *peer = request->peer;
    queued_reply *reply = &request->queued;
    if (!reply->response || peer->phase != CLIENT_SENDING || peer->since < peer->home->last_turn)
        return;
    /* The reply to a write is always small, so refusing this request hides no change. */
    if (!reply->body || reply->size > SMALL_MESSAGE) {
        MHD_destroy_response(reply->response);
        headers_refuse_size(request);
        *reply = problem_reply(request);
        if (!reply_add_common_headers(request, reply->response, reply->status, reply->size))
            return;
    }
    raw_reply_send(request);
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

static void send_content(exchange *request, queued_reply reply)
{
    const char *type = request->content_type;
    reply.status = request->status ? request->status : MHD_HTTP_OK;
    reply.response = with_header(reply.response, "Content-Type", type ? type : "application/json");
    if (request->is_compressed)
        reply.response = with_header(reply.response, "Content-Encoding", "gzip");
    queue(request, reply);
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
        struct MHD_Response *response =
            MHD_create_response_from_buffer(reply->length, reply->data, MHD_RESPMEM_PERSISTENT);
        send_content(request, (queued_reply){response, .body = reply->data, .size = reply->length});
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
        send_content(request, copy_of(out));
        return;
    }
    if (size > 0)
        write_bytes(&request->reply, out->data, size);
    request->reply.failed |= out->failed;
    out->length = 0;
    out->failed = false;
    /* If the workers' queue is full, an uncompressed reply is better than a refusal. */
    if (!would_compress(request) || !exchange_offload(request, compress_on_worker, reply_outcome))
        reply_outcome(request);
}
