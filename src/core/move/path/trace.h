/* Picks the straightest of the cheapest paths, once a search has found what they cost. */
#ifndef CORE_MOVE_PATH_TRACE_H
#define CORE_MOVE_PATH_TRACE_H

#include "core/move/path/heuristic.h"

#include <stdlib.h>

/* In proportion to the distance of a hex from the straight line through two others. */
static inline int64_t line_deviation(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    return llabs((int64_t)(to.q - from.q) * (hex.r - from.r) -
                 (int64_t)(to.r - from.r) * (hex.q - from.q));
}

/* Writes the path to the search's `result`. `open.last_key` must be the cheapest goal's cost. */
void hexmap_trace_path(search *work, const path_heuristic *heuristic,
                       const hexmap_path_request *request);

#endif
