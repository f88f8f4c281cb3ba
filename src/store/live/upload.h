/* Getting a PUT ready to commit: reading its document, or finding the map that it forks. */
#ifndef STORE_LIVE_UPLOAD_H
#define STORE_LIVE_UPLOAD_H

#include "store/live/state.h"

typedef struct upload {
    bool is_read, is_public, keeps_key;
    nanoseconds ttl;               /* 0 if none is given */
    char source[MAP_NAME_MAX + 1]; /* empty unless it is a fork */
    char *hidden;                  /* the terrain that the fork is hidden under, or NULL */

    /* Once it is prepared, unless it only changes a key. */
    hexmap_map *map;
    cached_snapshot *origin;
} upload;

/* A map that is forked onto its own name keeps its content, so it is written like a patch. */
static inline bool is_key_change(const live_request *request)
{
    return request->upload && !request->upload->hidden &&
           strcmp(request->upload->source, request->name) == 0;
}

/*
 * True if the request can be committed. Otherwise it has been refused, or will return to the ready
 * queue when a job or a load has finished.
 */
bool upload_prepare(live_store *store, live_request *request);

/* NULL is ignored. */
void upload_free(live_store *store, upload *freed);

#endif
