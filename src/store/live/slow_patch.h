/*
 * A patch that is long, or that makes work in proportion to its map, is applied by a job. Other
 * writes to that map wait for it, and writes to other maps do not.
 */
#ifndef STORE_LIVE_SLOW_PATCH_H
#define STORE_LIVE_SLOW_PATCH_H

#include "store/live/state.h"

/* The job's result. It is valid only while the map's stamp is still `before`. */
typedef struct slow_patch {
    digest128 before;
    hexmap_map *edited;
    writer echo;
    backlog cost;
} slow_patch;

/*
 * For a loaded map that has no part in the group being gathered. Refuses the request, or gives it
 * its `slow_patch` and returns it to the ready queue.
 */
void slow_patch_submit(live_store *store, entry *map, live_request *request);

/* Frees the request's `slow_patch`, if it has one. */
void slow_patch_discard(live_request *request);

#endif
