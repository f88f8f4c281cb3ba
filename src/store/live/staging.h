/* Staging a write: checking it against its map, and adding it to the change that will be committed.
 */
#ifndef STORE_LIVE_STAGING_H
#define STORE_LIVE_STAGING_H

#include "store/live/state.h"

/* What a group does to one map: a PUT, a DELETE, or a run of patches and renewals. */
typedef struct slot {
    entry *map;
    map_change change;
    map_version *latest; /* after the patches so far */
    backlog added;
    struct request_queue requests; /* with those refused for what the slot holds */
    bool is_expiry;                /* then its requests only wait for it */
} slot;

typedef enum staging {
    STAGED,
    REFUSED,
    NEEDS_JOB,
    OVERTAKEN /* the map changed while a job applied the patch */
} staging;

/* Unless the write is staged, the slot stays as it was. A refusal is in the request's `error`. */
staging stage_write(live_store *store, slot *place, live_request *request);

void stage_delete(slot *place);

#endif
