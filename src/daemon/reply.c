#include "daemon/reply.h"

#include "daemon/cors.h"
#include "daemon/headers.h"
#include "daemon/live/events.h"
#include "daemon/live/retry.h"
#include "daemon/log.h"
#include "daemon/loop.h"
#include "daemon/routes.h"

#define ZLIB_CONST
#include <zlib.h>

struct MHD_Response *with_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (!response || add_header(response, name, value))
        return response;
    MHD_destroy_response(response);
    return NULL;
}

static bool add_map_headers(const edition *map, struct MHD_Response *response)
{
    return add_header(response, "Map-Version", map->version_text) &&
           add_header(response, "ETag", map->etag);
}

bool reply_add_common_headers(const exchange *request, struct MHD_Response *response)
{
    bool is_private = request->map ? request->map->is_private : request->is_personal;
    return (!request->map || add_map_headers(request->map, response)) &&
           (!is_private || add_header(response, "Cache-Control", "private, no-cache")) &&
           cors_add_headers(request, response) &&
           (!request->shared->stopping || add_header(response, "Connection", "close"));
}

void reply_send(exchange *request, unsigned status, struct MHD_Response *response, size_t size)
{
    client *peer = request->peer;
    bool is_queued = response && reply_add_common_headers(request, response) &&
                     MHD_queue_response(peer->connection, status, response) == MHD_YES;
    if (response)
        MHD_destroy_response(response);
    if (!is_queued) {
        client_drop(peer);
        return;
    }
    reply_record(request, status, size);
}

void reply_record(exchange *request, unsigned status, size_t size)
{
    client *peer = request->peer;
    nanoseconds now = clock_now();
    nanoseconds took = now - request->arrived;
    client_enter(peer, CLIENT_SENDING, now);
    writer_free(&request->body);
    tally_request(&peer->home->counted, request->label, took);
    /* The query string stays out of the log, since it may hold a key. */
    if (request->shared->config->access_log)
        log_info("%.16s %.512s %u %zu bytes %.3f ms", request->method_name, request->path, status,
                 size, 1000 * clock_seconds(took));
}

void reply_empty(exchange *request, unsigned status)
{
    reply_send(request, status, MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT), 0);
}

/* Empties the loop's writer for the next request. */
static struct MHD_Response *copy_of(writer *out)
{
    struct MHD_Response *response =
        out->failed
            ? NULL
            : MHD_create_response_from_buffer(out->length, out->data, MHD_RESPMEM_MUST_COPY);
    out->length = 0;
    out->failed = false;
    return response;
}

void reply_problem(exchange *request)
{
    loop *home = request->peer->home;
    problem_code code = request->error->code;
    unsigned status = problem_code_status(code);
    writer_free(&request->reply);
    home->out.length = 0;
    home->out.failed = false;
    bool is_stream = events_take_retry(request);
    write_failure(&home->out, request->error, is_stream);
    size_t size = home->out.length;

    struct MHD_Response *response = copy_of(&home->out);
    response = with_header(response, "Content-Type", failure_type(is_stream));
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        response = with_header(response, "Retry-After", "1");
    if (code == PROBLEM_BAD_METHOD)
        response = with_header(response, "Allow", route_methods(request->route).text);
    if (code == PROBLEM_UNAUTHORIZED)
        response = with_header(response, "WWW-Authenticate", "Bearer");
    /* Caches may otherwise keep a 404, and hide the map from one who has its key. */
    if (!request->map)
        response = with_header(response, "Cache-Control", "no-store");
    tally_add(&home->counted.errors[code], 1);
    reply_send(request, is_stream ? MHD_HTTP_OK : status, response, size);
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

static void send_content(exchange *request, struct MHD_Response *response, size_t size)
{
    const char *type = request->route->content_type;
    response = with_header(response, "Content-Type", type ? type : "application/json");
    if (request->is_compressed)
        response = with_header(response, "Content-Encoding", "gzip");
    if (request->is_compressed || size > SMALL_MESSAGE)
        response = with_header(response, "Vary", "Accept-Encoding");
    reply_send(request, request->status ? request->status : MHD_HTTP_OK, response, size);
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
        send_content(
            request,
            MHD_create_response_from_buffer(reply->length, reply->data, MHD_RESPMEM_PERSISTENT),
            reply->length);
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
        send_content(request, copy_of(out), size);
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
