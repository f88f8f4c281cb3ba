/*
 * A* for a wide `within`, with no list of goals. Listing every hex in range can cost far more than
 * the search for the nearest one. So this search tests each hex that it settles against `to`, and
 * gives up when it has spent a fraction of what the list would cost.
 */
#ifndef CORE_MOVE_PATH_WIDE_RANGE_H
#define CORE_MOVE_PATH_WIDE_RANGE_H

#include "core/move/path/heuristic.h"
#include "core/move/path/outcome.h"

/*
 * The move must not start at a goal. If there is a path, `goals` gets the cheapest ends, and the
 * search and the heuristic are ready for the trace.
 */
outcome hexmap_search_wide_range(search *work, const hexmap_path_request *request, uint32_t start,
                                 path_heuristic *heuristic);

#endif
