/*
 * Builds libmicrohttpd's responses, and caches the small ones. A response is either in the cache or
 * in use, so no body changes while it is being sent.
 */
#include "daemon/http/response.h"

#include <stdlib.h>
#include <string.h>

/* So that a loop's cache holds about a megabyte at most. */
enum {
    SPARE_BODY_MAX = 4096
};

void response_release(response *made)
{
    if (made->object)
        MHD_destroy_response(made->object);
    *made = (response){0};
}

static response with_head(response made, const reply_head *head)
{
    made.status = head->status;
    for (size_t i = 0; made.object && i < head->count; i++) {
        const struct reply_header *each = &head->headers[i];
        if (MHD_add_response_header(made.object, each->name, each->value) != MHD_YES)
            response_release(&made);
    }
    return made;
}

response response_borrowing(const reply_head *head, const char *body, size_t size)
{
    struct MHD_Response *object =
        MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_PERSISTENT);
#if MHD_VERSION >= 0x01000000
    /* A 304 must not claim a length of 0. Older releases omit it only by ending the connection. */
    if (object && size == 0 && head->status == MHD_HTTP_NOT_MODIFIED)
        MHD_set_response_options(object, MHD_RF_HEAD_ONLY_RESPONSE, MHD_RO_END);
#endif
    return with_head((response){object, .body = body, .size = size}, head);
}

/* Its body is not filled in. */
static response response_with_room(const reply_head *head, size_t size)
{
    char *room = malloc(size);
    struct MHD_Response *object =
        room ? MHD_create_response_from_buffer_with_free_callback(size, room, free) : NULL;
    if (!object) {
        free(room);
        return (response){0};
    }
    return with_head((response){object, .body = room, .size = size, .owns_body = true}, head);
}

static enum MHD_Result read_header(void *head, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    head_add(head, name, value);
    return MHD_YES;
}

void response_read_head(const response *made, reply_head *head)
{
    head->status = made->status;
    MHD_get_response_headers(made->object, read_header, head);
}

static bool has_head(const response *spare, const reply_head *wanted)
{
    reply_head own;
    own.count = 0;
    response_read_head(spare, &own);
    if (own.status != wanted->status || own.count != wanted->count)
        return false;
    for (size_t i = 0; i < own.count; i++)
        if (strcmp(own.headers[i].value, wanted->headers[i].value) != 0 ||
            strcmp(own.headers[i].name, wanted->headers[i].name) != 0)
            return false;
    return true;
}

static response *place_for(response_cache *cache, size_t size)
{
    return &cache->spares[size % SPARE_RESPONSES];
}

response response_copying(response_cache *cache, const reply_head *head, const char *body,
                          size_t size)
{
    response *spare = place_for(cache, size);
    response made;
    if (spare->size == size && has_head(spare, head)) {
        made = *spare;
        *spare = (response){0};
    } else {
        made = response_with_room(head, size);
    }
    if (made.object)
        memcpy((char *)made.body, body, size);
    return made;
}

void response_recycle(response_cache *cache, response *sent)
{
    if (!sent->owns_body || sent->size > SPARE_BODY_MAX) {
        response_release(sent);
        return;
    }
    response *spare = place_for(cache, sent->size);
    response_release(spare);
    *spare = *sent;
    *sent = (response){0};
}

void response_cache_free(response_cache *cache)
{
    for (size_t i = 0; i < SPARE_RESPONSES; i++)
        response_release(&cache->spares[i]);
}
