/* The poses at which a request lets a move end. */
#ifndef CORE_MOVE_STATES_ENDS_H
#define CORE_MOVE_STATES_ENDS_H

#include "core/move/states/bounds.h"

typedef enum end_kind {
    ENDS_ANYWHERE,
    ENDS_AT_GOAL, /* where the unit meets the search's goal */
    ENDS_IN_RANGE /* where the anchor is at most `range` from a `to` */
} end_kind;

typedef struct end_rule {
    end_kind kind;
    int32_t range;
} end_rule;

/* For ENDS_AT_GOAL and ENDS_IN_RANGE. */
bool hexmap_is_near_enough(const unit *mover, const end_rule *ends, pose at);

/* For a pose that the unit can get to. */
static inline bool is_end(const unit *mover, const end_rule *ends, pose at)
{
    return (mover->work->end_facings >> at.facing & 1) && unit_may_end(mover, at) &&
           (ends->kind == ENDS_ANYWHERE || hexmap_is_near_enough(mover, ends, at));
}

/*
 * Aims the bounds at the ends. Unless there are very many, it lists their anchors in the search's
 * `goals`, and gives them FLAG_WANTED. False if it finds that there are none. `index` may be NULL.
 */
bool hexmap_aim_at_ends(state_bounds *bounds, const end_rule *ends, const path_index *index);

#endif
