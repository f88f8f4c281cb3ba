/*
 * Makes the rules of a move. It starts from the map's costs, and applies the profile that is
 * extended and then the profile itself.
 */
#include "core/move/rules/rules.h"

#include <string.h>

void hexmap_rules_visit_blocks(const rules_memory *memory, block_visitor *visit, size_t *total)
{
    visit(memory->costs.memory.data, memory->costs.memory.bytes, total);
    visit(memory->road_costs.memory.data, memory->road_costs.memory.bytes, total);
    hexmap_surcharges_visit_blocks(&memory->transitions, visit, total);
}

void hexmap_rules_memory_free(rules_memory *memory)
{
    hexmap_rules_visit_blocks(memory, hexmap_free_block, &(size_t){0});
}

bool hexmap_profile_id(const hexmap_map *map, const hexmap_profile *profile, hexmap_id *id)
{
    if (!profile) {
        *id = map->costs->default_profile;
        return true;
    }
    *id = hexmap_map_find(map, HEXMAP_PROFILES, profile->label.name);
    if (hexmap_map_profile(map, *id) == profile)
        return true;
    *id = HEXMAP_NONE;
    return false;
}

/*
 * Applies a profile's costs of terrains and barriers. `id` is HEXMAP_NONE for the caller's own.
 * Here and below, false means that memory ran out, or that the map lacks a name which that profile
 * gives.
 */
static bool change_costs(move_rules *rules, const hexmap_profile *profile, hexmap_id id,
                         rules_memory *memory)
{
    const cost_table *table = rules->map->costs;
    if (rules->terrain_costs == table->entries) {
        if (!array_reserve(&memory->costs, table->entry_count))
            return false;
        rules->terrain_costs =
            memcpy(memory->costs.items, table->entries, table->entry_count * sizeof(step_cost));
        rules->barrier_costs = rules->terrain_costs + table->first_barrier;
    }
    step_cost *entries = memory->costs.items;
    bool raises_least = false;
    for (size_t i = 0; i < profile_change_count(profile); i++) {
        cost_change change = id == HEXMAP_NONE ? hexmap_profile_change(rules->map, profile, i)
                                               : table->changes[table->change_ends[id - 1] + i];
        if (change.entry == HEXMAP_NONE || change.entry == table->first_barrier)
            return false;
        step_cost before = entries[change.entry];
        entries[change.entry] = change.cost;
        rules->is_cheaper |= id == HEXMAP_NONE && change.cost < before;
        if (i < profile->cost_count && change.cost < rules->least_terrain_cost)
            rules->least_terrain_cost = change.cost;
        raises_least |=
            i < profile->cost_count && before == rules->least_terrain_cost && change.cost > before;
    }
    if (raises_least)
        rules->least_terrain_cost = entries[hexmap_cheapest_entry(entries, table->first_barrier)];
    rules->has_own_costs = id == HEXMAP_NONE;
    return true;
}

static bool start_road_costs(move_rules *rules, rules_memory *memory)
{
    size_t count = (size_t)catalog_count(rules->roads->kinds) + 1;
    if (!array_reserve(&memory->road_costs, count))
        return false;
    rules->road_costs = memset(memory->road_costs.items, 0, count * sizeof(step_cost));
    rules->adjusts_roads = true;
    return true;
}

static bool change_road_costs(move_rules *rules, const hexmap_profile *profile, hexmap_id id,
                              rules_memory *memory)
{
    for (size_t i = 0; i < profile->road_cost_count; i++) {
        hexmap_id kind = hexmap_catalog_find(rules->roads->kinds, profile->road_costs[i].name);
        if (kind == HEXMAP_NONE)
            continue;
        if (!rules->road_costs && !start_road_costs(rules, memory))
            return false;
        step_cost cost = step_cost_of(profile->road_costs[i].cost);
        if (id == HEXMAP_NONE)
            rules->is_cheaper |=
                cost < rules_kind_cost(rules, kind, hexmap_roads_greatest_cost(rules->roads));
        memory->road_costs.items[kind] = cost;
        if (cost < rules->least_road_cost)
            rules->least_road_cost = cost;
    }
    return true;
}

static inline bool apply_named_costs(move_rules *rules, const hexmap_profile *profile, hexmap_id id,
                                     rules_memory *memory)
{
    return (profile_change_count(profile) == 0 || change_costs(rules, profile, id, memory)) &&
           (!rules->roads || profile->road_cost_count == 0 ||
            change_road_costs(rules, profile, id, memory));
}

static void tabulate_gentle_slopes(const move_rules *rules, rules_memory *memory)
{
    step_cost *level = memory->gentle_slopes + GENTLE_RISE_MAX;
    level[0] = 0;
#pragma GCC unroll 7
    for (int32_t levels = 1; levels <= GENTLE_RISE_MAX; levels++) {
        level[levels] = rules_slope_cost(rules, levels);
        level[-levels] = rules_slope_cost(rules, -levels);
    }
}

/* Sets all that a resolved profile gives as a whole field. */
static ALWAYS_INLINE bool start_rules(move_rules *rules, const hexmap_map *map,
                                      const hexmap_profile *profile, rules_memory *memory)
{
    const cost_table *table = map->costs;
    bool has_slope_rules = profile->climb > 0 || profile->descend > 0 ||
                           profile->max_up < UINT16_MAX || profile->max_down < UINT16_MAX;
    bool has_transitions = profile->transition_count > 0;
    const int32_t *steps = map->frame.steps;
    /* Every field is named, since otherwise the compiler would first clear them all. */
    *rules = (move_rules){
        .map = map,
        .terrain_costs = table->entries,
        .barrier_costs = table->entries + table->first_barrier,
        .least_terrain_cost = table->entries[table->cheapest_terrain],
        .climb = profile->climb,
        .descend = profile->descend,
        .max_up = profile->max_up,
        .max_down = profile->max_down,
        .steps = {steps[0], steps[1], steps[2], steps[3], steps[4], steps[5]},
        .seam = map->frame.seam,
        .transitions = has_transitions ? &memory->transitions : NULL,
        .extra = NULL,
        .roads = profile->roads ? map->roads : NULL,
        .road_costs = NULL,
        .least_road_cost = STEP_CLOSED,
        .road_slopes = profile->road_slopes,
        .has_slope_rules = has_slope_rules,
        .gentle_slopes = memory->gentle_slopes + GENTLE_RISE_MAX,
        .adjusts_walks = has_slope_rules || has_transitions,
        .adjusts_roads = profile->road_slopes || has_transitions,
        .is_plain = !has_slope_rules && !has_transitions && map->edges.count == 0,
        .has_facing = profile->has_rotate_cost,
        .rotate_cost = (step_cost)profile->rotate_cost,
        .reverse_cost = profile->has_reverse_cost ? (step_cost)profile->reverse_cost : STEP_CLOSED,
        .footprint = profile->footprint,
        .footprint_count = profile->footprint_count,
        .profile = HEXMAP_NONE,
        .is_cheaper = false,
        .has_own_costs = false};
    if (has_slope_rules)
        tabulate_gentle_slopes(rules, memory);
    return !has_transitions || hexmap_surcharges_of_transitions(&memory->transitions, map, profile);
}

static bool make_extended_rules(move_rules *rules, const hexmap_map *map,
                                const hexmap_profile *profile, hexmap_id id, rules_memory *memory)
{
    hexmap_id parent_id = profile_parent_id(map, profile);
    const hexmap_profile *parent = hexmap_map_profile(map, parent_id);
    hexmap_profile resolved = hexmap_profile_resolve(map, profile);
    if (!start_rules(rules, map, &resolved, memory))
        return false;
    rules->profile = id == HEXMAP_NONE ? parent_id : id;
    rules->is_cheaper = id == HEXMAP_NONE && ((rules->roads && !parent->roads) ||
                                              hexmap_profile_is_more_lenient(&resolved, parent));
    return apply_named_costs(rules, parent, parent_id, memory) &&
           apply_named_costs(rules, profile, id, memory);
}

static bool make_rules(move_rules *rules, const hexmap_map *map, const hexmap_profile *profile,
                       hexmap_id id, rules_memory *memory)
{
    if (profile->extends)
        return make_extended_rules(rules, map, profile, id, memory);
    if (!start_rules(rules, map, profile, memory))
        return false;
    rules->profile = id;
    return apply_named_costs(rules, profile, id, memory);
}

bool hexmap_rules_for_id(move_rules *rules, const hexmap_map *map, hexmap_id profile,
                         rules_memory *memory)
{
    if (profile != HEXMAP_NONE)
        return make_rules(rules, map, hexmap_map_profile(map, profile), profile, memory);
    static const hexmap_profile plain = PROFILE_DEFAULTS;
    return start_rules(rules, map, &plain, memory);
}

hexmap_status hexmap_rules_for(move_rules *rules, const hexmap_map *map,
                               const hexmap_profile *profile, rules_memory *memory)
{
    hexmap_id id;
    if (hexmap_profile_id(map, profile, &id))
        return hexmap_rules_for_id(rules, map, id, memory) ? HEXMAP_OK : HEXMAP_NO_MEMORY;
    hexmap_status status = hexmap_profile_check_values(profile);
    if (status == HEXMAP_OK)
        status = hexmap_profile_check_parent(map, profile);
    if (status != HEXMAP_OK)
        return status;
    if (make_rules(rules, map, profile, HEXMAP_NONE, memory))
        return HEXMAP_OK;
    status = hexmap_profile_check(map, profile);
    return status != HEXMAP_OK ? status : HEXMAP_NO_MEMORY;
}
