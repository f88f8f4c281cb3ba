/*
 * Listing every goal within a wide range can cost far more than the search for the nearest. So a
 * search first scouts ahead, measuring each hex against `to`, for a fraction of what the list
 * costs.
 */
#ifndef CORE_MOVE_PATH_WIDE_RANGE_H
#define CORE_MOVE_PATH_WIDE_RANGE_H

#include "core/move/path/heuristic.h"

/*
 * For a move that does not start at a goal. If it finds a path, `goals` has the cheapest ends, and
 * the search and the guide are ready for a trace.
 */
outcome hexmap_scout(search *work, const hexmap_path_request *request, uint32_t start,
                     estimator *guide);

#endif
