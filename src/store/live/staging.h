/* Stages a write: checks it against its map, and adds it to the next commit. */
#ifndef STORE_LIVE_STAGING_H
#define STORE_LIVE_STAGING_H

#include "store/live/state.h"

/*
 * What one commit does to one map: a PUT, a DELETE, or a run of patches and renewals. A renewal is
 * a write that only restarts the ttl.
 */
typedef struct slot {
    entry *map;
    map_change change;
    map_version *latest; /* after the patches so far */
    backlog added;
    struct request_queue requests; /* refused ones too, since a refusal may depend on this change */
    bool is_expiry;                /* its requests came too late, and run after the deletion */
} slot;

typedef enum staging {
    STAGED,
    REFUSED,
    NEEDS_JOB,
    CONFLICTED /* the map changed while a job applied the patch */
} staging;

/* Unless the write is staged, the slot stays as it was. A refusal is in the request's `error`. */
staging stage_write(live_store *store, slot *place, live_request *request);

void stage_delete(slot *place);

#endif
