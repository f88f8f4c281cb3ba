/* Choosing among the cheapest paths, by geometry alone. */
#ifndef CORE_MOVE_PATH_TRACE_H
#define CORE_MOVE_PATH_TRACE_H

#include "core/move/path/heuristic.h"

/*
 * For a search whose `open.floor` is the cost of its cheapest goal. Leaves the path in
 * `found.count` of its `hexes` and `costs`, unless it fails.
 */
void hexmap_trace(search *work, const estimator *guide, const hexmap_path_request *request);

#endif
