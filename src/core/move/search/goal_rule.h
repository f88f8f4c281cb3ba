/* Whether a hex meets a request's goal: its `to`, `within`, `min_within` and `sight`. */
#ifndef CORE_MOVE_SEARCH_GOAL_RULE_H
#define CORE_MOVE_SEARCH_GOAL_RULE_H

#include "core/move/search/search.h"

enum {
    TARGETS_FOR_EACH_HEX = 16 /* measuring this many ranges takes as long as searching a hex */
};

/* The requests that have a goal give these fields the same names. */
#define GOAL_TERMS_OF(request)                                                                     \
    ((goal_terms){(request)->to, (request)->to_count, (request)->within, (request)->min_within,    \
                  (request)->sight})

/* Cuts a `within` down to one that still takes in any map, so that sums with it cannot overflow. */
static inline int32_t useful_range(int32_t within)
{
    return within < 16 * HEXMAP_COORD_MAX ? within : 16 * HEXMAP_COORD_MAX;
}

/* Whether a hex can be within range of a `to`, and still not meet the goal. */
static inline bool goal_is_selective(const goal_terms *terms)
{
    return terms->min_within > 0 || terms->sight;
}

/*
 * Checks a goal, and makes it the search's. If this succeeds, hexmap_goal_end must follow before
 * the scratch is used for anything else.
 */
hexmap_status hexmap_goal_begin(search *work, goal_terms terms, hexmap_scratch *scratch);
void hexmap_goal_end(search *work);

/*
 * The next two copy `to` when first called. A query that calls them while it writes
 * its result must call this before, since the request may point into the last result.
 */
bool hexmap_goal_copy_targets(search *work);

/* The hex need not be on the map. This counts as work, and is false once the search has failed. */
bool hexmap_goal_is_met(search *work, hexmap_hex hex);

/* The range from one of the map's own hexes to the nearest `to`, or `limit` if that is less. */
int32_t hexmap_goal_range(search *work, hexmap_hex hex, int32_t limit);

/* Which `to` is nearest to one of the map's own hexes; the first of them, if several are. */
uint32_t hexmap_goal_nearest_target(search *work, hexmap_hex hex);

#endif
