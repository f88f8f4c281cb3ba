/* Every hex that a search can reach, in the order that results promise. */
#ifndef CORE_MOVE_FLOOD_H
#define CORE_MOVE_FLOOD_H

#include "core/move/search.h"

/* Whether a comes first by r, and then by q: how every tie between hexes is settled. */
static inline bool hex_precedes(hexmap_hex a, hexmap_hex b)
{
    return a.r != b.r ? a.r < b.r : a.q < b.q;
}

/*
 * Runs the search to its end, and leaves `found.count` of its `hexes` and `costs`: cheapest first,
 * then by r, then by q. Forward it lists where a move can end, and backward where one can start.
 */
hexmap_status hexmap_flood(search *work, direction way, size_t max_hexes);

#endif
