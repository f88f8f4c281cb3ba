/* The steps of a map's roads, by the hex at either end. MARK_ROAD says when it is worth looking. */
#ifndef CORE_MAP_ROADS_H
#define CORE_MAP_ROADS_H

#include "core/map/costs.h"
#include "core/map/frame.h"

#include <hexmap/draft.h>

/* One end of one step of a road. */
typedef struct road_link {
    uint32_t index, other; /* of the hex at this end, and of the one at the other */
    uint16_t cost;
    int8_t hextor; /* towards the other end; HEXMAP_NO_HEXTOR unless that is a neighbour */
    bool leaves : 1, arrives : 1, bridge : 1;
} road_link;

/* A step between hexes that are not neighbours, which can beat any bound made from distance. */
typedef struct road_jump {
    hexmap_hex from, to;
    uint32_t cost;
} road_jump;

/*
 * One shared block, with its arrays. A map with no roads has none.
 *
 * The links are a hash table whose buckets are sorted. A hex's own are in the order of their other
 * ends, by r and then by q, so the order depends neither on the frame nor on that of the roads.
 */
typedef struct road_network {
    road_link *links;        /* followed by one of no hex */
    uint32_t *bucket_starts; /* followed by the last one's end */
    road_jump *jumps;
    uint32_t link_count, bucket_count, jump_count;
    step_cost least_step, least_jump; /* to a neighbour, and further; STEP_CLOSED if none */
} road_network;

static inline uint32_t road_bucket(const road_network *roads, uint32_t index)
{
    return (uint32_t)((uint64_t)(index * 2654435769U) * roads->bucket_count >> 32);
}

/* These two list a hex's links, and then give NULL. */
static inline const road_link *road_first_link(const road_network *roads, uint32_t index)
{
    const uint32_t *bounds = &roads->bucket_starts[road_bucket(roads, index)];
    const road_link *link = &roads->links[bounds[0]];
    const road_link *end = &roads->links[bounds[1]];
    while (link < end && link->index != index)
        link++;
    return link < end ? link : NULL;
}

static inline const road_link *road_next_link(const road_link *link)
{
    return link[1].index == link->index ? link + 1 : NULL;
}

/* These two list the few links between two hexes, however many others they have. */
const road_link *hexmap_road_link_between(const road_network *roads, const frame *grid,
                                          uint32_t index, uint32_t other);

static inline const road_link *road_parallel_link(const road_link *link)
{
    return link[1].index == link->index && link[1].other == link->other ? link + 1 : NULL;
}

/* Makes the network and the marks agree with the draft's roads. False when out of memory. */
bool hexmap_draft_derive_roads(hexmap_draft *draft);

#endif
