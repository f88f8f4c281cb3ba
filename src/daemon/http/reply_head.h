/* A reply's status and headers, gathered before anything is made of them. */
#ifndef DAEMON_HTTP_REPLY_HEAD_H
#define DAEMON_HTTP_REPLY_HEAD_H

#include <assert.h>
#include <stddef.h>

enum {
    REPLY_HEADERS_MAX = 16,
    ETAG_MAX = 64 /* the length of the longest ETag that a handler may set */
};

/* Starts zeroed, apart from `status`. It borrows the text of its headers. */
typedef struct reply_head {
    unsigned status;
    size_t count;
    struct reply_header {
        const char *name, *value;
    } headers[REPLY_HEADERS_MAX];

    /* Room for the values that are put together for one reply. */
    char weak_etag[sizeof "W/" + ETAG_MAX];
    char vary[sizeof ", Accept-Encoding, Authorization, Origin"];
} reply_head;

static inline void head_add(reply_head *head, const char *name, const char *value)
{
    assert(head->count < REPLY_HEADERS_MAX);
    head->headers[head->count++] = (struct reply_header){name, value};
}

#endif
