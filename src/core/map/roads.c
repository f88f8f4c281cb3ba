#include "core/map/roads.h"

#include "core/map/draft.h"
#include "core/shared.h"

static road_network *new_network(const hexmap_map *map)
{
    uint64_t steps = 0;
    uint64_t jumps = 0;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        steps += road->hex_count;
        for (size_t i = 1; i < road->hex_count; i++)
            jumps += hexmap_range(road->hexes[i - 1], road->hexes[i]) > 1;
    }
    uint64_t size = sizeof(road_network) + (2 * steps + 1) * sizeof(road_link) +
                    2 * jumps * sizeof(road_jump) + 2 * steps * sizeof(uint32_t);
    road_network *roads = size <= UINT32_MAX ? hexmap_shared_new((size_t)size) : NULL;
    if (!roads)
        return NULL;
    roads->links = (road_link *)(roads + 1);
    roads->jumps = (road_jump *)(roads->links + 2 * steps + 1);
    roads->chains = (uint32_t *)(roads->jumps + 2 * jumps);
    roads->chain_count = (uint32_t)(2 * steps);
    roads->least_step = roads->least_jump = STEP_CLOSED;
    return roads;
}

static void add_link(road_network *roads, const frame *grid, const hexmap_road *road,
                     hexmap_hex here, hexmap_hex there, bool onward)
{
    bool is_jump = hexmap_range(here, there) > 1;
    road_link link = {.index = frame_index(grid, here),
                      .other = frame_index(grid, there),
                      .cost = (uint16_t)road->cost,
                      .hextor =
                          (int8_t)(is_jump ? HEXMAP_NO_HEXTOR : hexmap_hextor(here, there).hextor),
                      .leaves = onward || !road->one_way,
                      .arrives = !onward || !road->one_way,
                      .bridge = road->bridge};
    uint32_t *chain = road_chain(roads, link.index);
    link.next = *chain;
    *chain = ++roads->link_count;
    roads->links[*chain] = link;

    step_cost *least = is_jump ? &roads->least_jump : &roads->least_step;
    *least = link.cost < *least ? link.cost : *least;
    if (is_jump && link.leaves)
        roads->jumps[roads->jump_count++] = (road_jump){here, there, link.cost};
}

static void add_road(road_network *roads, const frame *grid, const hexmap_road *road)
{
    for (size_t i = 1; i < road->hex_count; i++) {
        if (hexmap_equal(road->hexes[i - 1], road->hexes[i]))
            continue;
        add_link(roads, grid, road, road->hexes[i - 1], road->hexes[i], true);
        add_link(roads, grid, road, road->hexes[i], road->hexes[i - 1], false);
    }
}

/* A bridge of one hex has no step, but can be stood on: give it a link that leads nowhere. */
static void add_foothold(road_network *roads, const frame *grid, const hexmap_road *road)
{
    uint32_t index = frame_index(grid, road->hexes[0]);
    uint32_t *chain = road_chain(roads, index);
    roads->links[++roads->link_count] =
        (road_link){.index = index, .other = index, .next = *chain, .bridge = true};
    *chain = roads->link_count;
}

/* Writes only a mark that changes, so that the others' pages stay shared. */
static bool refresh_marks(hexmap_draft *draft, const road_network *roads, uint32_t index)
{
    unsigned marks = map_marks_at(draft->map, index);
    unsigned wanted = marks & MARKS_OF_BARRIERS;
    const road_link *link = roads ? road_first_link(roads, index) : NULL;
    for (; link; link = road_next_link(roads, link))
        wanted |= link->bridge ? MARK_ROAD | MARK_BRIDGE : MARK_ROAD;
    if (wanted == marks)
        return true;
    uint16_t *stored = hexmap_draft_edit_plane(draft, &draft->map->marks, index);
    if (stored)
        *stored = (uint16_t)wanted;
    return stored != NULL;
}

/* Refreshes each hex of `visited` once. */
static bool refresh_marks_along(hexmap_draft *draft, const road_network *roads,
                                const road_network *visited)
{
    for (uint32_t number = 1; visited && number <= visited->link_count; number++) {
        const road_link *link = &visited->links[number];
        if (!road_next_link(visited, link) && !refresh_marks(draft, roads, link->index))
            return false;
    }
    return true;
}

bool hexmap_draft_derive_roads(hexmap_draft *draft)
{
    hexmap_map *map = draft->map;
    size_t count = hexmap_map_count(map, HEXMAP_ROADS);
    road_network *roads = count > 0 ? new_network(map) : NULL;
    if (count > 0 && !roads)
        return false;
    for (hexmap_id id = 1; id <= count; id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        add_road(roads, &map->frame, road);
        if (road->bridge)
            add_foothold(roads, &map->frame, road);
    }

    /* Wherever this fails, only hexes of the map's network have marks. */
    if (!refresh_marks_along(draft, roads, map->roads)) {
        hexmap_shared_release(roads, NULL);
        return false;
    }
    hexmap_shared_release(map->roads, NULL);
    map->roads = roads;
    return refresh_marks_along(draft, roads, roads);
}
