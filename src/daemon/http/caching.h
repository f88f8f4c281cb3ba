/* The headers that tell caches what they may keep, and for whom (RFC 9111). */
#ifndef DAEMON_HTTP_CACHING_H
#define DAEMON_HTTP_CACHING_H

#include "daemon/http/exchange.h"

/* Adds those of ETag, Cache-Control and Vary that the reply needs. `size` is its body's. */
void caching_add_headers(const exchange *request, reply_head *head, size_t size);

/* Whether an If-None-Match header, which may be NULL, is "*" or lists the ETag, weak or strong. */
static inline bool etag_is_listed(const char *header, const char *etag)
{
    return header && (strcmp(header, "*") == 0 || strstr(header, etag));
}

#endif
