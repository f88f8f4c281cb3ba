/* The headers that tell caches what they may keep, and for whom (RFC 9111). */
#ifndef DAEMON_HTTP_CACHING_H
#define DAEMON_HTTP_CACHING_H

#include "daemon/http/exchange.h"

enum {
    ETAG_MAX = 64 /* the length of the longest ETag that a handler may set */
};

/* Adds those of ETag, Cache-Control and Vary that the reply needs. `size` is its body's. */
bool caching_add_headers(const exchange *request, struct MHD_Response *response, unsigned status,
                         size_t size);

/* Whether an If-None-Match header, which may be NULL, is "*" or lists the ETag, weak or strong. */
static inline bool etag_is_listed(const char *header, const char *etag)
{
    return header && (strcmp(header, "*") == 0 || strstr(header, etag));
}

#endif
