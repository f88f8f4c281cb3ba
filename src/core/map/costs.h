/* What terrains and barriers cost, as a table for movement. Maps share it until one changes. */
#ifndef CORE_MAP_COSTS_H
#define CORE_MAP_COSTS_H

#include <hexmap/map.h>

/*
 * The cost of a step, or of a part of one. Any that is open is less than 2^30. A closed one is so
 * dear that a search can add it like any other.
 */
typedef uint64_t step_cost;
#define STEP_CLOSED ((step_cost)1 << 62)

/* Replaces one entry of the table. */
typedef struct cost_change {
    uint32_t entry;
    step_cost cost;
} cost_change;

/* One shared block, with its arrays. */
typedef struct cost_table {
    step_cost *entries; /* by terrain id, then by barrier id; each starts with HEXMAP_NONE's */
    uint32_t entry_count, first_barrier;
    hexmap_id cheapest_terrain;

    /* Profile `id` makes the changes from change_ends[id - 1] up to change_ends[id]. */
    cost_change *changes;
    size_t *change_ends;
    size_t change_count;
    hexmap_id default_profile;
} cost_table;

/* NULL when out of memory. */
cost_table *hexmap_cost_table_new(const hexmap_map *map);

static inline size_t profile_change_count(const hexmap_profile *profile)
{
    return profile->cost_count + profile->barrier_count;
}

/* Looks up one of the overrides of a profile that has been checked. */
cost_change hexmap_profile_change(const hexmap_map *map, const hexmap_profile *profile,
                                  size_t which);

/* The first of the least of `count` costs. */
uint32_t hexmap_cheapest_entry(const step_cost *entries, uint32_t count);

#endif
