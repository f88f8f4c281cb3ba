#include "core/move/search/flood.h"

#include "core/move/search/expand.h"

static ALWAYS_INLINE bool is_listed(const search *work, uint32_t index, direction way)
{
    uint8_t flags = work->flags[index];
    if (way == FORWARD)
        return !(flags & FLAG_NO_STOP);
    return search_can_stand(work, index) || (flags & FLAG_WANTED);
}

static ALWAYS_INLINE void list_batch(search *work, const batch *taken, direction way)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->hexes, count + taken->count, sizeof(hexmap_hex)) ||
        !search_reserve(work, &work->costs, count + taken->count, sizeof(hexmap_cost)))
        return;
    hexmap_hex *hexes = work->hexes.data;
    hexmap_cost *costs = work->costs.data;
    const frame grid = work->rules.map->frame;
    uint64_t cost = work->open.floor;
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_cost(work, index) == cost && is_listed(work, index, way)) {
            hexes[count] = frame_hex(&grid, index);
            costs[count++] = (hexmap_cost)cost;
        }
    }
    work->found.count = count;
}

static ALWAYS_INLINE bool flood(search *work, direction way, size_t enough)
{
    for (batch taken; batch_take(work, &taken);) {
        list_batch(work, &taken, way);
        if (work->open.floor < work->budget)
            batch_expand(work, &taken, way, NULL, NULL);
        if (work->found.count > enough)
            return true;
    }
    return false;
}

bool hexmap_flood(search *work, direction way, size_t enough)
{
    return way == FORWARD ? flood(work, FORWARD, enough) : flood(work, BACKWARD, enough);
}
