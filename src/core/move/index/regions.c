/* A region is a set of hexes that can be stood on, joined by steps in either direction. */
#include "core/move/index/index.h"

static void join(search *work, uint16_t *regions, uint32_t index, uint16_t region)
{
    if (regions[index] == NO_REGION && rules_can_stand(&work->rules, index) &&
        search_append_index(work, &work->found, index))
        regions[index] = region;
}

/* Leaves the region's hexes in `found`. */
static void fill_region(search *work, uint16_t *regions, uint32_t first, uint16_t region)
{
    work->found.count = 0;
    join(work, regions, first, region);
    for (size_t done = 0; done < work->found.count && search_poll(work, 1); done++) {
        uint32_t index = ((const uint32_t *)work->found.memory.data)[done];
        step_list steps;
        for (steps_start(&steps, &work->rules, index, FORWARD); steps_next(&steps);)
            join(work, regions, steps.other, region);
        for (steps_start(&steps, &work->rules, index, BACKWARD); steps_next(&steps);)
            join(work, regions, steps.other, region);
    }
}

void hexmap_index_find_regions(search *work, path_index *index)
{
    uint16_t region = NO_REGION;
    for (uint32_t at = 0; at < work->rules.map->frame.size && search_poll(work, 1); at++) {
        if (index->regions[at] != NO_REGION || !rules_can_stand(&work->rules, at))
            continue;
        /* Regions that come to share a number only need a search to tell them apart. */
        region = (uint16_t)(region % UINT16_MAX + 1);
        fill_region(work, index->regions, at, region);
        hexmap_landmarks_choose(work, &index->landmarks, work->found.memory.data,
                                work->found.count);
    }
}
