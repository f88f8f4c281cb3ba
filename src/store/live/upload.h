/* Getting the content of a PUT ready to commit: a document to read, or a map to fork. */
#ifndef STORE_LIVE_UPLOAD_H
#define STORE_LIVE_UPLOAD_H

#include "store/live/state.h"

typedef struct upload {
    chore errand;
    live_request *request;
    budget *memory;
    bool is_read, is_public;
    char source[MAP_NAME_MAX + 1]; /* empty unless it is a fork */
    hexmap_map *map;
    base *content;
} upload;

/*
 * True if the request's upload has its content. Otherwise the request has been refused, or will be
 * among those that are ready again after the next step.
 */
bool upload_prepare(live_store *store, live_request *request);

/* For the keeper: completes a write, or any other request. */
void upload_finish_request(live_store *store, live_request *request, bool ok);

#endif
