/* The path query for a move that needs only one label for each hex. */
#ifndef CORE_MOVE_PATH_PATH_H
#define CORE_MOVE_PATH_PATH_H

#include "core/move/search/search.h"

/*
 * Takes a search that has just begun, with its goal set, and fills its `result`. True if the move
 * meets the goal. If there is no move at all, the result's `count` is 0.
 */
bool hexmap_find_path(search *work, const hexmap_path_request *request, uint32_t start);

/* The same search, which gives only the cost, or HEXMAP_NO_PATH. It ignores `closest`. */
hexmap_cost hexmap_find_path_cost(search *work, const hexmap_path_request *request, uint32_t start);

#endif
