/* What speeds up paths for one profile, and how maps hold and share it. */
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
    INDEX_LOCKED,   /* one thread is about to fill or empty it, and no other may look inside */
    INDEX_BUILDING, /* the basis may be read */
    INDEX_READY     /* and so may the tables */
} index_state;

/* For hexes that cannot be stood on. */
#define NO_REGION 0

/* A part of an index's count of readers, on a cache line of its own. */
typedef struct reader_stripe {
    char padding[CACHE_LINE - sizeof(atomic_uint)];
    atomic_uint readers;
} reader_stripe;

/*
 * A shared block. It is attached before it is built, so that maps made meanwhile inherit it. It
 * serves any map with the same frame on which no step is cheaper than on its basis.
 *
 * Eviction empties it and leaves it attached. Only the map that it was made for can fill it again,
 * so it still serves the maps that inherited it.
 */
typedef struct path_index {
    _Atomic(index_state) state;
    hexmap_id profile; /* in the basis */
    hexmap_map *basis; /* a clone of the map that it was made for */
    uint16_t *regions; /* by index: no move joins hexes whose numbers differ */
    landmarks landmarks;
    atomic_size_t bytes; /* of those two tables */

    hexmap_index_meter *meter;
    size_t metered_bytes; /* the tables and the basis, which may outlive every other holder */
    _Atomic(uint64_t) last_used;
    atomic_uint evictions; /* of this index, and of those that it succeeds */
    struct path_index *next_built;

    atomic_size_t holders; /* the slots among its references */
    reader_stripe stripes[READER_STRIPES];
} path_index;

/* Both indexes are kept as long as the map, so a search can always ask what state they are in. */
typedef struct index_slot {
    path_index *inherited;
    _Atomic(path_index *) own; /* filled once */
    atomic_size_t lack; /* hexes searched without one, on this map and those it was made from */
    unsigned earlier_evictions; /* on those maps */
} index_slot;

/* A map's indexes, by profile id. */
typedef struct index_slots {
    size_t count;
    index_slot slots[];
} index_slots;

/* Gives a new map its slots, all empty. False when out of memory. */
bool hexmap_index_slots_attach(hexmap_map *map);

/* The slot's index that is ready, or else one that is not empty, or else NULL. */
path_index *hexmap_index_in(const index_slot *slot);

/* How often the slot's indexes, and those that they succeed, have been evicted. */
unsigned hexmap_index_evictions(const index_slot *slot);

/* Takes a slot's reference to the index. */
path_index *hexmap_index_hold(path_index *index);

/* Gives up a reference that is not a slot's. */
void hexmap_index_release(path_index *index);

/* Keeps an index from being emptied while it is read. */
typedef struct index_pin {
    path_index *index; /* NULL if nothing is pinned */
    atomic_uint *readers;
} index_pin;

/*
 * Pins an index that has come at least as far as `least`. It may be NULL. Each thread keeps a
 * `stripe` of its own, which moves on whenever it meets another's.
 */
index_pin hexmap_index_pin(path_index *index, index_state least, unsigned *stripe);

/* Pins the index that is ready to serve the search's rules, if there is one, and notes its use. */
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

/* Counts a search that had no index towards making one due. */
void hexmap_index_note_lack(const move_rules *rules, uint64_t hexes);

/* Numbers the connected regions, and chooses landmarks for each. */
void hexmap_index_find_regions(search *work, path_index *index);

#endif
