/*
 * A path index holds a map's connected regions and its ALT landmarks, for one profile. It makes
 * paths faster and never changes an answer. Versions of a map share an index, and threads read it
 * without a lock.
 */
#ifndef CORE_MOVE_INDEX_INDEX_H
#define CORE_MOVE_INDEX_INDEX_H

#include "core/move/index/landmarks.h"

#include <stdatomic.h>

enum {
    CACHE_LINE = 64,
    READER_STRIPES = 16
};

typedef enum index_state {
    INDEX_EMPTY,
    INDEX_LOCKED,    /* one thread is about to fill or empty it, and no other may look inside */
    INDEX_BUILDING,  /* `original` may be read */
    INDEX_REPAIRING, /* the same, while one thread changes the tables */
    INDEX_READY      /* `regions` and `landmarks` may be read too */
} index_state;

/* For hexes that cannot be stood on. */
#define NO_REGION 0

/* An index's count of readers is split over cache lines, so that threads do not contend for it. */
typedef struct reader_stripe {
    char padding[CACHE_LINE - sizeof(atomic_uint)];
    atomic_uint readers;
} reader_stripe;

/*
 * A shared block. It is valid for any map with the same frame on which no step is cheaper than on
 * `original`, apart from its shortcuts (see repair.h). It is attached to its map before it is
 * built, so that edits made meanwhile inherit it.
 *
 * Eviction empties it but leaves it attached. Only the map that it was made for can fill it again,
 * and it is then valid once more for the maps that inherited it and need no shortcuts.
 */
typedef struct path_index {
    _Atomic(index_state) state;
    hexmap_id profile;    /* an id in `original` */
    hexmap_map *original; /* a clone of the map that it was made for */
    uint16_t *regions;    /* by index: no move joins hexes whose numbers differ */
    landmarks landmarks;
    atomic_size_t bytes;                      /* of those two tables */
    _Atomic(struct shortcut_log *) shortcuts; /* NULL until there is one */
    atomic_uint generation; /* from 1; it rises each time that the index is emptied */

    hexmap_index_meter *meter;
    size_t metered_bytes; /* the tables, and `original`, which it may alone keep alive */
    _Atomic(uint64_t) last_used;
    atomic_uint evictions;         /* of this index, and of those of the map's earlier versions */
    struct path_index *next_built; /* in the meter's stack */

    atomic_size_t holders; /* how many of its references are held by slots */
    reader_stripe stripes[READER_STRIPES];
} path_index;

/* A map's place for one profile's index. It holds both pointers for as long as the map lives. */
typedef struct index_slot {
    path_index *inherited;
    unsigned generation;          /* that of `inherited` with this map's shortcuts; 0 for none */
    _Atomic(path_index *) own;    /* set at most once */
    atomic_size_t unindexed_work; /* hexes searched with no index, here and in earlier versions */
    unsigned earlier_evictions;   /* in earlier versions */
} index_slot;

/* A map's indexes, by profile id. */
typedef struct index_slots {
    size_t count;
    index_slot slots[];
} index_slots;

/* Gives a new map its slots, all empty. False when out of memory. */
bool hexmap_index_slots_attach(hexmap_map *map);

/* Returns the slot's index that is ready, or else one that is not empty, or else NULL. */
path_index *hexmap_index_in(const index_slot *slot);

/* Whether one of the slot's indexes still has the shortcuts that the slot's map needs. */
static inline bool index_serves(const path_index *index, const index_slot *slot)
{
    return index != slot->inherited || slot->generation == 0 ||
           slot->generation == atomic_load(&index->generation);
}

/* How often this profile's index has been evicted, in this version of the map and earlier ones. */
unsigned hexmap_index_evictions(const index_slot *slot);

/* Takes a reference on behalf of a slot. */
path_index *hexmap_index_hold(path_index *index);

/* Gives up a reference that is not a slot's. */
void hexmap_index_release(path_index *index);

/* Keeps an index from being emptied while it is read. */
typedef struct index_pin {
    path_index *index; /* NULL if nothing is pinned */
    atomic_uint *readers;
} index_pin;

/*
 * Pins `index`, unless it is NULL or its state is before `least`. `stripe` says which reader count
 * the thread uses, and is changed if another thread is using the same one.
 */
index_pin hexmap_index_pin(path_index *index, index_state least, unsigned *stripe);

/*
 * Pins the index that is ready to serve the search's rules, if there is one, and notes its use. It
 * first repairs an index that needs it, unless another thread is reading that.
 */
index_pin hexmap_index_pin_for(search *work);

static inline void index_unpin(index_pin pin)
{
    if (pin.index)
        atomic_fetch_sub(pin.readers, 1);
}

/* Locks an index that is in state `from` and not pinned. It never waits. */
bool hexmap_index_lock(path_index *index, index_state from);

/* Frees all that a locked index holds, and unlocks it. */
void hexmap_index_empty(path_index *index);

/* Adds up the work of searches that had no index, which decides when one is worth building. */
void hexmap_index_count_unindexed_work(const move_rules *rules, uint64_t hexes);

/* Numbers the connected regions, and appends landmarks for each to `chosen`. */
void hexmap_index_find_regions(search *work, path_index *index, landmark_list *chosen);

#endif
