/* The slow reference's rule for one action, a step or a rotation, of a unit of any size. */
#ifndef TESTS_CORE_MOVE_REFERENCE_ACTIONS_H
#define TESTS_CORE_MOVE_REFERENCE_ACTIONS_H

#include "core/move/reference.h"

/* Where a unit stands and which way it faces. A unit that does not rotate always has facing 0. */
typedef struct pose {
    hexmap_hex hex;
    int facing;
} pose;

typedef struct body {
    hexmap_hex hexes[HEXMAP_FOOTPRINT_MAX + 1]; /* the anchor comes first */
    size_t count;
} body;

typedef struct action {
    hexmap_reason fault; /* the first that holds, up to HEXMAP_REASON_BLOCKED */
    hexmap_cost cost;
    bool is_rotation;
    bool stops; /* it ends the turn, or the move if there are no turns */
} action;

bool reference_rotates(const reference *slow);
body reference_body(const reference *slow, pose at);

/* `start` is where the whole move began. */
action reference_action(const reference *slow, pose start, pose from, pose to);
bool reference_may_end(const reference *slow, pose start, pose at);

#endif
