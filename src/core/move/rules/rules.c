/* The parts of a step's cost that most steps do not have, and the cost of one given step. */
#include "core/move/rules/rules.h"

static step_cost slope_between(const move_rules *rules, uint32_t from, uint32_t to)
{
    return rules_slope_cost(rules, rules_rise(rules, from, to));
}

step_cost hexmap_rules_surcharge(const move_rules *rules, uint32_t from, uint32_t to)
{
    step_cost cost = rules->extra ? surcharges_between(rules->extra, from, to) : 0;
    if (!rules->transitions)
        return cost;
    return step_sum(cost,
                    surcharges_between(rules->transitions, map_cell_at(rules->map, from).terrain,
                                       map_cell_at(rules->map, to).terrain));
}

static ALWAYS_INLINE void add_slopes(const move_rules *rules, uint32_t index,
                                     const ptrdiff_t *offsets, direction way,
                                     step_cost costs[restrict HEXMAP_HEXTORS])
{
    const plane cells = rules->map->cells;
    const hexmap_cell *here = plane_at(&cells, index, sizeof *here);
    int32_t elevation = here->elevation;
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        int32_t rise =
            rules_cell_beside(&cells, here, index, offsets[hextor])->elevation - elevation;
        costs[hextor] =
            step_sum(costs[hextor], rules_tabulated_slope(rules, way == FORWARD ? rise : -rise));
    }
}

static __attribute__((noinline)) void add_surcharges(const move_rules *rules, uint32_t index,
                                                     const ptrdiff_t *offsets, direction way,
                                                     step_cost costs[HEXMAP_HEXTORS])
{
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        if (costs[hextor] == STEP_CLOSED)
            continue;
        uint32_t other = index + (uint32_t)offsets[hextor];
        costs[hextor] =
            step_sum(costs[hextor], way == FORWARD ? hexmap_rules_surcharge(rules, index, other)
                                                   : hexmap_rules_surcharge(rules, other, index));
    }
}

void hexmap_rules_adjust_walks(const move_rules *rules, uint32_t index, direction way,
                               step_cost costs[restrict HEXMAP_HEXTORS])
{
    const ptrdiff_t *offsets = rules_offsets(rules, index);
    /* The constant arguments give each direction a specialised loop. */
    if (rules->has_slope_rules && way == FORWARD)
        add_slopes(rules, index, offsets, FORWARD, costs);
    else if (rules->has_slope_rules)
        add_slopes(rules, index, offsets, BACKWARD, costs);
    if (rules->transitions || rules->extra)
        add_surcharges(rules, index, offsets, way, costs);
}

void hexmap_rules_add_barriers(const move_rules *rules, uint32_t index, unsigned sides,
                               step_cost costs[HEXMAP_HEXTORS])
{
    for (; sides != 0; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        costs[hextor] = step_sum(costs[hextor], rules_barrier_cost(rules, index, hextor));
    }
}

step_cost hexmap_rules_adjust_road(const move_rules *rules, const road_link *link, direction way)
{
    uint32_t from = way == FORWARD ? link->index : link->other;
    uint32_t to = way == FORWARD ? link->other : link->index;
    step_cost cost = rules_kind_cost(rules, link->kind, link->cost);
    if (rules->road_slopes && link->hextor != HEXMAP_NO_HEXTOR)
        cost = step_sum(cost, slope_between(rules, from, to));
    return step_sum(cost, hexmap_rules_surcharge(rules, from, to));
}

bool hexmap_rules_uses_bridge(const move_rules *rules, uint32_t index)
{
    for (const road_link *link = rules_first_link(rules, index); link; link = road_next_link(link))
        if (link->bridge && rules_uses_link(rules, link))
            return true;
    return false;
}

step_cost hexmap_rules_any_step(const move_rules *rules, uint32_t from, uint32_t to, int hextor)
{
    step_cost least = STEP_CLOSED;
    if (hextor != HEXMAP_NO_HEXTOR)
        least = step_sum(rules_terrain_cost(rules, to),
                         rules_walk_additions(rules, from, to, hextor, FORWARD));
    const road_link *link = rules_link_between(rules, from, to);
    for (; link; link = road_parallel_link(link))
        least = lesser(least, rules_road_cost(rules, link, FORWARD));
    return least;
}
