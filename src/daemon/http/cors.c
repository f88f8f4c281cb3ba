/* Cross-origin resource sharing (CORS), as the Fetch standard defines it. */
#include "daemon/http/cors.h"

#include <strings.h>

bool cors_origin_check(const char *origin, problem *error)
{
    const char *scheme_end = strstr(origin, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : "";
    return strcmp(origin, "*") == 0 || (host[0] && !strpbrk(host, "/?#*, \t\r\n")) ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL,
                       "expected *, or one origin such as https://game.example, with no path or "
                       "last slash; not \"%.100s\"",
                       origin);
}

const char *cors_allowed_origin(const text_list *allowed, const char *origin)
{
    for (size_t i = 0; i < allowed->count; i++) {
        if (strcmp(allowed->items[i], "*") == 0)
            return "*";
        if (origin && strcasecmp(allowed->items[i], origin) == 0)
            return origin;
    }
    return NULL;
}

bool cors_add_headers(const exchange *request, struct MHD_Response *response)
{
    const text_list *allowed = &request->server->options->cors;
    if (allowed->count == 0)
        return true;
    const char *origin = cors_allowed_origin(allowed, request->headers.origin);
    if (!origin)
        return true;
    if (!add_header(response, "Access-Control-Allow-Origin", origin))
        return false;
    if (request->method != METHOD_OPTIONS)
        return add_header(response, "Access-Control-Expose-Headers",
                          request->server->handler->exposed_headers);
    return add_header(response, "Access-Control-Allow-Methods",
                      "GET, HEAD, POST, PUT, PATCH, DELETE") &&
           add_header(response, "Access-Control-Allow-Headers",
                      "Authorization, Content-Type, If-Match, If-None-Match, Last-Event-ID") &&
           add_header(response, "Access-Control-Max-Age", "7200");
}
