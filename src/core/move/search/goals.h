/* A request's goals: the hexes within range of one of its `to`. */
#ifndef CORE_MOVE_SEARCH_GOALS_H
#define CORE_MOVE_SEARCH_GOALS_H

#include "core/move/search/search.h"

typedef struct goal {
    hexmap_hex hex;
    uint32_t index;
    uint32_t target; /* which `to` is nearest; the first of them, if several are */
} goal;

/* Checks a request's `to` and `within`. */
hexmap_status hexmap_goals_check(const hexmap_map *map, const hexmap_hex *to, size_t to_count,
                                 int32_t within);

/*
 * Lists each goal once in the search's `goals`. To save work it may fail with HEXMAP_TOO_LARGE,
 * once more than `max_hexes` of them can be stood on.
 */
void hexmap_goals_find(search *work, const hexmap_hex *to, size_t to_count, int32_t within,
                       size_t max_hexes);

#endif
