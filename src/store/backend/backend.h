/*
 * What live maps need from a database.
 *
 * A back end stores four things, and interprets none of them:
 *
 *   heads      one for each map: its version, who may read it, when it expires, and its snapshot
 *   snapshots  whole maps, each named by the digest of its bytes and shared by any number of heads
 *   patches    for each map, an unbroken run that ends at its version. Those after its snapshot's
 *              version make the map; earlier ones are there for listeners to replay
 *   floors     for each of FLOOR_SLOTS slots, the highest version at which a name in it was deleted
 *
 * All else is done above it: preconditions, grouping writes, retrying after a conflict, following
 * other replicas, choosing when to compact, and serving reads while the database is down.
 *
 * One thread at a time calls a back end, and no query waits for that thread, so a method may block.
 * It must still give up within a few seconds, unless it is upgrading or repairing the database. A
 * method that fails sets PROBLEM_STORE_UNAVAILABLE, with a detail that clients will see: no
 * password, and no map's name or content. The next call tries afresh, and reconnects if it has to.
 */
#ifndef STORE_BACKEND_BACKEND_H
#define STORE_BACKEND_BACKEND_H

#include "base/clock.h"
#include "store/common/patch.h"

enum {
    FLOOR_SLOTS = 4096
};

/* Hashes a name to its floor. There is a fixed number, so deleted names take no more space. */
int floor_slot(const char *name);

typedef struct map_head {
    int64_t version;      /* from 1; 0 stands for no such map */
    digest128 stamp;      /* new with each version, and never the same for two maps */
    digest128 key_digest; /* of its read key */
    int64_t hex_count;
    bool is_public;
    nanoseconds modified; /* the last write, since 1970 on the database's clock; 0 if unknown */
    nanoseconds ttl;      /* how long it lasts after that write; 0 for ever */
} map_head;

static inline bool same_version(const map_head *a, const map_head *b)
{
    return a->version == b->version && same_digest(a->stamp, b->stamp);
}

typedef struct snapshot {
    digest128 digest;
    char *bytes;
    size_t length;
} snapshot;

/* What `load` fills in. It starts zeroed, and the caller frees the patches even on failure. */
typedef struct stored_map {
    map_head head;
    digest128 snapshot_digest;
    int64_t snapshot_version;
    patch_list patches; /* oldest first */
    bool is_damaged;    /* the head or a patch fails its checksum, or cannot be read */
} stored_map;

typedef enum change_kind {
    /*
     * Stores the head, with `content` as its snapshot at the head's version, and drops the patches
     * of any map that it replaces. If the name is new, first raises `head.version`, in the change
     * itself too, to above the name's floor.
     */
    CHANGE_PUT,
    /*
     * Appends `patches`, and stores the whole head: a patch may come with a new key. With no
     * patches it is a renewal, which changes only `modified`.
     */
    CHANGE_PATCH,
    /*
     * Drops the head and its patches, and raises the name's floor to at least `head.version`.
     * `modified` must be as expected too, so that an expiry never takes a map that was renewed.
     */
    CHANGE_DELETE
} change_kind;

typedef struct map_change {
    change_kind kind;
    const char *name;
    map_head expected; /* the version and stamp that the map must have; all zero for no map */
    map_head head;     /* what it becomes */
    const snapshot *content;
    patch_list patches;
    bool conflicted; /* starts false; the back end sets it if the map is not as expected */
} map_change;

/* Moves a map's snapshot forward. Its head stays as it is, so no other replica need be told. */
typedef struct compaction {
    const char *name;
    digest128 key_digest; /* tells it from a later map whose version has gone back */
    const snapshot *content;
    int64_t version;        /* the one that `content` shows */
    int64_t forget_through; /* patches up to here go. At most `version`, and never the newest */
} compaction;

/*
 * `head` is NULL if the map is deleted. Does not call the back end. False stops the listing, which
 * then fails with problem_out_of_memory. A damaged head is given as private.
 */
typedef bool head_visitor(void *context, const char *name, const map_head *head);

typedef struct backend backend;

/* The first member of each back end's own struct. */
struct backend {
    /*
     * Visits the present head of every map if `*everything` is set, as it is the first time and
     * after any method has failed. Otherwise it need visit only the maps that other replicas have
     * changed or deleted since the last listing, but must cover every commit that was acknowledged
     * before this call. A back end that cannot tell what has changed sets `*everything` and visits
     * all: the caller then takes the others to be deleted. Visiting a map that has not changed is
     * harmless.
     *
     * With a shared database this is called before each group of writes, on a notification, and
     * every second, so it should be one cheap round trip when nothing has happened.
     */
    bool (*list)(backend *self, bool *everything, head_visitor *visit, void *context,
                 problem *error);

    /*
     * A map's head and those of its patches whose version is above `after`, all as of one moment.
     * If there is no such map, succeeds and leaves `found` zeroed.
     */
    bool (*load)(backend *self, const char *name, int64_t after, stored_map *found, problem *error);

    /*
     * Sets the bytes, from malloc, and length of the snapshot with `wanted->digest`. If it has been
     * collected since `load`, succeeds and leaves them zeroed.
     */
    bool (*read_snapshot)(backend *self, snapshot *wanted, problem *error);

    /*
     * Makes the changes durable, in one transaction. They are for different names, and come sorted
     * by name, so replicas that lock rows in that order do not deadlock on heads. A change whose
     * map is not as expected is marked and left out, and the others go ahead.
     *
     * A snapshot is stored unless one with its digest is there already, and is collected when the
     * last head leaves it.
     *
     * After a failure the changes may or may not have been committed, but never in part. The caller
     * does not repeat them, and nor may the back end, once it has asked the database to commit.
     */
    bool (*commit)(backend *self, map_change *changes, size_t count, problem *error);

    /*
     * In one transaction, though the patches may go later. Succeeds and does nothing if the map is
     * gone, has another key, or has a snapshot of that version or a later one. That covers a map
     * that has replaced it and kept the key, whose snapshot is always later.
     */
    bool (*compact)(backend *self, const compaction *wanted, problem *error);

    /*
     * NULL unless other replicas write to the same database. Called before each sleep, and must not
     * block. Takes in what has arrived, sets `*has_changes` if `list` is worth calling now, and
     * gives a descriptor that becomes readable when there may be more, or -1 while disconnected.
     */
    int (*watch)(backend *self, bool *has_changes);

    /*
     * The time since 1970 on the database's clock, which all replicas go by. NULL if that is this
     * machine's. Called only after a listing that has succeeded.
     */
    bool (*read_clock)(backend *self, nanoseconds *now, problem *error);

    /* May be NULL. Frees disk space. Called once when writes have paused for a second. */
    void (*reclaim_space)(backend *self);

    void (*close)(backend *self);

    /* For copying the state elsewhere. NULL in a back end that is never the source. */
    bool (*read_floors)(backend *self, int64_t floors[FLOOR_SLOTS], problem *error);

    /* The caller may set these, to hear of repairs that the operator should know of. */
    void (*log)(void *context, const char *line);
    void *log_context;
};

#endif
