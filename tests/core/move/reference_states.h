/* Movement with turns, facing and bodies, done the slow and obvious way. */
#ifndef TESTS_CORE_MOVE_REFERENCE_STATES_H
#define TESTS_CORE_MOVE_REFERENCE_STATES_H

#include "core/move/reference_actions.h"

enum {
    REFERENCE_PER_TURN_MAX = 12,
    REFERENCE_MOVE_MAX = 400 /* hexes in a move that is checked */
};

/* The least cost of a move, and the fewest rotations at that cost. */
typedef struct effort {
    hexmap_cost cost; /* NO_WAY if there is no move */
    int rotations;
} effort;

/* For each of the reference's hexes and then each facing, the move that ends there. Free it. */
effort *reference_ends(const reference *slow, pose start);

/* The move that goes through just these hexes, and meets the request's goal. */
effort reference_along(const reference *slow, pose start, const hexmap_hex *route, size_t count,
                       const hexmap_path_request *goal);

/* Whether a move that ends so meets the request's goal and its `end_facings`. */
bool reference_meets(const reference *slow, const hexmap_path_request *request, pose end);
bool reference_allows_facing(const reference *slow, unsigned end_facings, int facing);

/* What check-path must say. The result's `costs` point to the array that is passed. */
hexmap_check_path_result reference_check(const reference *slow,
                                         const hexmap_check_path_request *request,
                                         hexmap_cost costs[REFERENCE_MOVE_MAX]);

int64_t reference_turn(const reference *slow, hexmap_cost cost);

#endif
