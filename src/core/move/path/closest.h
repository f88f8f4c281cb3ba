/*
 * How near to a `to` a move can end, for `closest`. A path to the hexes within that range is then
 * the cheapest of the moves that come nearest.
 */
#ifndef CORE_MOVE_PATH_CLOSEST_H
#define CORE_MOVE_PATH_CLOSEST_H

#include "core/move/search/search.h"

/*
 * A lower bound that is quick to find, and often right: the range of the nearest hex that is free
 * to end on. The request must have at least one `to`.
 */
int32_t hexmap_closest_bound(search *work, const hexmap_path_request *request, uint32_t start);

/* The exact range, by Dijkstra's algorithm. It stops early if it gets down to `bound`. */
int32_t hexmap_closest_range(search *work, const hexmap_path_request *request, uint32_t start,
                             int32_t bound);

#endif
