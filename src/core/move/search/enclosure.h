/*
 * Detects goals that are walled in, for which a search alone would cover the whole map. A
 * breadth-first search runs the other way from the goals, at a small fraction of its pace. If that
 * runs out of hexes before it touches one that the search has reached, there is no path.
 */
#ifndef CORE_MOVE_SEARCH_ENCLOSURE_H
#define CORE_MOVE_SEARCH_ENCLOSURE_H

#include "core/move/search/search.h"

enum {
    ENCLOSURE_HEXES = 4 /* how many a check expands at a time */
};

typedef struct enclosure_check {
    direction way; /* of the check */
    size_t kept;   /* how many of the search's `around_goals` earlier checks found walled in */
    size_t done; /* hexes expanded: first the search's `goals`, and then the other `around_goals` */
    bool touched_search;
} enclosure_check;

/* For a search that goes that way. Of `around_goals`, only those kept may still be flagged. */
static inline enclosure_check enclosure_start(search *work, direction way, size_t kept)
{
    work->around_goals.count = kept;
    return (enclosure_check){.way = way == FORWARD ? BACKWARD : FORWARD, .kept = kept};
}

/* Expands a few more hexes. True if that shows that no goal can be reached. */
bool hexmap_goals_are_enclosed(enclosure_check *check, search *work);

#endif
