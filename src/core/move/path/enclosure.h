/*
 * Detects goals that are walled in, for which A* alone would search the whole map. A breadth-first
 * search runs backward from the goals, at a small fraction of A*'s pace. If it runs out of hexes
 * before it touches one that A* has reached, there is no path.
 */
#ifndef CORE_MOVE_PATH_ENCLOSURE_H
#define CORE_MOVE_PATH_ENCLOSURE_H

#include "core/move/search/search.h"

/* Starts zeroed, with the search's `around_goals` empty. */
typedef struct enclosure_check {
    size_t done;    /* hexes expanded: first the goals, and then those of `around_goals` */
    size_t allowed; /* the sum of the limits so far */
    bool touched_search;
} enclosure_check;

/* Expands up to `limit` more hexes. True if that shows that no goal can be reached. */
bool hexmap_goals_are_enclosed(enclosure_check *check, search *work, size_t limit);

#endif
