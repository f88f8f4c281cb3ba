/* Chooses a reply's ETag, Cache-Control and Vary. */
#include "daemon/http/caching.h"

#include "daemon/http/headers.h"

/* A compressed reply's ETag is weak. A 304 repeats the form of the ETag that the client has. */
static const char *etag_for(const exchange *request, reply_head *head)
{
    if (!request->is_compressed && head->status != MHD_HTTP_NOT_MODIFIED)
        return request->etag;
    char *weak = head->weak_etag;
    stpcpy(stpcpy(weak, "W/"), request->etag);
    bool is_weak = request->is_compressed || (headers_accept_gzip(&request->headers) &&
                                              strstr(request->headers.if_none_match, weak));
    return is_weak ? weak : request->etag;
}

/* NULL where a cache may do as it likes. */
static const char *cache_control(const exchange *request, unsigned status)
{
    /* A cached 404 would hide a private resource from a client who may see it. */
    bool is_problem = status >= MHD_HTTP_BAD_REQUEST;
    bool is_storable = request->method == METHOD_GET && !is_problem;
    bool can_revalidate = is_storable && request->etag;
    if (request->is_private)
        return can_revalidate ? "private, no-cache" : "private, no-store";
    if (can_revalidate)
        return "no-cache";
    /* No cache keeps the replies to methods other than GET, so those need no header. */
    return is_problem || (is_storable && !request->never_changes) ? "no-store" : NULL;
}

/*
 * Vary goes on one line, since some caches heed only one. A 304 always names Accept-Encoding, since
 * the reply that it stands for may have been large enough to compress.
 */
static void add_vary(const exchange *request, reply_head *head, size_t size)
{
    char *end = head->vary;
    if (request->is_compressed || size > SMALL_MESSAGE || head->status == MHD_HTTP_NOT_MODIFIED)
        end = stpcpy(end, ", Accept-Encoding");
    if (request->is_private)
        end = stpcpy(end, ", Authorization");
    if (request->server->options->cors.count > 0)
        end = stpcpy(end, ", Origin");
    if (end != head->vary)
        head_add(head, "Vary", head->vary + strlen(", "));
}

void caching_add_headers(const exchange *request, reply_head *head, size_t size)
{
    if (request->etag)
        head_add(head, "ETag", etag_for(request, head));
    const char *control = cache_control(request, head->status);
    if (control)
        head_add(head, "Cache-Control", control);
    add_vary(request, head, size);
}
