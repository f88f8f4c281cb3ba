/* Picks the straightest of the cheapest paths, once a search has found what they cost. */
#ifndef CORE_MOVE_PATH_TRACE_H
#define CORE_MOVE_PATH_TRACE_H

#include "core/move/path/heuristic.h"

/* Writes the path to the search's `result`. `open.last_key` must be the cheapest goal's cost. */
void hexmap_trace_path(search *work, const path_heuristic *heuristic,
                       const hexmap_path_request *request);

#endif
