#include "daemon/http/reply.h"

#include "base/number.h"
#include "daemon/http/caching.h"
#include "daemon/http/cors.h"
#include "daemon/http/failure.h"
#include "daemon/http/headers.h"
#include "daemon/http/raw_reply.h"
#include "daemon/http/transport/event_loop.h"
#include "daemon/routes/live/events.h"
#include "daemon/routes/routes.h"
#include "daemon/system/log.h"

#include <stdlib.h>

#define ZLIB_CONST
#include "json/problem_details.h"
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
    char version[NUMBER_TEXT_MAX];
    *put_integer(version, request->map ? request->map->version : 0) = 0;
    return response && (!request->map || add_header(response, "Map-Version", version)) &&
           caching_add_headers(request, response, status, size) &&
           cors_add_headers(request, response) &&
           (!request->shared->stopping || add_header(response, "Connection", "close"));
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
    nanoseconds took = now - request->arrived;
    client_enter(peer, CLIENT_SENDING, now);
    writer_free(&request->body);
    tally_request(request, took);
    /* The query string stays out of the log, since it may hold a key. */
    if (request->shared->config->access_log)
        log_info("%.16s %.512s %u %zu bytes %.3f ms", request->method_name, request->path, status,
                 size, 1000 * clock_seconds(took));
}

void reply_send(exchange *request, unsigned status, struct MHD_Response *response, size_t size)
{
    queue(request, (queued_reply){response, status, NULL, size});
}

void reply_empty(exchange *request, unsigned status)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
    queue(request, (queued_reply){response, status, "", 0});
}

/* Empties the loop's writer for the next request. The response is NULL on failure. */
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

static queued_reply problem_reply(exchange *request)
{
    writer *out = &request->peer->home->out;
    problem_code code = request->error->code;
    writer_free(&request->reply);
    request->is_compressed = false;
    out->length = 0;
    out->failed = false;
    bool is_stream = events_take_retry(request);
    write_failure(out, request->error, is_stream);

    queued_reply reply = copy_of(out);
    unsigned status = problem_code_status(code);
    reply.status = is_stream ? MHD_HTTP_OK : status;
    reply.response = with_header(reply.response, "Content-Type", failure_type(is_stream));
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        reply.response = with_header(reply.response, "Retry-After", "1");
    if (code == PROBLEM_BAD_METHOD)
        reply.response = with_header(reply.response, "Allow", route_methods(request->route).text);
    if (code == PROBLEM_UNAUTHORIZED)
        reply.response = with_header(reply.response, "WWW-Authenticate", "Bearer");
    tally_problem(request);
    return reply;
}

void reply_problem(exchange *request)
{
    queue(request, problem_reply(request));
}

/*
 * Headers are built in the turn in which the reply is queued. Any other error in that turn is the
 * socket's, which then takes nothing more.
 */
void reply_rescue(exchange *request)
{
    const client *peer = request->peer;
    queued_reply *reply = &request->queued;
    if (!reply->response || peer->phase != CLIENT_SENDING || peer->since < peer->home->last_turn)
        return;
    /* Only a read has such a reply, so nothing is lost by refusing it now. */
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

/* Short of memory, the reply just goes as it is. */
void reply_compress(exchange *request)
{
    if (!would_compress(request))
        return;
    writer packed = {.memory = request->reply.memory};
    request->is_compressed = gzip(&request->reply, &packed);
    writer_free(request->is_compressed ? &request->reply : &packed);
    if (request->is_compressed)
        request->reply = packed;
}

static void send_content(exchange *request, queued_reply reply)
{
    const char *type = request->route->content_type;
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
        request->has_failed = !problem_out_of_memory(request->error);
    if (request->has_failed) {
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

void reply_written(exchange *request, writer *out)
{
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
    /* With the pool full, it is better to answer at length than to refuse. */
    request->work.run = compress_on_worker;
    if (would_compress(request) && pool_submit(request->shared->workers, &request->work))
        exchange_suspend(request, reply_outcome);
    else
        reply_outcome(request);
}
