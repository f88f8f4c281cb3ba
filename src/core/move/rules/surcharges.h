/*
 * Costs that are added to a step according to where it starts and ends: a request's `extra`, whose
 * keys are hexes' indices, and a profile's `transitions`, whose keys are terrains' ids.
 *
 * This is an inverted index. Each key lists the entries that name it, and a step pays for those
 * that are in both of its keys' lists. So building it takes time in proportion to the entries'
 * length, and not to the number of pairs that they describe. Once built it is only read, by any
 * number of searches.
 */
#ifndef CORE_MOVE_RULES_SURCHARGES_H
#define CORE_MOVE_RULES_SURCHARGES_H

#include "core/map/map.h"
#include "core/scratch.h"
#include "core/storage/array.h"

#include <hexmap/move.h>

/* A node of a linked list of entries, latest first. A link is 1 + a position, or 0 at the end. */
typedef struct surcharge_node {
    uint32_t entry, next;
    step_cost cost;
} surcharge_node;

typedef struct surcharge_record {
    uint32_t key;
    uint32_t entering, leaving; /* lists of the entries that depend on both keys */
    uint32_t last_entry;        /* 1 + the last that added to `always`, so that none adds twice */
    step_cost always;           /* for entering from anywhere */
} surcharge_record;

/*
 * Starts zeroed. `places` and `records` form a sparse set (Briggs and Torczon, 1993), which is
 * emptied without clearing `places`.
 */
typedef struct surcharges {
    ARRAY_OF(uint32_t) places; /* by key: its position in `records`, if it is there */
    LIST_OF(surcharge_record) records;
    LIST_OF(surcharge_node) nodes;
} surcharges;

/* These two replace the table's content. The second also fails for an unknown terrain. */
hexmap_status hexmap_surcharges_of_extra(surcharges *table, const hexmap_map *map,
                                         const hexmap_extra *extra, size_t count);
bool hexmap_surcharges_of_transitions(surcharges *table, const hexmap_map *map,
                                      const hexmap_profile *profile);

void hexmap_surcharges_visit_blocks(const surcharges *table, block_visitor *visit, size_t *total);

/* The sum of the entries that are in both lists. */
step_cost hexmap_surcharges_in_common(const surcharges *table, uint32_t first, uint32_t second);

static inline surcharge_record *surcharges_find(const surcharges *table, uint32_t key)
{
    uint32_t place = table->places.items[key];
    bool is_there = place < table->records.count && table->records.items[place].key == key;
    return is_there ? &table->records.items[place] : NULL;
}

/* What a step from one key to another pays. */
static inline step_cost surcharges_between(const surcharges *table, uint32_t from, uint32_t to)
{
    const surcharge_record *end = surcharges_find(table, to);
    if (!end)
        return 0;
    const surcharge_record *start = end->entering ? surcharges_find(table, from) : NULL;
    if (!start)
        return end->always;
    return step_sum(end->always, hexmap_surcharges_in_common(table, start->leaving, end->entering));
}

#endif
