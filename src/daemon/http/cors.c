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

/* The value for Access-Control-Allow-Origin, or NULL. */
static const char *allowed_origin(const text_list *allowed, const char *origin)
{
    for (size_t i = 0; i < allowed->count; i++) {
        if (strcmp(allowed->items[i], "*") == 0)
            return "*";
        if (origin && strcasecmp(allowed->items[i], origin) == 0)
            return origin;
    }
    return NULL;
}

void cors_add_headers(const http_server *server, const char *origin, bool is_preflight,
                      reply_head *head)
{
    const char *allowed = allowed_origin(&server->options->cors, origin);
    if (!allowed)
        return;
    head_add(head, "Access-Control-Allow-Origin", allowed);
    if (!is_preflight) {
        head_add(head, "Access-Control-Expose-Headers", server->handler->exposed_headers);
        return;
    }
    head_add(head, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    head_add(head, "Access-Control-Allow-Headers",
             "Authorization, Content-Type, If-Match, If-None-Match, Last-Event-ID");
    head_add(head, "Access-Control-Max-Age", "7200");
}
