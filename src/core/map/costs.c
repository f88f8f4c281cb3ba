/* Builds a map's table of costs. */
#include "core/map/costs.h"

#include "core/shared.h"

static uint32_t entries_for(const hexmap_map *map, hexmap_kind kind)
{
    return (uint32_t)hexmap_map_count(map, kind) + 1;
}

cost_change hexmap_profile_change(const hexmap_map *map, const hexmap_profile *profile,
                                  size_t which)
{
    if (which < profile->cost_count) {
        hexmap_override terrain = profile->costs[which];
        return (cost_change){hexmap_map_find(map, HEXMAP_TERRAINS, terrain.name),
                             step_cost_of(terrain.cost)};
    }
    hexmap_override barrier = profile->barriers[which - profile->cost_count];
    hexmap_id id = hexmap_map_find(map, HEXMAP_BARRIERS, barrier.name);
    return (cost_change){entries_for(map, HEXMAP_TERRAINS) + id, step_cost_of(barrier.cost)};
}

uint32_t hexmap_cheapest_entry(const step_cost *entries, uint32_t count)
{
    uint32_t cheapest = 0;
    for (uint32_t entry = 1; entry < count; entry++)
        if (entries[entry] < entries[cheapest])
            cheapest = entry;
    return cheapest;
}

static void fill_entries(const hexmap_map *map, cost_table *table)
{
    table->entries[HEXMAP_NONE] = STEP_CLOSED;
    for (hexmap_id id = 1; id < table->first_barrier; id++)
        table->entries[id] = step_cost_of(hexmap_map_terrain(map, id)->cost);
    for (hexmap_id id = 1; id < entries_for(map, HEXMAP_BARRIERS); id++)
        table->entries[table->first_barrier + id] = step_cost_of(hexmap_map_barrier(map, id)->cost);
    table->cheapest_terrain = hexmap_cheapest_entry(table->entries, table->first_barrier);
}

static void fill_changes(const hexmap_map *map, cost_table *table)
{
    size_t count = 0;
    for (hexmap_id id = 1; id < entries_for(map, HEXMAP_PROFILES); id++) {
        const hexmap_profile *profile = hexmap_map_profile(map, id);
        for (size_t i = 0; i < profile_change_count(profile); i++)
            table->changes[count++] = hexmap_profile_change(map, profile, i);
        table->change_ends[id] = count;
    }
    table->default_profile = hexmap_map_find(map, HEXMAP_PROFILES, "default");
}

cost_table *hexmap_cost_table_new(const hexmap_map *map)
{
    uint32_t ends = entries_for(map, HEXMAP_PROFILES);
    uint32_t entries = entries_for(map, HEXMAP_TERRAINS) + entries_for(map, HEXMAP_BARRIERS);
    size_t changes = 0;
    for (hexmap_id id = 1; id < ends; id++)
        changes += profile_change_count(hexmap_map_profile(map, id));

    cost_table *table =
        hexmap_shared_new(sizeof *table + ends * sizeof(size_t) + changes * sizeof(cost_change) +
                          entries * sizeof(step_cost));
    if (!table)
        return NULL;
    table->changes = (cost_change *)(table->entries + entries);
    table->change_ends = (size_t *)(table->changes + changes);
    table->change_count = changes;
    table->entry_count = entries;
    table->first_barrier = entries_for(map, HEXMAP_TERRAINS);
    fill_entries(map, table);
    fill_changes(map, table);
    return table;
}
