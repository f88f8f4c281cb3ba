/* Runs Dijkstra's algorithm, and lists the hexes that it settles. */
#include "core/move/search/flood.h"

#include "core/move/search/expand.h"

static ALWAYS_INLINE void list_batch(search *work, const batch *taken, direction way)
{
    size_t count = work->result.count;
    if (!search_reserve_result(work, count + taken->count))
        return;
    hexmap_hex *hexes = work->result.hexes.items;
    hexmap_cost *costs = work->result.costs.items;
    const frame grid = work->rules.map->frame;
    uint64_t cost = work->open.last_key;
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_cost(work, index) == cost && flood_lists(work, index, way)) {
            hexes[count] = frame_hex(&grid, index);
            costs[count++] = (hexmap_cost)cost;
        }
    }
    work->result.count = count;
}

static ALWAYS_INLINE bool flood(search *work, direction way, bool wraps, size_t enough)
{
    for (batch taken; batch_take(work, &taken);) {
        list_batch(work, &taken, way);
        if (work->open.last_key < work->budget)
            batch_expand_on(work, &taken, way, wraps, NULL, NULL);
        if (work->result.count > enough)
            return true;
    }
    return false;
}

static __attribute__((noinline)) bool flood_wrapped(search *work, direction way, size_t enough)
{
    return way == FORWARD ? flood(work, FORWARD, true, enough)
                          : flood(work, BACKWARD, true, enough);
}

bool hexmap_flood(search *work, direction way, size_t enough)
{
    if (rules_wrap(&work->rules))
        return flood_wrapped(work, way, enough);
    return way == FORWARD ? flood(work, FORWARD, false, enough)
                          : flood(work, BACKWARD, false, enough);
}
