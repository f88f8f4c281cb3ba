#include "daemon/http/caching.h"

#include "daemon/http/headers.h"
#include "daemon/http/reply.h"
#include "daemon/service/etag.h"

static bool is_private(const exchange *request)
{
    return request->map ? request->map->is_private : request->is_personal;
}

/* Compressed bytes differ from plain ones, so their tag is weak. A 304 names the client's copy. */
static bool add_etag(const exchange *request, struct MHD_Response *response, unsigned status)
{
    char strong[ETAG_SIZE];
    etag_write(strong, &request->map->tag);
    if (!request->is_compressed && status != MHD_HTTP_NOT_MODIFIED)
        return add_header(response, "ETag", strong);
    char weak[sizeof "W/" + ETAG_SIZE];
    stpcpy(stpcpy(weak, "W/"), strong);
    bool is_weak = request->is_compressed || (headers_accept_gzip(&request->headers) &&
                                              strstr(request->headers.if_none_match, weak));
    return add_header(response, "ETag", is_weak ? weak : strong);
}

/* NULL where a cache may do as it likes. */
static const char *cache_control(const exchange *request, unsigned status)
{
    /* A kept 404 would hide a map from one who has its key. */
    bool is_problem = status >= MHD_HTTP_BAD_REQUEST;
    bool is_storable = request->method == METHOD_GET && !is_problem;
    bool can_revalidate = is_storable && (request->map || request->has_own_etag);
    if (is_private(request))
        return can_revalidate ? "private, no-cache" : "private, no-store";
    if (can_revalidate)
        return "no-cache";
    /* An answer on the plane never changes, and no cache keeps the replies to other methods. */
    return is_problem || (is_storable && !request->asked) ? "no-store" : NULL;
}

/* On one line, since some caches heed only one. A 304 does not know the size that it stands for. */
static bool add_vary(const exchange *request, struct MHD_Response *response, unsigned status,
                     size_t size)
{
    char names[sizeof ", Accept-Encoding, Authorization, Origin"];
    char *end = names;
    if (request->is_compressed || size > SMALL_MESSAGE || status == MHD_HTTP_NOT_MODIFIED)
        end = stpcpy(end, ", Accept-Encoding");
    if (is_private(request))
        end = stpcpy(end, ", Authorization");
    if (request->shared->config->cors.count > 0)
        end = stpcpy(end, ", Origin");
    return end == names || add_header(response, "Vary", names + strlen(", "));
}

bool caching_add_headers(const exchange *request, struct MHD_Response *response, unsigned status,
                         size_t size)
{
    const char *control = cache_control(request, status);
    return (!request->map || add_etag(request, response, status)) &&
           (!control || add_header(response, "Cache-Control", control)) &&
           add_vary(request, response, status, size);
}
