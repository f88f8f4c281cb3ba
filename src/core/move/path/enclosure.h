/*
 * A search for a goal that is walled in would flood the whole map. So a slow flood runs backward
 * from the goals beside it, and calls it off if that runs dry first.
 */
#ifndef CORE_MOVE_PATH_ENCLOSURE_H
#define CORE_MOVE_PATH_ENCLOSURE_H

#include "core/move/search/search.h"

/* Starts zeroed. Its queue is the search's `found`. */
typedef struct probe {
    size_t done;    /* the goals come first, and then the hexes of its queue */
    size_t granted; /* the sum of the limits so far */
    bool met_search;
} probe;

/* Looks at up to `limit` more hexes. True if that shows that no goal can be reached. */
bool hexmap_probe_is_walled_in(probe *flood, search *work, size_t limit);

#endif
