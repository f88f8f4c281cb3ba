/*
 * Bidirectional A* with the ALT heuristic, for long paths to a single goal.
 *
 * The heuristic underestimates a long move's cost, and A* spreads ever wider while it makes up the
 * difference. Two searches that each make up half of it visit far fewer hexes.
 */
#ifndef CORE_MOVE_PATH_BIDIRECTIONAL_H
#define CORE_MOVE_PATH_BIDIRECTIONAL_H

#include "core/move/index/landmarks.h"
#include "core/move/path/outcome.h"

/*
 * Restarts the search, and keeps its flags. Both ends must be in one region of the index. If there
 * is a path, every hex of every cheapest path gets its label, and `open.last_key` is their cost.
 * It gives up if more than `max_ties` hexes have the same priority.
 */
outcome hexmap_search_bidirectional(search *work, const landmarks *table, uint32_t start,
                                    uint32_t end, uint64_t max_ties);

#endif
