/*
 * Finds a map's connected regions by breadth-first search. A region is a set of hexes that can be
 * stood on, joined by steps in either direction, so no path leads from one region to another.
 */
#include "core/move/index/index.h"

#include <stdlib.h>

typedef struct region {
    uint16_t number;
    index_list hexes;
} region;

static void join(search *work, uint16_t *regions, uint32_t index, region *current)
{
    if (regions[index] != NO_REGION || !rules_can_stand(&work->rules, index))
        return;
    regions[index] = current->number;
    SEARCH_APPEND(work, current->hexes, index);
}

static void fill_region(search *work, uint16_t *regions, uint32_t first, region *current)
{
    current->hexes.count = 0;
    join(work, regions, first, current);
    for (size_t done = 0; done < current->hexes.count && search_poll(work, 1); done++) {
        uint32_t index = current->hexes.items[done];
        step_list steps;
        for (steps_start(&steps, &work->rules, index, FORWARD); steps_next(&steps);)
            join(work, regions, steps.other, current);
        for (steps_start(&steps, &work->rules, index, BACKWARD); steps_next(&steps);)
            join(work, regions, steps.other, current);
    }
}

void hexmap_index_find_regions(search *work, path_index *index, landmark_list *chosen)
{
    region current = {.number = NO_REGION};
    for (uint32_t at = 0; at < work->rules.map->frame.size && search_poll(work, 1); at++) {
        if (index->regions[at] != NO_REGION || !rules_can_stand(&work->rules, at))
            continue;
        /* Numbers may wrap. A path between regions that share one is then refused by a search. */
        current.number = (uint16_t)(current.number % UINT16_MAX + 1);
        fill_region(work, index->regions, at, &current);
        hexmap_landmarks_choose(work, &index->landmarks, current.hexes.items, current.hexes.count,
                                chosen);
    }
    free(current.hexes.items);
}
