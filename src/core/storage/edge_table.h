/*
 * Which barrier is on which edge: a hash table with linear probing, kept in a plane so that
 * versions of a map share it. Few edges have a barrier, and a hex's marks say which do.
 */
#ifndef CORE_STORAGE_EDGE_TABLE_H
#define CORE_STORAGE_EDGE_TABLE_H

#include "core/storage/frame.h"
#include "core/storage/plane.h"

typedef struct edge_entry {
    uint32_t key;      /* 0 in an empty slot */
    hexmap_id barrier; /* HEXMAP_NONE where one was cleared */
} edge_entry;

typedef struct edge_table {
    plane slots;    /* a power of two of them, or none */
    uint32_t taken; /* slots with a key */
    uint32_t count; /* edges with a barrier */
} edge_table;

/* An edge is filed under whichever of its two hexes has it at hextor 0, 1 or 2. */
static inline uint32_t edge_key(const frame *grid, uint32_t index, int hextor)
{
    uint32_t owner = hextor < 3 ? index : frame_wrapped_neighbor(grid, index, hextor);
    return owner * 4 + (uint32_t)hextor % 3 + 1;
}

static inline edge_entry edge_table_entry(const edge_table *table, uint32_t slot)
{
    return *(const edge_entry *)plane_at(&table->slots, slot, sizeof(edge_entry));
}

/* Finds the next edge with a barrier, from `*slot` on, which starts at 0. False at the end. */
static inline bool edge_table_next(const edge_table *table, const frame *grid, uint32_t *slot,
                                   hexmap_edge *edge)
{
    while (*slot < table->slots.count) {
        edge_entry entry = edge_table_entry(table, (*slot)++);
        if (entry.barrier != HEXMAP_NONE) {
            *edge = (hexmap_edge){frame_hex(grid, entry.key / 4), (int)(entry.key % 4) - 1,
                                  entry.barrier};
            return true;
        }
    }
    return false;
}

/* The slot that has the key, or the empty one where it belongs. The table must have slots. */
static inline uint32_t edge_table_slot(const edge_table *table, uint32_t key)
{
    /* Fibonacci hashing. */
    uint32_t slot = (uint32_t)((uint64_t)(key * 2654435769U) * table->slots.count >> 32);
    for (;; slot = (slot + 1) & (table->slots.count - 1)) {
        uint32_t found = edge_table_entry(table, slot).key;
        if (found == key || found == 0)
            return slot;
    }
}

static inline hexmap_id edge_table_get(const edge_table *table, uint32_t key)
{
    return edge_table_entry(table, edge_table_slot(table, key)).barrier;
}

/* Whether the next change rehashes the table. */
static inline bool edge_table_is_full(const edge_table *table)
{
    return 2 * table->taken >= table->slots.count;
}

/* Makes an empty table with room for `count` edges. These two give false when out of memory. */
bool hexmap_edge_table_init(edge_table *table, uint32_t count);
bool hexmap_edge_table_set(edge_table *table, uint32_t key, hexmap_id barrier);

#endif
