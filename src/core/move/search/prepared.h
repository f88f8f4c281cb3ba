/* A mover's lists with their hexes turned into indices, which many searches can then share. */
#ifndef CORE_MOVE_SEARCH_PREPARED_H
#define CORE_MOVE_SEARCH_PREPARED_H

#include "core/move/rules/surcharges.h"

typedef struct prepared_list {
    const hexmap_hex *hexes; /* the caller's array, which is only compared and never read again */
    size_t hex_count;
    const uint32_t *indices; /* of those that are on the map */
    size_t count;
} prepared_list;

struct hexmap_prepared_lists {
    const hexmap_map *map;
    prepared_list blocked, no_stop, must_stop;
    const hexmap_extra *extra;
    size_t extra_count;
    surcharges extra_table;
    uint32_t indices[]; /* of all three lists */
};

/* The mover's prepared lists if they are for this map, and otherwise ones that match no list. */
const hexmap_prepared_lists *hexmap_prepared_for(const hexmap_mover *mover, const hexmap_map *map);

#endif
