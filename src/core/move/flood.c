#include "core/move/flood.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Counting beats comparing unless the hexes are spread over this many lines each. */
    SPARSE_LINES = 16
};

typedef struct found_hex {
    hexmap_hex hex;
    uint32_t run; /* where the hexes of its cost start */
} found_hex;

static bool is_listed(const search *work, uint32_t index, direction way)
{
    uint8_t flags = work->flags[index];
    if (way == FORWARD)
        return !(flags & FLAG_NO_STOP);
    return (flags & FLAG_WANTED) ||
           (!(flags & FLAG_BLOCKED) && rules_can_stand(&work->rules, index));
}

static void list_batch(search *work, direction way)
{
    size_t count = work->found.count;
    size_t most = count + work->batch_count;
    if (!search_reserve(work, &work->found.memory, most, sizeof(found_hex)) ||
        !search_reserve(work, &work->costs, most, sizeof(hexmap_cost)))
        return;
    found_hex *found = work->found.memory.data;
    hexmap_cost *costs = work->costs.data;
    hexmap_cost cost = (hexmap_cost)work->open.floor;
    uint32_t run = count > 0 && costs[count - 1] == cost ? found[count - 1].run : (uint32_t)count;
    const frame grid = work->rules.map->frame;
    for (uint32_t i = 0; i < work->batch_count; i++) {
        found[count] = (found_hex){frame_hex(&grid, work->batch[i]), run};
        costs[count] = cost;
        count += is_listed(work, work->batch[i], way);
    }
    work->found.count = count;
}

static int compare_found(const void *left, const void *right)
{
    const found_hex *a = left;
    const found_hex *b = right;
    return (int)hex_precedes(b->hex, a->hex) - (int)hex_precedes(a->hex, b->hex);
}

/* Turns each count into the sum of those before it. */
static void accumulate(uint32_t *counts, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t count = counts[i];
        counts[i] = sum;
        sum += count;
    }
}

/* Two stable counting sorts: by q, and then by r. */
static void sort_by_counting(search *work, hexmap_hex min, size_t columns, size_t rows)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->spare, columns + rows, sizeof(uint32_t)) ||
        !search_reserve(work, &work->next, count, sizeof(found_hex)))
        return;
    found_hex *found = work->found.memory.data;
    found_hex *by_q = work->next.data;
    uint32_t *q_places = memset(work->spare.data, 0, (columns + rows) * sizeof(uint32_t));
    uint32_t *r_places = q_places + columns;
    for (size_t i = 0; i < count; i++) {
        q_places[found[i].hex.q - min.q]++;
        r_places[found[i].hex.r - min.r]++;
    }
    accumulate(q_places, columns);
    accumulate(r_places, rows);
    for (size_t i = 0; i < count; i++)
        by_q[q_places[found[i].hex.q - min.q]++] = found[i];
    for (size_t i = 0; i < count; i++)
        found[r_places[by_q[i].hex.r - min.r]++] = by_q[i];
}

static void sort_by_position(search *work)
{
    found_hex *found = work->found.memory.data;
    size_t count = work->found.count;
    hexmap_hex min = found[0].hex;
    hexmap_hex max = min;
    for (size_t i = 1; i < count; i++) {
        hexmap_hex hex = found[i].hex;
        min = (hexmap_hex){hex.q < min.q ? hex.q : min.q, hex.r < min.r ? hex.r : min.r};
        max = (hexmap_hex){hex.q > max.q ? hex.q : max.q, hex.r > max.r ? hex.r : max.r};
    }
    size_t columns = (size_t)(max.q - min.q) + 1;
    size_t rows = (size_t)(max.r - min.r) + 1;
    if (columns + rows > SPARSE_LINES * count)
        qsort(found, count, sizeof *found, compare_found);
    else
        sort_by_counting(work, min, columns, rows);
}

/* Deals the hexes back out to the runs of equal cost, which keeps their order within each. */
static void deal_into_runs(search *work)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->spare, count, sizeof(uint32_t)) ||
        !search_reserve(work, &work->hexes, count, sizeof(hexmap_hex)))
        return;
    const found_hex *found = work->found.memory.data;
    hexmap_hex *hexes = work->hexes.data;
    uint32_t *dealt = memset(work->spare.data, 0, count * sizeof *dealt);
    for (size_t i = 0; i < count; i++)
        hexes[found[i].run + dealt[found[i].run]++] = found[i].hex;
}

hexmap_status hexmap_flood(search *work, direction way, size_t max_hexes)
{
    while (hexmap_search_advance(work, way)) {
        list_batch(work, way);
        if (work->found.count > max_hexes)
            return HEXMAP_TOO_LARGE;
    }
    if (work->status == HEXMAP_OK && work->found.count > 0) {
        sort_by_position(work);
        deal_into_runs(work);
    }
    return work->status;
}
