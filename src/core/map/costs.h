/*
 * The costs of a map's terrains and barriers as one flat table, with each profile's overrides
 * already looked up. Versions of a map share the table until one of these definitions changes.
 */
#ifndef CORE_MAP_COSTS_H
#define CORE_MAP_COSTS_H

#include <hexmap/map.h>

/*
 * The cost of a step, or of a part of one. A possible step costs less than 2^30. An impossible one
 * costs STEP_CLOSED, which is so high that a search can add it without testing for it.
 */
typedef uint64_t step_cost;
#define STEP_CLOSED ((step_cost)1 << 62)

static inline step_cost step_cost_of(int32_t cost)
{
    return cost == HEXMAP_IMPASSABLE ? STEP_CLOSED : (step_cost)cost;
}

static inline step_cost step_sum(step_cost a, step_cost b)
{
    return a + b < STEP_CLOSED ? a + b : STEP_CLOSED;
}

/* Replaces one entry of the table. */
typedef struct cost_change {
    uint32_t entry;
    step_cost cost;
} cost_change;

/* One shared block, in which `entries` is followed by `changes` and then `change_ends`. */
typedef struct cost_table {
    uint32_t entry_count, first_barrier;
    hexmap_id cheapest_terrain;

    /* Profile `id` makes the changes from change_ends[id - 1] up to change_ends[id]. */
    cost_change *changes;
    size_t *change_ends;
    size_t change_count;
    hexmap_id default_profile;

    /*
     * By terrain id, and from `first_barrier` on by barrier id. Both runs start with HEXMAP_NONE.
     * As a member, it is aligned for 64 bits even where pointers have 32.
     */
    step_cost entries[];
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

/* The position of the lowest of `count` costs; the first, if several are equal. */
uint32_t hexmap_cheapest_entry(const step_cost *entries, uint32_t count);

#endif
