/*
 * Every hex that a search can reach, in the order that it settles them. That depends only on the
 * order of its sources, of hextors and of a hex's road links, and so never on indices.
 */
#ifndef CORE_MOVE_SEARCH_FLOOD_H
#define CORE_MOVE_SEARCH_FLOOD_H

#include "core/move/search/search.h"

/* Whether a comes first by r, and then by q: how every tie between hexes is settled. */
static inline bool hex_precedes(hexmap_hex a, hexmap_hex b)
{
    return a.r != b.r ? a.r < b.r : a.q < b.q;
}

/*
 * Runs the search, and adds to the `found.count` of its `hexes` and `costs`, cheapest first.
 * Forward it lists where a move can end, and backward where one can start. True if it paused
 * because there are more than `enough`.
 */
bool hexmap_flood(search *work, direction way, size_t enough);

#endif
