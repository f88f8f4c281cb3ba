/*
 * Listing every goal within a wide range can cost far more than the search for the nearest. So a
 * search first scouts ahead, measuring each hex against `to`, for a fraction of what the list
 * costs.
 */
#ifndef CORE_MOVE_SCOUT_H
#define CORE_MOVE_SCOUT_H

#include "core/move/estimate.h"

/*
 * For a move that has been started, and not at a goal. True if that settles it: then `goals` has
 * the cheapest ends, if any, and the search and the guide are ready for a trace. Otherwise the move
 * has been started again.
 */
bool hexmap_scout(search *work, const hexmap_path_request *request, estimator *guide);

#endif
