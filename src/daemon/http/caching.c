/* Chooses a reply's ETag, Cache-Control and Vary. */
#include "daemon/http/caching.h"

#include "daemon/http/headers.h"

/* A compressed reply's ETag is weak. A 304 repeats the form of the ETag that the client has. */
static bool add_etag(const exchange *request, struct MHD_Response *response, unsigned status)
{
    const char *strong = request->etag;
    if (!request->is_compressed && status != MHD_HTTP_NOT_MODIFIED)
        return add_header(response, "ETag", strong);
    char weak[sizeof "W/" + ETAG_MAX];
    stpcpy(stpcpy(weak, "W/"), strong);
    bool is_weak = request->is_compressed || (headers_accept_gzip(&request->headers) &&
                                              strstr(request->headers.if_none_match, weak));
    return add_header(response, "ETag", is_weak ? weak : strong);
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
static bool add_vary(const exchange *request, struct MHD_Response *response, unsigned status,
                     size_t size)
{
    char names[sizeof ", Accept-Encoding, Authorization, Origin"];
    char *end = names;
    if (request->is_compressed || size > SMALL_MESSAGE || status == MHD_HTTP_NOT_MODIFIED)
        end = stpcpy(end, ", Accept-Encoding");
    if (request->is_private)
        end = stpcpy(end, ", Authorization");
    if (request->server->options->cors.count > 0)
        end = stpcpy(end, ", Origin");
    return end == names || add_header(response, "Vary", names + strlen(", "));
}

bool caching_add_headers(const exchange *request, struct MHD_Response *response, unsigned status,
                         size_t size)
{
    const char *control = cache_control(request, status);
    return (!request->etag || add_etag(request, response, status)) &&
           (!control || add_header(response, "Cache-Control", control)) &&
           add_vary(request, response, status, size);
}
