/* Reach from several sources. */
#ifndef CORE_MOVE_REACH_MANY_H
#define CORE_MOVE_REACH_MANY_H

#include "core/move/search/search.h"

/*
 * Takes a search that has just begun, with its goal set. Fills its `result`, with the sources as
 * the `groups`. Failures are left in its `status`.
 */
void hexmap_reach_many(search *work, const hexmap_reach_request *request);

#endif
