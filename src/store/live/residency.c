/*
 * Counting the memory of loaded maps, and unloading maps to keep it within the limit. Victims are
 * chosen by the second-chance (CLOCK) algorithm, since readers cannot reorder a list without a
 * lock.
 */
#include "store/live/state.h"

/* The overhead of a loaded map, and of each patch in its history. */
enum {
    LOADED_MAP_BYTES = 256,
    KEPT_PATCH_BYTES = sizeof(patch) + 32
};

/* Bounds the time spent between commits when every map is busy. */
enum {
    CHANCES_PER_TRIM = 1024
};

/* How long listeners have to read the last patches of a map that has been unloaded. */
#define HISTORY_GRACE (2 * SECOND)

/*
 * Comparing a much-edited map with its snapshot takes longer than an edit does. So each edit adds
 * all that it copied, and the sum is measured afresh when it has grown by a quarter.
 */
static void count_own_bytes(entry *map, const hexmap_map *before)
{
    const hexmap_map *now = map->current->map;
    if (before)
        map->own_bytes += hexmap_map_bytes(now, before);
    if (!before || map->own_bytes > map->measured_bytes + map->measured_bytes / 4)
        map->own_bytes = map->measured_bytes = hexmap_map_bytes(now, map->origin->content.map);
}

void residency_update(live_store *store, entry *map, const hexmap_map *before)
{
    size_t bytes = map->recent.bytes + map->recent.count * KEPT_PATCH_BYTES;
    if (map->current) {
        count_own_bytes(map, before);
        bytes += LOADED_MAP_BYTES + map->own_bytes;
    }
    if (map->is_deleted)
        bytes = 0;
    if (bytes > 0 && map->counted_bytes == 0)
        TAILQ_INSERT_TAIL(&store->resident, map, resident_link);
    if (bytes == 0 && map->counted_bytes > 0)
        TAILQ_REMOVE(&store->resident, map, resident_link);
    store->resident_bytes += bytes - map->counted_bytes;
    map->counted_bytes = bytes;
}

static size_t total_bytes(const live_store *store)
{
    return store->resident_bytes + store->snapshots.bytes;
}

/* One map always stays, or too low a limit would have it reloaded for every request. */
static bool can_evict(const live_store *store, const entry *map, nanoseconds now)
{
    if (map->current)
        return map->pins == 0 && store->figures.loaded_maps > 1;
    return now - map->history_only_since > HISTORY_GRACE;
}

static void evict(live_store *store, entry *map)
{
    if (map->current && has_listeners(store, map))
        directory_advance(store, map, (publication){.head = map->head});
    else
        directory_replace(store, map, (publication){.head = map->head}, NULL);
}

static void trim(live_store *store)
{
    nanoseconds now = clock_now();
    size_t chances = CHANCES_PER_TRIM;
    const entry *first_kept = NULL; /* since anything last changed */
    entry *map;
    while (total_bytes(store) > store->options.memory && (map = TAILQ_FIRST(&store->resident)) &&
           map != first_kept) {
        TAILQ_REMOVE(&store->resident, map, resident_link);
        TAILQ_INSERT_TAIL(&store->resident, map, resident_link);
        if (!can_evict(store, map, now)) {
            first_kept = first_kept ? first_kept : map;
            continue;
        }
        first_kept = NULL;
        if (atomic_exchange(&map->was_used, false) && chances > 0)
            chances--;
        else
            evict(store, map);
    }
}

void residency_trim(live_store *store)
{
    if (total_bytes(store) > store->options.memory)
        trim(store);
    pthread_rwlock_wrlock(&store->directory_lock);
    store->figures.loaded_bytes = total_bytes(store);
    pthread_rwlock_unlock(&store->directory_lock);
}
