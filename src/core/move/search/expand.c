/* Relaxes the road steps of a batch, outside the inner loop because few hexes have any. */
#include "core/move/search/expand.h"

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
