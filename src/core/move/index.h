/* What speeds up paths for one profile, and how maps hold and share it. */
#ifndef CORE_MOVE_INDEX_H
#define CORE_MOVE_INDEX_H

#include "core/move/landmarks.h"

#include <stdatomic.h>

typedef enum index_state {
    INDEX_EMPTY,
    INDEX_BUILDING,
    INDEX_READY
} index_state;

/* For hexes that cannot be stood on. */
#define NO_REGION 0

/*
 * A shared block. It is attached before it is built, so that maps made meanwhile inherit it. It
 * serves any map with the same frame on which no step is cheaper than on its basis.
 */
typedef struct path_index {
    _Atomic(index_state) state;
    hexmap_map *basis; /* a clone of the map that it was made for */
    hexmap_id profile; /* in the basis */

    /* Only the builder touches these until it is ready. */
    uint16_t *regions; /* by index: no move joins hexes whose numbers differ */
    landmarks landmarks;
    size_t bytes;
    hexmap_index_meter *meter;
} path_index;

typedef struct index_slot {
    _Atomic(path_index *) index; /* filled once, and kept as long as the map */
    atomic_size_t lack; /* hexes searched without one, on this map and those it was made from */
} index_slot;

/* A map's indexes, by profile id. */
typedef struct index_slots {
    size_t count;
    index_slot slots[];
} index_slots;

/* NULL when out of memory. */
index_slots *hexmap_index_slots_new(const hexmap_map *map);
void hexmap_index_slots_free(index_slots *indexes);

/* The index that is ready to serve these rules, or NULL. */
const path_index *hexmap_index_for(const move_rules *rules);

/* Counts a search that had no index towards making one due. */
void hexmap_index_note_lack(const move_rules *rules, uint64_t hexes);

/* Gives a finished draft its slots, with those of its source's indexes that still hold. */
bool hexmap_draft_inherit_indexes(hexmap_draft *draft);

/* Numbers the connected regions, and chooses landmarks for each. */
void hexmap_index_find_regions(search *work, path_index *index);

#endif
