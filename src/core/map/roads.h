/* The steps of a map's roads, by the hex at either end. MARK_ROAD says when it is worth looking. */
#ifndef CORE_MAP_ROADS_H
#define CORE_MAP_ROADS_H

#include "core/map/costs.h"

#include <hexmap/draft.h>

/* One end of one step of a road. */
typedef struct road_link {
    uint32_t index, other; /* of the hex at this end, and of the one at the other */
    uint32_t next;         /* in its chain of the hash table; 0 at the end */
    uint16_t cost;
    int8_t hextor; /* towards the other end; HEXMAP_NO_HEXTOR unless that is a neighbour */
    bool leaves : 1, arrives : 1, bridge : 1;
} road_link;

/* A step between hexes that are not neighbours, which can beat any bound made from distance. */
typedef struct road_jump {
    hexmap_hex from, to;
    uint32_t cost;
} road_jump;

/* One shared block, with its arrays. A map with no roads has none. */
typedef struct road_network {
    road_link *links; /* numbered from 1 */
    uint32_t *chains; /* the first link of each */
    road_jump *jumps;
    uint32_t link_count, chain_count, jump_count;
    step_cost least_step, least_jump; /* to a neighbour, and further; STEP_CLOSED if none */
} road_network;

static inline uint32_t *road_chain(const road_network *roads, uint32_t index)
{
    return &roads->chains[(uint64_t)(index * 2654435769U) * roads->chain_count >> 32];
}

static inline const road_link *road_link_in_chain(const road_network *roads, uint32_t number,
                                                  uint32_t index)
{
    while (number != 0 && roads->links[number].index != index)
        number = roads->links[number].next;
    return number != 0 ? &roads->links[number] : NULL;
}

/* These two list a hex's links, and then give NULL. No answer may depend on their order. */
static inline const road_link *road_first_link(const road_network *roads, uint32_t index)
{
    return road_link_in_chain(roads, *road_chain(roads, index), index);
}

static inline const road_link *road_next_link(const road_network *roads, const road_link *link)
{
    return road_link_in_chain(roads, link->next, link->index);
}

/* Makes the network and the marks agree with the draft's roads. False when out of memory. */
bool hexmap_draft_derive_roads(hexmap_draft *draft);

#endif
