/*
 * Keeps an index valid when an edit makes a few steps cheaper. The edit only records those steps,
 * as shortcuts, and the next query that wants the index repairs its tables in place. They then hold
 * for every map that shares the index, so a version or a fork needs no tables of its own.
 */
#ifndef CORE_MOVE_INDEX_REPAIR_H
#define CORE_MOVE_INDEX_REPAIR_H

#include "core/move/index/index.h"

/* A step between neighbours that is cheaper on some map than on its index's `original`. */
typedef struct shortcut {
    uint32_t from, to;
    uint32_t cost;
} shortcut;

/* The memory that an index of this map takes once it has a shortcut. */
size_t hexmap_shortcuts_size(const hexmap_map *map);

/* Records steps for a pinned index. False if it has no room for them, or memory runs out. */
bool hexmap_shortcuts_add(path_index *index, const shortcut *steps, uint32_t count);

/* Whether the tables of a pinned index do not yet allow for all of its shortcuts. */
bool hexmap_index_needs_repair(const path_index *index);

/* For an index in INDEX_REPAIRING. If the search is interrupted, the next call carries on. */
void hexmap_index_repair(path_index *index, search *work);

#endif
