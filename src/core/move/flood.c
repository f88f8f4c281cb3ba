#include "core/move/flood.h"

#include "core/move/expand.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Counting beats comparing unless the hexes are spread over this many lines each. */
    SPARSE_LINES = 16
};

enum {
    KEY_Q,
    KEY_R,
    KEY_RUN, /* where the hexes of its cost start in the result */
    KEYS
};

typedef struct found_hex {
    int32_t keys[KEYS];
} found_hex;

static hexmap_hex hex_of(const found_hex *found)
{
    return (hexmap_hex){found->keys[KEY_Q], found->keys[KEY_R]};
}

static ALWAYS_INLINE bool is_listed(const search *work, uint32_t index, direction way)
{
    uint8_t flags = work->flags[index];
    if (way == FORWARD)
        return !(flags & FLAG_NO_STOP);
    return (flags & FLAG_WANTED) ||
           (!(flags & FLAG_BLOCKED) && rules_can_stand(&work->rules, index));
}

static ALWAYS_INLINE void list_batch(search *work, const batch *taken, direction way, uint32_t run)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->found.memory, count + taken->count, sizeof(found_hex)) ||
        !search_reserve(work, &work->costs, count + taken->count, sizeof(hexmap_cost)))
        return;
    found_hex *found = work->found.memory.data;
    hexmap_cost *costs = work->costs.data;
    const frame grid = work->rules.map->frame;
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_cost(work, index) == work->open.floor && is_listed(work, index, way)) {
            hexmap_hex hex = frame_hex(&grid, index);
            costs[count] = (hexmap_cost)work->open.floor;
            found[count++] = (found_hex){{hex.q, hex.r, (int32_t)run}};
        }
    }
    work->found.count = count;
}

static ALWAYS_INLINE void search_all(search *work, direction way, size_t max_hexes)
{
    uint64_t run_cost = 0;
    uint32_t run = 0;
    for (batch taken; batch_take(work, &taken);) {
        run = work->open.floor == run_cost ? run : (uint32_t)work->found.count;
        run_cost = work->open.floor;
        list_batch(work, &taken, way, run);
        if (work->found.count > max_hexes)
            search_fail(work, HEXMAP_TOO_LARGE);
        if (run_cost < work->budget)
            batch_expand(work, &taken, way, NULL, NULL);
    }
}

static int compare_found(const void *left, const void *right)
{
    const found_hex *a = left;
    const found_hex *b = right;
    for (int key = KEYS - 1; key >= 0; key--)
        if (a->keys[key] != b->keys[key])
            return a->keys[key] - b->keys[key];
    return 0;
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

/*
 * Gives each hex the next place for its key. Places are taken a few at a time, so that the loads
 * of one hex need not wait to learn where the hex before it is stored.
 */
static ALWAYS_INLINE void deal(const found_hex *from, found_hex *to, size_t count, int key,
                               int32_t least, uint32_t *places)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        found_hex hand[4] = {from[i], from[i + 1], from[i + 2], from[i + 3]};
        uint32_t taken[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            taken[j] = places[hand[j].keys[key] - least]++;
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            to[taken[j]] = hand[j];
    }
    for (; i < count; i++)
        to[places[from[i].keys[key] - least]++] = from[i];
}

/* Three stable counting sorts, from `found` into `next`. */
static void sort_by_counting(search *work, hexmap_hex min, size_t columns, size_t rows)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->spare, columns + rows + count, sizeof(uint32_t)))
        return;
    found_hex *found = work->found.memory.data;
    uint32_t *q_places = memset(work->spare.data, 0, (columns + rows) * sizeof(uint32_t));
    uint32_t *r_places = q_places + columns;
    uint32_t *run_places = r_places + rows;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = hex_of(&found[i]);
        q_places[hex.q - min.q]++;
        r_places[hex.r - min.r]++;
        run_places[i] = (uint32_t)i;
    }
    accumulate(q_places, columns);
    accumulate(r_places, rows);
    deal(found, work->next.data, count, KEY_Q, min.q, q_places);
    deal(work->next.data, found, count, KEY_R, min.r, r_places);
    deal(found, work->next.data, count, KEY_RUN, 0, run_places);
}

/* Leaves the hexes in order in `next`. */
static void sort_found(search *work)
{
    const found_hex *found = work->found.memory.data;
    size_t count = work->found.count;
    hexmap_hex min = hex_of(found);
    hexmap_hex max = min;
    for (size_t i = 1; i < count; i++) {
        hexmap_hex hex = hex_of(&found[i]);
        min = (hexmap_hex){hex.q < min.q ? hex.q : min.q, hex.r < min.r ? hex.r : min.r};
        max = (hexmap_hex){hex.q > max.q ? hex.q : max.q, hex.r > max.r ? hex.r : max.r};
    }
    size_t columns = (size_t)(max.q - min.q) + 1;
    size_t rows = (size_t)(max.r - min.r) + 1;
    if (columns + rows > SPARSE_LINES * count)
        qsort(memcpy(work->next.data, found, count * sizeof *found), count, sizeof *found,
              compare_found);
    else
        sort_by_counting(work, min, columns, rows);
}

static void write_in_order(search *work)
{
    size_t count = work->found.count;
    if (!search_reserve(work, &work->next, count, sizeof(found_hex)) ||
        !search_reserve(work, &work->hexes, count, sizeof(hexmap_hex)))
        return;
    sort_found(work);
    if (work->status != HEXMAP_OK)
        return;
    const found_hex *sorted = work->next.data;
    hexmap_hex *hexes = work->hexes.data;
    for (size_t i = 0; i < count; i++)
        hexes[i] = hex_of(&sorted[i]);
}

hexmap_status hexmap_flood(search *work, direction way, size_t max_hexes)
{
    if (way == FORWARD)
        search_all(work, FORWARD, max_hexes);
    else
        search_all(work, BACKWARD, max_hexes);
    if (work->status == HEXMAP_OK && work->found.count > 0)
        write_in_order(work);
    return work->status;
}
