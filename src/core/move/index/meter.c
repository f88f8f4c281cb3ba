/*
 * Counts the memory of indexes, and evicts the least recently used. The meter keeps its indexes on
 * a lock-free stack, which a thread takes whole in order to go through it.
 */
#include "core/move/index/meter.h"

#include "core/shared.h"

#include <stdlib.h>

enum {
    IDLE_DOUBLINGS_MAX = 5
};

hexmap_index_meter *hexmap_index_meter_new(void)
{
    return hexmap_shared_new(sizeof(hexmap_index_meter));
}

void hexmap_index_meter_release(hexmap_index_meter *meter)
{
    if (!meter)
        return;
    for (path_index *next, *index = atomic_exchange(&meter->built, NULL); index; index = next) {
        next = index->next_built;
        hexmap_index_release(index);
    }
    hexmap_shared_release(meter, NULL);
}

size_t hexmap_index_meter_bytes(const hexmap_index_meter *meter)
{
    return atomic_load(&meter->bytes);
}

void hexmap_index_meter_set_time(hexmap_index_meter *meter, uint64_t now)
{
    uint64_t before = atomic_load(&meter->now);
    while (before < now && !atomic_compare_exchange_weak(&meter->now, &before, now))
        continue;
}

static void push(hexmap_index_meter *meter, path_index *index)
{
    path_index *top = atomic_load(&meter->built);
    do
        index->next_built = top;
    while (!atomic_compare_exchange_weak(&meter->built, &top, index));
}

/* Takes the whole stack, and lets go of the indexes that no map holds any more. */
static path_index *take_held(hexmap_index_meter *meter, size_t *count)
{
    path_index *held = NULL;
    *count = 0;
    for (path_index *next, *index = atomic_exchange(&meter->built, NULL); index; index = next) {
        next = index->next_built;
        if (atomic_load(&index->holders) == 0) {
            hexmap_index_release(index);
            continue;
        }
        index->next_built = held;
        held = index;
        ++*count;
    }
    return held;
}

static void put_back(hexmap_index_meter *meter, path_index *indexes)
{
    for (path_index *next; indexes; indexes = next) {
        next = indexes->next_built;
        push(meter, indexes);
    }
}

void hexmap_index_meter_add(hexmap_index_meter *meter, path_index *index)
{
    size_t count;
    put_back(meter, take_held(meter, &count));
    push(meter, hexmap_shared_retain(index));
}

/* The time is copied, since searches may change an index's own while the list is being sorted. */
typedef struct candidate {
    path_index *index;
    uint64_t last_used;
} candidate;

static int by_last_use(const void *left, const void *right)
{
    const candidate *a = left;
    const candidate *b = right;
    return (a->last_used > b->last_used) - (a->last_used < b->last_used);
}

/*
 * Each eviction doubles the time for which a map's index must be idle. Otherwise, maps that are
 * used in turn would keep evicting each other's indexes.
 */
static bool is_idle(candidate each, uint64_t now, uint64_t idle_time)
{
    unsigned evictions = atomic_load(&each.index->evictions);
    unsigned doublings = evictions < IDLE_DOUBLINGS_MAX ? evictions : IDLE_DOUBLINGS_MAX;
    return each.last_used <= now && (now - each.last_used) >> doublings >= idle_time;
}

/* Moves the idle ones to `idle`, least recently used first, and the others back to the meter. */
static size_t choose_idle(hexmap_index_meter *meter, path_index *indexes, uint64_t idle_time,
                          candidate *idle)
{
    uint64_t now = atomic_load(&meter->now);
    size_t count = 0;
    for (path_index *next; indexes; indexes = next) {
        next = indexes->next_built;
        candidate each = {indexes, atomic_load(&indexes->last_used)};
        if (is_idle(each, now, idle_time))
            idle[count++] = each;
        else
            push(meter, indexes);
    }
    qsort(idle, count, sizeof *idle, by_last_use);
    return count;
}

static bool evict(candidate each)
{
    path_index *index = each.index;
    if (atomic_load(&index->last_used) != each.last_used || !hexmap_index_lock(index, INDEX_READY))
        return false;
    atomic_fetch_add(&index->evictions, 1);
    hexmap_index_empty(index);
    return true;
}

bool hexmap_index_meter_evict(hexmap_index_meter *meter, size_t max_bytes, uint64_t idle_time)
{
    if (hexmap_index_meter_bytes(meter) <= max_bytes)
        return true;
    size_t count;
    path_index *indexes = take_held(meter, &count);
    candidate *idle = calloc(count + 1, sizeof *idle);
    if (!idle) {
        put_back(meter, indexes);
        return false;
    }
    count = choose_idle(meter, indexes, idle_time, idle);
    size_t idle_bytes = 0;
    for (size_t i = 0; i < count; i++)
        idle_bytes += idle[i].index->metered_bytes;

    bool can_fit = hexmap_index_meter_bytes(meter) <= max_bytes + idle_bytes;
    for (size_t i = 0; i < count; i++) {
        if (can_fit && hexmap_index_meter_bytes(meter) > max_bytes && evict(idle[i]))
            hexmap_index_release(idle[i].index);
        else
            push(meter, idle[i].index);
    }
    free(idle);
    return hexmap_index_meter_bytes(meter) <= max_bytes;
}
