/* Relaxes the steps of a batch that cost more than their terrain, or that take a road. */
#include "core/move/search/expand.h"

static ALWAYS_INLINE uint64_t relax_walks(const search *work, const batch *taken, direction way,
                                          uint64_t walks, uint64_t *restrict tentatives,
                                          uint64_t *restrict labels)
{
    uint64_t improved = 0;
    for (; walks != 0; walks &= walks - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(walks);
        int hextor = bit % BATCH_SIDES;
        uint32_t index = taken->entries[bit / BATCH_SIDES].index;
        uint32_t other = rules_neighbor(&work->rules, index, hextor);
        tentatives[bit] -= rules_walk_additions(&work->rules, index, other, hextor, way);
        int64_t tentative = (int64_t)tentatives[bit];
        int64_t known = (int64_t)labels[other];
        labels[other] = (uint64_t)(tentative > known ? tentative : known);
        improved |= (uint64_t)(tentative > known) << bit;
    }
    return improved;
}

uint64_t hexmap_batch_relax_walks(search *work, const batch *taken, direction way, uint64_t walks,
                                  uint64_t *tentatives)
{
    return way == FORWARD ? relax_walks(work, taken, FORWARD, walks, tentatives, work->labels)
                          : relax_walks(work, taken, BACKWARD, walks, tentatives, work->labels);
}

void hexmap_batch_expand_roads(search *work, const batch *taken, direction way,
                               heuristic_function *estimate, const void *heuristic)
{
    for (uint32_t i = 0; i < taken->count; i++) {
        const road_link *link = rules_first_link(&work->rules, taken->entries[i].index);
        if (!link || search_is_stale(work, taken->entries[i]) ||
            search_is_dead_end(work, link->index))
            continue;
        for (; link && search_poll(work, 1); link = road_next_link(link)) {
            /* Twins count as one, so that the order of the queue does not depend on theirs. */
            step_cost cost = rules_road_cost(&work->rules, link, way);
            while (link->has_twin) {
                step_cost twin = rules_road_cost(&work->rules, ++link, way);
                cost = twin < cost ? twin : cost;
                work->visited++;
            }
            uint64_t tentative = work->labels[link->index] - cost;
            if ((int64_t)tentative > (int64_t)work->labels[link->other]) {
                work->labels[link->other] = tentative;
                search_queue(work, search_entry(work, link->other, tentative, estimate, heuristic));
            }
        }
    }
}
