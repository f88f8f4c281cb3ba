/*
 * Inside the store.
 *
 * One thread, the keeper, calls the back end and makes every change to the directory of maps. Other
 * threads read the directory under its lock. So the keeper takes that lock only to write.
 */
#ifndef STORE_LIVE_STATE_H
#define STORE_LIVE_STATE_H

#include "format/arena.h"
#include "store/live/base.h"
#include "store/live/chore.h"
#include "store/live/history.h"
#include "store/live/listener.h"
#include "store/live/waiting.h"

/* What lies between a map and its base. */
typedef struct backlog {
    size_t bytes; /* of patches */
    size_t work;  /* to replay them, as the length of a document that takes as long to read */
} backlog;

/* A stored map, loaded or not. */
typedef struct entry {
    atomic_uint references;
    atomic_bool was_used; /* since the search for idle maps last passed */

    /* Under the directory's lock. */
    table_link link;
    table_link listing_link; /* among the public maps by name, or the private ones by key */
    map_head head;           /* all zero until its first commit */
    edition *current;        /* NULL unless it is loaded */
    history recent;
    LIST_HEAD(, live_listener) listeners;
    bool is_deleted; /* then only listeners and chores still hold it */

    /* The keeper's. */
    base *origin; /* NULL unless it is loaded */
    backlog behind;
    uint64_t origins; /* how often that has changed */
    size_t counted_bytes;
    TAILQ_ENTRY(entry) loaded_link;
    struct request_queue parked; /* until it is loaded */
    struct slot *slot;           /* its place in the group being gathered */
    struct entry *next_stale;
    uint64_t listed_in; /* the last listing that had it */
    bool is_loading, is_stale, is_compacting;

    char name[];
} entry;

struct live_store {
    live_options options;
    backend *database;
    thread_pool *loader, *packer; /* a thread each, so that no read waits behind a large upload */
    waiting_room waiting;

    pthread_rwlock_t directory_lock;
    table_link *directory, *public_maps, *private_maps;
    live_figures figures;
    _Atomic nanoseconds caught_up_at; /* when the last listing that succeeded began */

    pthread_mutex_t inbox_lock;
    pthread_cond_t emptied;
    struct request_queue inbox;
    struct chore_queue chores_done;
    size_t open_requests;      /* submitted, and not yet done */
    atomic_size_t open_writes; /* falls without the lock */
    size_t inbox_count;
    size_t wake_at; /* the inbox_count that the sleeping keeper wants; 0 while it is awake */
    bool is_keeping;
    int wake_descriptor;

    /* The keeper's. */
    pthread_t keeper;
    struct request_queue ready; /* for its next round */
    struct group *group;
    base_set bases;
    TAILQ_HEAD(, entry) loaded;
    size_t loaded_bytes; /* apart from the bases */
    size_t open_chores;
    arena pool;
    uint64_t listings;
    bool has_lost_track, has_conflicted;
};

/* store.c */

static inline bool is_write(const live_request *request)
{
    return request->action >= LIVE_PUT;
}

/* Completes a request. A write's upload must have been freed. */
void request_finish(live_store *store, live_request *request, bool ok);

/* Completes every request in the queue. For the keeper. */
void requests_fail(live_store *store, struct request_queue *queue, const problem *error);

/* Records whether the database worked, and logs when that changes. Gives `worked`. */
bool note_availability(live_store *store, bool worked, const problem *error);

/* keeper.c */

bool keeper_start(live_store *store);
void keeper_stop(live_store *store);
void keeper_take_request(live_store *store, live_request *request);
void keeper_take_chore(live_store *store, chore *done);

/* directory.c. All but the first three are for the keeper. */

bool pass_opens(const live_pass *pass, const map_head *head);

/* The version of the map, or 0 if the pass opens none of that name. */
int64_t directory_version(live_store *store, const char *name, const live_pass *pass);

void entry_release(entry *map);
entry *entry_retain(entry *map);

entry *directory_find(const live_store *store, const char *name);

/* An entry with no head, which no reader sees. NULL when out of memory. */
entry *directory_add(live_store *store, const char *name);

void directory_remove(live_store *store, entry *map);

/* NULL when out of memory. */
edition *edition_of_head(const char *name, hexmap_map *map, const map_head *head);

/* A new state of a map. Publishing takes over its references, but not those of the patches. */
typedef struct publication {
    map_head head;
    edition *current; /* NULL to leave the map unloaded */
    base *origin;     /* NULL if the patches carry on from the loaded map */
    const patch_list *patches;
    backlog added;
} publication;

void directory_publish(live_store *store, entry *map, publication next);

/* Takes over a reference to a later base, which covers that much of the backlog. */
void directory_rebase(live_store *store, entry *map, base *origin, backlog covered);

/* Unloads idle maps until the rest fit the memory. */
void directory_trim(live_store *store);

/* listener.c, for the keeper */

void listener_attach(live_store *store, entry *map, live_listener *listener, live_pass pass);
void listeners_wake(live_store *store, const entry *map);
bool has_listeners(live_store *store, const entry *map);

/* load.c and follow.c, for the keeper */

/* Loads a map, then puts `request`, unless it is NULL, back among those that are ready. */
void load_then(live_store *store, entry *map, live_request *request);

/* Brings the directory up to date with the database. */
bool catch_up(live_store *store, problem *error);

/* The same for one map, which is not being loaded. */
bool follow(live_store *store, entry *map, problem *error);

/* replay.c, for any thread */

/* A new map, with what the patch cost added to `behind`. `echo` may be NULL. */
hexmap_map *apply_patch(hexmap_map *map, const char *text, size_t length, arena *pool, writer *echo,
                        backlog *behind, problem *error);

/* The stored map's edition, made from its map at version `from`. */
edition *replay(const char *name, const stored_map *stored, hexmap_map *map, int64_t from,
                backlog *behind, problem *error);

/* compact.c, for the keeper */

/* Starts on a new snapshot if that would be quicker to load than the patches. */
void compact_if_due(live_store *store, entry *map);

#endif
