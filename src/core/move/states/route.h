/* A route is the hexes that a move passes through, without its rotations and waits. */
#ifndef CORE_MOVE_STATES_ROUTE_H
#define CORE_MOVE_STATES_ROUTE_H

#include "core/move/states/ends.h"

typedef struct route_hex {
    uint32_t index;
    unsigned facings; /* a bit for each that a cheapest move along the route might have here */
} route_hex;

/*
 * Leaves in the memory's `route`, last hex first, the straightest route of a move that reaches an
 * end at the cost `total`. The search must have found that to be the least.
 */
void hexmap_route_trace(const unit *mover, const end_rule *ends, uint64_t total);

/*
 * Of the moves along that route that reach an end at that cost, writes one with the fewest
 * rotations to the search's `result` and the memory's `facings`.
 */
void hexmap_route_write_move(const unit *mover, const end_rule *ends, uint64_t total);

#endif
