/*
 * Makes libmicrohttpd's response objects, and keeps small ones for reuse.
 *
 * Making one takes three allocations for each header, which is more work than a small query. Its
 * length and headers are then fixed, but its body is our buffer. So a response that has been sent
 * serves the next reply with the same length and headers, once that reply's body is copied in.
 */
#ifndef DAEMON_HTTP_RESPONSE_H
#define DAEMON_HTTP_RESPONSE_H

#include "daemon/http/reply_head.h"

#include <microhttpd.h>
#include <stdbool.h>

typedef struct response {
    struct MHD_Response *object; /* NULL if there is none, or memory ran out */
    unsigned status;
    const char *body;
    size_t size;
    bool owns_body;
} response;

enum {
    SPARE_RESPONSES = 256
};

/* A direct-mapped cache, by the body's length. It is one thread's, and starts zeroed. */
typedef struct response_cache {
    response spares[SPARE_RESPONSES];
} response_cache;

/* The body must last until the response is released. */
response response_borrowing(const reply_head *head, const char *body, size_t size);

/* `size` must not be 0. */
response response_copying(response_cache *cache, const reply_head *head, const char *body,
                          size_t size);

/* Fills an empty head, which lasts as long as the response. */
void response_read_head(const response *made, reply_head *head);

/* Both leave it with no object. The first is only for one that has been sent to its end. */
void response_recycle(response_cache *cache, response *sent);
void response_release(response *made);

void response_cache_free(response_cache *cache);

#endif
