/* Combines a map's costs with a profile's, and works out the cost of a step. */
#include "core/move/rules/rules.h"

#include <string.h>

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

static bool lowers_cost(const hexmap_map *map, cost_change change)
{
    return change.cost < map->costs->entries[change.entry];
}

bool hexmap_profile_is_cheaper(const hexmap_map *map, const hexmap_profile *profile)
{
    for (size_t i = 0; i < profile_change_count(profile); i++)
        if (lowers_cost(map, hexmap_profile_change(map, profile, i)))
            return true;
    return false;
}

/* Gives the rules a copy of the map's costs with the profile's changes. */
static bool change_costs(move_rules *rules, const hexmap_profile *profile, growing *memory)
{
    const cost_table *table = rules->map->costs;
    if (!growing_reserve(memory, table->entry_count, sizeof(step_cost)))
        return false;
    step_cost *entries =
        memcpy(memory->data, table->entries, table->entry_count * sizeof(step_cost));
    rules->terrain_costs = entries;
    rules->barrier_costs = entries + table->first_barrier;

    for (size_t i = 0; i < profile_change_count(profile); i++) {
        cost_change change = rules->profile == HEXMAP_NONE
                                 ? hexmap_profile_change(rules->map, profile, i)
                                 : table->changes[table->change_ends[rules->profile - 1] + i];
        entries[change.entry] = change.cost;
        rules->is_cheaper |= rules->profile == HEXMAP_NONE && lowers_cost(rules->map, change);
        if (i < profile->cost_count && change.cost < rules->least_terrain_cost)
            rules->least_terrain_cost = change.cost;
    }
    /* The cheapest terrain is looked for again only if the profile has raised its cost. */
    step_cost least = table->entries[table->cheapest_terrain];
    if (rules->least_terrain_cost == least && entries[table->cheapest_terrain] > least)
        rules->least_terrain_cost = entries[hexmap_cheapest_entry(entries, table->first_barrier)];
    return true;
}

static bool make_rules(move_rules *rules, const hexmap_map *map, const hexmap_profile *profile,
                       hexmap_id id, growing *memory)
{
    const cost_table *table = map->costs;
    *rules = (move_rules){.map = map,
                          .terrain_costs = table->entries,
                          .barrier_costs = table->entries + table->first_barrier,
                          .least_terrain_cost = table->entries[table->cheapest_terrain],
                          .climb = profile->climb,
                          .max_up = profile->max_up,
                          .max_down = profile->max_down,
                          .has_slope_rules = profile->climb > 0 || profile->max_up < UINT16_MAX ||
                                             profile->max_down < UINT16_MAX,
                          .roads = profile->roads ? map->roads : NULL,
                          .profile = id};
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        rules->steps[hextor] = map->frame.steps[hextor];
    rules->is_plain = !rules->has_slope_rules && map->edges.count == 0;
    return profile_change_count(profile) == 0 || change_costs(rules, profile, memory);
}

bool hexmap_rules_for_id(move_rules *rules, const hexmap_map *map, hexmap_id profile,
                         growing *memory)
{
    if (profile != HEXMAP_NONE)
        return make_rules(rules, map, hexmap_map_profile(map, profile), profile, memory);
    hexmap_profile plain = hexmap_profile_defaults();
    return make_rules(rules, map, &plain, HEXMAP_NONE, memory);
}

hexmap_status hexmap_rules_for(move_rules *rules, const hexmap_map *map,
                               const hexmap_profile *profile, growing *memory)
{
    hexmap_id id;
    if (hexmap_profile_id(map, profile, &id))
        return hexmap_rules_for_id(rules, map, id, memory) ? HEXMAP_OK : HEXMAP_NO_MEMORY;
    hexmap_status status = hexmap_profile_check(map, profile);
    if (status != HEXMAP_OK)
        return status;
    return make_rules(rules, map, profile, HEXMAP_NONE, memory) ? HEXMAP_OK : HEXMAP_NO_MEMORY;
}

void hexmap_rules_add_slopes(const move_rules *rules, uint32_t index, direction way,
                             step_cost costs[restrict HEXMAP_HEXTORS])
{
    const hexmap_map *map = rules->map;
    int32_t here = map_cell_at(map, index).elevation;
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        int32_t rise =
            map_cell_at(map, frame_neighbor(&map->frame, index, hextor)).elevation - here;
        costs[hextor] =
            step_sum(costs[hextor], rules_slope_cost(rules, way == FORWARD ? rise : -rise));
    }
}

void hexmap_rules_add_barriers(const move_rules *rules, uint32_t index, unsigned sides,
                               step_cost costs[HEXMAP_HEXTORS])
{
    for (; sides != 0; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        costs[hextor] = step_sum(costs[hextor], rules_barrier_cost(rules, index, hextor));
    }
}

step_cost hexmap_rules_step(const move_rules *rules, uint32_t from, uint32_t to)
{
    step_cost least = STEP_CLOSED;
    step_cost walks[HEXMAP_HEXTORS];
    rules_walks(rules, from, FORWARD, walks);
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        if (frame_neighbor(&rules->map->frame, from, hextor) == to && walks[hextor] < least)
            least = walks[hextor];
    const road_link *link = rules_link_between(rules, from, to);
    for (; link; link = road_parallel_link(link)) {
        step_cost cost = rules_road_cost(rules, link, FORWARD);
        least = cost < least ? cost : least;
    }
    return least;
}
