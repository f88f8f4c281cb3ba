/* The inside of an index meter, which counts the memory of path indexes and evicts idle ones. */
#ifndef CORE_MOVE_INDEX_METER_H
#define CORE_MOVE_INDEX_METER_H

#include "core/move/index/index.h"

/* A shared block, held by its owner and by each index that it counts. */
struct hexmap_index_meter {
    atomic_size_t bytes;
    _Atomic(uint64_t) now;
    _Atomic(path_index *) built; /* a stack of references to indexes that were ready when added */
};

/* Makes a ready index one that its meter can evict. */
void hexmap_index_meter_add(hexmap_index_meter *meter, path_index *index);

/* Every thread reads the index, so this writes to it only once for each tick of the clock. */
static inline void meter_note_use(path_index *index)
{
    uint64_t now = index->meter ? atomic_load(&index->meter->now) : 0;
    if (atomic_load(&index->last_used) < now)
        atomic_store(&index->last_used, now);
}

#endif
