/* Copying, measuring and releasing a road network. */
#include "core/map/roads.h"

#include "core/shared.h"

static void clear_network(void *block)
{
    road_network *roads = block;
    hexmap_trie_release(roads->pages);
    hexmap_trie_release(roads->jump_pages);
    hexmap_trie_release(roads->step_costs);
    hexmap_trie_release(roads->jump_costs);
    hexmap_shared_release(roads->jumps, NULL);
    hexmap_catalog_release(roads->kinds);
}

void hexmap_roads_release(road_network *roads)
{
    hexmap_shared_release(roads, clear_network);
}

road_network *hexmap_roads_copy(const road_network *old)
{
    road_network *roads =
        old ? hexmap_shared_copy(old, sizeof *old) : hexmap_shared_new(sizeof *old);
    if (!roads)
        return NULL;
    hexmap_shared_retain(roads->pages);
    hexmap_shared_retain(roads->jump_pages);
    hexmap_shared_retain(roads->step_costs);
    hexmap_shared_retain(roads->jump_costs);
    hexmap_shared_retain(roads->jumps);
    hexmap_shared_retain(roads->kinds);
    return roads;
}

static step_cost greatest_key(const trie *costs)
{
    return trie_count(costs) > 0 ? hexmap_trie_select(costs, trie_count(costs) - 1) : 0;
}

step_cost hexmap_roads_greatest_cost(const road_network *roads)
{
    step_cost step = greatest_key(roads->step_costs);
    step_cost jump = greatest_key(roads->jump_costs);
    return step > jump ? step : jump;
}

static size_t counted_elsewhere(const void *leaf, const void *context)
{
    (void)leaf;
    (void)context;
    return 0;
}

size_t hexmap_roads_bytes(const road_network *roads, const road_network *other)
{
    static const road_network none;
    if (!roads || roads == other)
        return 0;
    if (!other)
        other = &none;
    return hexmap_shared_bytes(roads, other) + hexmap_shared_bytes(roads->jumps, other->jumps) +
           hexmap_catalog_bytes(roads->kinds, other->kinds) +
           hexmap_trie_bytes(roads->pages, other->pages, hexmap_shared_bytes, NULL) +
           hexmap_trie_bytes(roads->jump_pages, other->jump_pages, counted_elsewhere, NULL) +
           hexmap_trie_bytes(roads->step_costs, other->step_costs, hexmap_shared_bytes, NULL) +
           hexmap_trie_bytes(roads->jump_costs, other->jump_costs, hexmap_shared_bytes, NULL);
}
