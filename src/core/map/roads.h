/*
 * A map's road network: the steps of its roads as adjacency lists, in pages that versions of the
 * map share. Only a hex with MARK_ROAD has a list.
 */
#ifndef CORE_MAP_ROADS_H
#define CORE_MAP_ROADS_H

#include "core/map/costs.h"
#include "core/storage/catalog.h"
#include "core/storage/frame.h"
#include "core/storage/trie.h"

#include <hexmap/draft.h>

enum {
    ROAD_PAGE_HEXES = 64,
    ROAD_JUMPS_LISTED_MAX = 256 /* checking more could cost a short search more than it saves */
};

/* One end of one step of a road. */
typedef struct road_link {
    uint32_t index, other; /* of the hex at this end, and of the one at the other */
    hexmap_id kind;        /* of its road, among the network's `kinds` */
    uint16_t cost;
    int8_t hextor; /* towards the other end; HEXMAP_NO_HEXTOR unless that is a neighbour */
    bool leaves : 1, arrives : 1, bridge : 1;
    bool has_twin : 1; /* the next link differs from it only in kind and cost */
} road_link;

/*
 * A step between hexes that are not neighbours, such as a tunnel. It can be cheaper than a
 * heuristic based on distance allows, so searches need to know of each.
 */
typedef struct road_jump {
    hexmap_hex from, to;
    uint32_t cost;
    hexmap_id kind;
} road_jump;

/*
 * The links of a run of indices, sorted, in one shared block. Each hex's links are sorted by the r
 * and then the q of their other ends, so the order depends neither on the frame nor on the order in
 * which roads were added.
 *
 * Of links that differ only in their cost, searches see the cheapest. The others are spares, kept
 * in case the cheapest one's road is removed.
 */
typedef struct road_page {
    uint32_t link_count, spare_count, jump_count;
    uint32_t starts[ROAD_PAGE_HEXES + 1]; /* of each hex's links; followed by the last one's end */
    road_link links[];                    /* followed by a sentinel, and then the spares */
} road_page;

/* A shared block, as is all that it points to. A map with no roads has none. */
typedef struct road_network {
    trie *pages;                   /* by index / ROAD_PAGE_HEXES */
    trie *jump_pages;              /* those of them that have a jump */
    trie *step_costs, *jump_costs; /* by cost: a size_t that counts the links which leave at it */
    road_jump *jumps;              /* NULL if there are more than ROAD_JUMPS_LISTED_MAX */
    catalog *kinds;                /* of labels; it may keep some whose roads are gone */
    size_t link_count;             /* spares included */
    uint32_t jump_count;
    step_cost least_step, least_jump; /* to a neighbour, and further; STEP_CLOSED if none */
} road_network;

static inline const char *road_kind_name(const hexmap_road *road)
{
    return road->kind ? road->kind : HEXMAP_DEFAULT_ROAD_KIND;
}

/* No step of any road costs more. */
step_cost hexmap_roads_greatest_cost(const road_network *roads);

/* These two list the links of a hex that has MARK_ROAD, and then give NULL. */
static inline const road_link *road_first_link(const road_network *roads, uint32_t index)
{
    const road_page *page = trie_at(roads->pages, index / ROAD_PAGE_HEXES);
    return &page->links[page->starts[index % ROAD_PAGE_HEXES]];
}

static inline const road_link *road_next_link(const road_link *link)
{
    return link[1].index == link->index ? link + 1 : NULL;
}

/* These two list the links from such a hex to one other. The first is a binary search. */
const road_link *hexmap_road_link_between(const road_network *roads, const frame *grid,
                                          uint32_t index, uint32_t other);

static inline const road_link *road_parallel_link(const road_link *link)
{
    return link[1].index == link->index && link[1].other == link->other ? link + 1 : NULL;
}

/* A network that shares all its parts with `old`, which may be NULL. NULL when out of memory. */
road_network *hexmap_roads_copy(const road_network *old);

/* The memory that `roads` does not share with `other`. */
size_t hexmap_roads_bytes(const road_network *roads, const road_network *other);

void hexmap_roads_release(road_network *roads);

#endif
