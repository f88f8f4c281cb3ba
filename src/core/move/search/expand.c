/* Relaxes the steps of a batch that cost more than their terrain, or that take a road. */
#include "core/move/search/expand.h"

/* A bit for each walk that would improve a label if it cost only its terrain. */
static ALWAYS_INLINE uint64_t promising_walks(const search *work, const batch *taken, direction way,
                                              uint64_t *restrict tentatives)
{
    uint64_t promising = 0;
    for (size_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_is_dead_end(work, index))
            continue;
        const ptrdiff_t *offsets = rules_offsets(&work->rules, index);
        step_cost walks[HEXMAP_HEXTORS];
        rules_terrain_walks(&work->rules, index, offsets, way, walks);
        uint64_t sides =
            relax_hex(&work->labels[index], offsets, walks, false, &tentatives[i * BATCH_SIDES]);
        promising |= (search_is_stale(work, taken->entries[i]) ? 0 : sides) << i * BATCH_SIDES;
    }
    return promising;
}

/* Relaxes those walks at their whole cost, and returns the bits of those that improve a label. */
static ALWAYS_INLINE uint64_t relax_walks(const search *work, const batch *taken, direction way,
                                          uint64_t walks, uint64_t *restrict tentatives,
                                          uint64_t *restrict labels)
{
    uint64_t improved = 0;
    for (; walks != 0; walks &= walks - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(walks);
        int hextor = (int)(bit % BATCH_SIDES);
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

uint64_t hexmap_batch_relax_lazily(search *work, const batch *taken, direction way,
                                   uint64_t *tentatives)
{
    if (way == FORWARD)
        return relax_walks(work, taken, FORWARD, promising_walks(work, taken, FORWARD, tentatives),
                           tentatives, work->labels);
    return relax_walks(work, taken, BACKWARD, promising_walks(work, taken, BACKWARD, tentatives),
                       tentatives, work->labels);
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
