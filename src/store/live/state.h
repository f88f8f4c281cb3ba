/*
 * The state that the files of the live store share.
 *
 * One thread, the committer, calls the back end and makes every change to the directory of maps.
 * Other threads read the directory under its lock. So the committer takes that lock only to write.
 */
#ifndef STORE_LIVE_STATE_H
#define STORE_LIVE_STATE_H

#include "base/arena.h"
#include "base/text.h"
#include "store/common/history.h"
#include "store/live/job.h"
#include "store/live/listener.h"
#include "store/live/version_wait.h"
#include "store/snapshot/cache.h"

#include <bsd/sys/tree.h>

/* The patches that have been applied to a map since its snapshot, measured two ways. */
typedef struct backlog {
    size_t bytes; /* of patches */
    size_t work;  /* to replay them, as the length of a document that takes as long to read */
} backlog;

/* A stored map, loaded or not. */
typedef struct entry {
    atomic_uint references;
    atomic_bool was_used; /* the reference bit for CLOCK eviction */

    /* Under the directory's lock. */
    table_link link;
    table_link key_link; /* if it is private */
    RB_ENTRY(entry) name_link, public_link;
    map_head head;        /* all zero until its first commit */
    map_version *current; /* NULL unless it is loaded */
    history recent;
    int64_t reset_version; /* the last version that a PUT made, and not a patch */
    LIST_HEAD(, live_listener) listeners;
    bool is_deleted; /* then only listeners and jobs still hold it */

    /* The committer's. */
    cached_snapshot *origin; /* NULL unless it is loaded */
    backlog behind;
    uint64_t origin_changes;     /* lets a compaction tell whether the snapshot changed meanwhile */
    struct slot *slot;           /* its place in the group being gathered */
    RB_ENTRY(entry) expiry_link; /* if it has a ttl */
    struct entry *next_stale;
    uint64_t listed_in; /* the last listing that had it */
    bool is_stale;      /* the database has a later version, which has yet to be read */
    bool is_compacting;
    bool is_busy; /* a job is making its next version, and requests for it are parked till then */
    bool is_following; /* that job replays the patches of other replicas, which may never pause */
    struct request_queue parked;

    /* The committer's, for keeping to the limit on memory. */
    TAILQ_ENTRY(entry) resident_link;
    size_t pins;           /* jobs that need it loaded */
    size_t own_bytes;      /* an upper bound on what it does not share with its snapshot */
    size_t measured_bytes; /* `own_bytes` when it was last measured */
    size_t counted_bytes;  /* what it adds to `resident_bytes`, history included */
    nanoseconds history_only_since;

    char name[];
} entry;

struct live_store {
    live_options options;
    backend *database;
    version_waiter waiting;

    pthread_rwlock_t directory_lock;
    table_link *directory, *private_maps;
    RB_HEAD(name_tree, entry) named_maps;
    RB_HEAD(public_tree, entry) public_maps;
    live_figures figures;
    _Atomic nanoseconds caught_up_at; /* when the last listing that succeeded began */
    _Atomic nanoseconds clock_offset; /* the database's clock is at least this far past clock_now */

    pthread_mutex_t inbox_lock;
    pthread_cond_t emptied;
    struct request_queue inbox;
    struct job_list jobs_done;
    TAILQ_HEAD(, live_request) writes_by_arrival; /* the open ones */
    size_t open_requests;                         /* submitted, and not yet done */
    atomic_size_t open_writes;                    /* the committer reads it without the lock */
    size_t inbox_count;
    size_t wake_at; /* the inbox_count that the sleeping committer wants; 0 while it is awake */
    bool is_running;
    int wake_descriptor;

    /* The committer's. */
    pthread_t committer;
    struct request_queue ready; /* for its next round */
    struct group *group;
    snapshot_cache snapshots;
    TAILQ_HEAD(, entry) resident; /* those that are loaded, or still have a history */
    size_t resident_bytes;        /* apart from their snapshots */
    job_queue jobs[JOB_QUEUE_COUNT];
    size_t open_jobs;
    arena memory; /* for parsing */
    writer echo;  /* the patch being staged, as it will be stored */
    uint64_t listings;
    RB_HEAD(expiry_tree, entry) expiring_maps;
    nanoseconds next_sweep, next_clock_reading;
    nanoseconds clock_error; /* how much more than `clock_offset` the true offset may be */
    bool needs_resync;       /* a call to the database failed, so every head must be read again */
    bool has_conflicted, is_stopping;
};

/* store.c */

static inline bool is_write(const live_request *request)
{
    return request->action >= LIVE_PUT;
}

/* Completes a request. Only the committer may complete a write. */
void request_finish(live_store *store, live_request *request, bool ok);

/* Fails every request in the queue. For the committer. */
void requests_fail(live_store *store, struct request_queue *queue, const problem *error);

/* Records whether the database worked, and logs when that changes. Gives `worked`. */
bool record_availability(live_store *store, bool worked, const problem *error);

/* committer.c */

bool committer_start(live_store *store);
void committer_stop(live_store *store);
void committer_take_request(live_store *store, live_request *request);
void committer_take_job(live_store *store, job *done);

/* directory.c. All but the first three are for the committer. */

bool may_read(const live_credentials *credentials, const map_head *head);

/* The version of the map, or 0 if it is missing or the credentials cannot read it. */
int64_t directory_version(live_store *store, const char *name, const live_credentials *credentials);

void entry_release(entry *map);
entry *entry_retain(entry *map);

entry *directory_find(const live_store *store, const char *name);

/* An entry with no head, which no reader sees. NULL when out of memory. */
entry *directory_add(live_store *store, const char *name);

void directory_remove(live_store *store, entry *map);

/* NULL when out of memory. */
map_version *map_version_of_head(const char *name, hexmap_map *map, const map_head *head);

/* A new state of a map. Publishing retains what it keeps. */
typedef struct publication {
    map_head head;
    map_version *current; /* NULL to leave the map unloaded */
    const patch_list *patches;
    backlog added;
} publication;

/* The patches, if there are any, carry on from the present head and add to its history. */
void directory_advance(live_store *store, entry *map, publication next);

/* The map starts afresh from a snapshot, which is NULL if it is left unloaded. */
void directory_replace(live_store *store, entry *map, publication next, cached_snapshot *origin);

/* Records a write that has kept the version. Listeners are not woken. */
void directory_renew(live_store *store, entry *map, nanoseconds modified);

/* Moves a loaded map to a later snapshot, which covers that much of the backlog. */
void directory_rebase(live_store *store, entry *map, cached_snapshot *origin, backlog covered);

/* group_commit.c, for the committer */

typedef struct group group;

/* For the caller to free. NULL when out of memory. */
group *group_new(void);

/* Adds the write to the store's group, refuses it, or defers it to a later group. */
void group_add(live_store *store, live_request *request);

/* Adds the deletion of a map that has expired, and has no slot. False if there is no room. */
bool group_add_expiry(live_store *store, entry *map);

/* Commits, publishes and replies, and leaves the group empty. Gives the number of its writes. */
size_t group_commit(live_store *store);

/* expiry.c. All but the first two are for the committer. */

/* On the scale of clock_now, for a head that has a ttl. */
static inline nanoseconds expiry_time(const live_store *store, const map_head *head)
{
    return head->modified + head->ttl - store->clock_offset;
}

/* Whether its ttl has run out. A queued write may still renew the map: see has_expired. */
static inline bool is_overdue(const live_store *store, const map_head *head)
{
    return head->ttl > 0 && clock_now() >= expiry_time(store, head);
}

/* Whether the map counts as deleted: it is overdue, and no earlier write to it is queued. */
bool has_expired(live_store *store, const entry *map);

/* Reads the database's clock, unless that was done within the last second. */
bool expiry_read_clock(live_store *store, problem *error);

/* The `modified` for a write that is made now, to a map with that head. */
nanoseconds time_of_write(const live_store *store, const map_head *head);

/* Call the first before a map's head changes, and the second after. */
void expiry_cancel(live_store *store, entry *map);
void expiry_schedule(live_store *store, entry *map);

/* Adds the maps that expired first to the group, as far as it has room. Gives whether any did. */
bool expiry_sweep(live_store *store);

/* When a sweep is next worth making, on the scale of clock_now. */
nanoseconds expiry_next_sweep(live_store *store);

/* listing.c, for the committer while it holds the directory's lock */

void listing_add(live_store *store, entry *map);
void listing_remove(live_store *store, entry *map);

/* residency.c, for the committer */

/* Counts a map's memory again. `before` is the map that it was patched from, or NULL. */
void residency_update(live_store *store, entry *map, const hexmap_map *before);

/* Unloads the least used maps until the rest fit the memory. */
void residency_trim(live_store *store);

/* listener.c, for the committer */

void listener_attach(live_store *store, entry *map, live_listener *listener,
                     live_credentials credentials);
void listeners_wake(live_store *store, const entry *map);
bool has_listeners(live_store *store, const entry *map);

/* load.c and replication.c, for the committer */

/* Loads a map, then returns `request`, unless it is NULL, to the ready queue. */
void load_then(live_store *store, entry *map, live_request *request);

/* Ends the map's busy state when its job has finished, and requeues the parked requests. */
void entry_end_busy(live_store *store, entry *map);

/* Whether the stored patches lead from the head that is known to the one that is stored. */
bool patches_reach_head(const map_head *known, const stored_map *stored);

/* Brings the directory up to date with the database. */
bool catch_up(live_store *store, problem *error);

/* Brings one map up to date with the database. The map must not be busy. */
bool follow(live_store *store, entry *map, problem *error);

/* replay.c, for any thread */

/* Limits on a patch's work, in hexes. Past one, applying it fails at once as PROBLEM_TIMED_OUT. */
enum {
    NO_WORK_LIMIT = 0,
    QUICK_PATCH_WORK = 20000 /* what the committer does itself, while every other write waits */
};

/*
 * A new map, with what the patch cost added to `behind`. `reveal` and `echo` may be NULL. If a
 * reveal leaves nothing to do, the echo stays empty.
 */
hexmap_map *apply_patch(hexmap_map *map, const struct fog_reveal *reveal, text_span text,
                        size_t max_work, arena *memory, writer *echo, backlog *behind,
                        problem *error);

/* Applies the stored patches to `map`, which is at version `from`. NULL on failure. */
map_version *replay(const char *name, const stored_map *stored, hexmap_map *map, int64_t from,
                    size_t max_work, backlog *behind, problem *error);

/* compaction.c, for the committer */

/* Starts on a new snapshot if that would be quicker to load than the patches. */
void compact_if_due(live_store *store, entry *map);

#endif
