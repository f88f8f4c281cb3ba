/* A request's goals: the hexes at which a move meets its goal. */
#ifndef CORE_MOVE_SEARCH_GOALS_H
#define CORE_MOVE_SEARCH_GOALS_H

#include "core/move/search/goal_rule.h"

typedef struct goal {
    hexmap_hex hex; /* first, for compare_hexes */
    uint32_t index;
    uint32_t target; /* which `to` is nearest; the first of them, if several are */
} goal;

/*
 * Lists in the search's `goals` each hex that meets its goal, once. To save work it may fail with
 * HEXMAP_TOO_LARGE, once more than `max_hexes` of them can be stood on.
 */
void hexmap_goals_find(search *work, size_t max_hexes);

/*
 * The same for the hexes within a range of a `to`, nearest first, whatever else the goal asks. Each
 * gets FLAG_IN_RANGE, so the flags must be cleared before either is called again.
 */
void hexmap_goals_find_in_range(search *work, int32_t within, size_t max_hexes);

#endif
