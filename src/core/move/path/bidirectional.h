/*
 * A search from both ends of a path, steered by landmarks.
 *
 * Landmarks fall short of a long move's cost, and a search from one end spreads ever wider while it
 * makes up the difference. Two that make up half each look at far fewer hexes.
 */
#ifndef CORE_MOVE_PATH_BIDIRECTIONAL_H
#define CORE_MOVE_PATH_BIDIRECTIONAL_H

#include "core/move/index/landmarks.h"

/*
 * Starts the move again, with its flags as they are. Both ends must be in one region of the index.
 * If there is a path, it leaves every hex of every cheapest one labelled, and the queue empty with
 * its floor at their cost. It gives up if more than `most_ties` hexes have one priority.
 */
outcome hexmap_meet(search *work, const landmarks *marks, uint32_t start, uint32_t end,
                    uint64_t most_ties);

#endif
