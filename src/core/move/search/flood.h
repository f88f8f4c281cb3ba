/*
 * Dijkstra's algorithm with no goal, for reach and flow: it lists hexes in the order in which it
 * settles them. That order depends only on the order of the sources, the hextors and each hex's
 * road links, and not on how the map is laid out in memory.
 */
#ifndef CORE_MOVE_SEARCH_FLOOD_H
#define CORE_MOVE_SEARCH_FLOOD_H

#include "core/move/search/search.h"

/* Whether the flood lists a hex if it reaches it. */
static ALWAYS_INLINE bool flood_lists(const search *work, uint32_t index, direction way)
{
    uint8_t flags = work->flags[index];
    if (way == FORWARD)
        return !(flags & FLAG_NO_STOP);
    return search_can_stand(work, index) || (flags & FLAG_WANTED);
}

/*
 * Runs the search, and appends hexes and costs to its `result`, cheapest first. Going forward it
 * lists where a move can end, and going backward where one can start. Returns true if it paused
 * because the result has more than `enough` hexes.
 */
bool hexmap_flood(search *work, direction way, size_t enough);

#endif
