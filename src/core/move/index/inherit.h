/* Passes a map's path indexes on to an edited version of it, if they are still valid there. */
#ifndef CORE_MOVE_INDEX_INHERIT_H
#define CORE_MOVE_INDEX_INHERIT_H

#include <hexmap/map.h>

typedef struct map_edit {
    const hexmap_map *source; /* NULL if there is none, or if its hexes had other indices */
    hexmap_map *map;          /* the edited version */
    const uint32_t *touched;  /* the indices of hexes where a step may have become cheaper */
    size_t touched_count;
    bool changes_costs; /* a terrain, barrier or profile was redefined */
} map_edit;

/* Gives the edited map its index slots, and what it inherits. False when out of memory. */
bool hexmap_index_inherit(const map_edit *edit);

#endif
