/* The stored maps by name: finding them, and publishing their versions. */
#include "store/live/state.h"

#include <nettle/memops.h>
#include <stdlib.h>

live_credentials live_credentials_of_key(const char *key, size_t length)
{
    return (live_credentials){.has_key = true, .key_digest = digest_of(key, length)};
}

bool may_read(const live_credentials *credentials, const map_head *head)
{
    bool key_fits =
        memeql_sec(&credentials->key_digest, &head->key_digest, sizeof head->key_digest);
    return head->version > 0 &&
           (credentials->has_token || head->is_public || (credentials->has_key && key_fits));
}

bool live_unknown_map(problem *error, const char *name)
{
    return problem_set(error, PROBLEM_UNKNOWN_MAP, NULL,
                       "there is no map \"%.140s\"; GET /v1/maps lists them, and a private "
                       "one needs its key or the token",
                       name);
}

entry *directory_find(const live_store *store, const char *name)
{
    return table_find(store->directory, name, strlen(name));
}

static entry *find_readable(const live_store *store, const char *name,
                            const live_credentials *credentials)
{
    entry *map = directory_find(store, name);
    return map && may_read(credentials, &map->head) ? map : NULL;
}

map_version *live_find(live_store *store, const char *name, const live_credentials *credentials,
                       int64_t min_version, bool *is_worth_asking)
{
    map_version *found = NULL;
    pthread_rwlock_rdlock(&store->directory_lock);
    entry *map = find_readable(store, name, credentials);
    if (map && map->current && map->head.version >= min_version && !is_overdue(store, &map->head)) {
        found = map_version_retain(map->current);
        atomic_store_explicit(&map->was_used, true, memory_order_relaxed);
    }
    pthread_rwlock_unlock(&store->directory_lock);
    *is_worth_asking = !found && (map || min_version > 0);
    return found;
}

int64_t directory_version(live_store *store, const char *name, const live_credentials *credentials)
{
    pthread_rwlock_rdlock(&store->directory_lock);
    const entry *map = find_readable(store, name, credentials);
    int64_t version = map ? map->head.version : 0;
    pthread_rwlock_unlock(&store->directory_lock);
    return version;
}

live_figures live_measure(live_store *store)
{
    pthread_rwlock_rdlock(&store->directory_lock);
    live_figures figures = store->figures;
    pthread_rwlock_unlock(&store->directory_lock);
    return figures;
}

entry *entry_retain(entry *map)
{
    atomic_fetch_add(&map->references, 1);
    return map;
}

void entry_release(entry *map)
{
    if (atomic_fetch_sub(&map->references, 1) == 1) {
        history_clear(&map->recent);
        free(map);
    }
}

entry *directory_add(live_store *store, const char *name)
{
    size_t length = strlen(name);
    entry *map = calloc(1, sizeof *map + length + 1);
    if (!map)
        return NULL;
    atomic_init(&map->references, 1);
    STAILQ_INIT(&map->parked);
    memcpy(map->name, name, length + 1);
    pthread_rwlock_wrlock(&store->directory_lock);
    bool added = table_add(&store->directory, &map->link, map, map->name, length);
    pthread_rwlock_unlock(&store->directory_lock);
    if (added)
        return map;
    free(map);
    return NULL;
}

map_version *map_version_of_head(const char *name, hexmap_map *map, const map_head *head)
{
    map_version *made = map_version_new(name, map, head->version, head->stamp);
    if (made) {
        made->is_stored = true;
        made->is_private = !head->is_public;
    }
    return made;
}

static void set_head(live_store *store, entry *map, const map_head *head)
{
    /* The lists depend on both the key and the public flag, and either can change alone. */
    bool moves = map->head.version == 0 || map->head.is_public != head->is_public ||
                 !same_digest(map->head.key_digest, head->key_digest);
    if (moves)
        listing_remove(store, map);
    expiry_cancel(store, map);
    map->head = *head;
    expiry_schedule(store, map);
    if (moves)
        listing_add(store, map);
}

static bool is_unedited(const entry *map)
{
    return map->current && map->current->map == map->origin->content.map;
}

/* Changes what a map is in memory. Both are NULL to unload it. */
static void set_content(live_store *store, entry *map, map_version *current,
                        cached_snapshot *origin)
{
    if (is_unedited(map))
        map->origin->unedited_users--;
    store->figures.loaded_maps += (size_t)(current != NULL) - (map->current != NULL);
    map->origin_changes += origin != map->origin;
    map->current = current ? map_version_retain(current) : NULL;
    map->origin = cached_snapshot_retain(origin);
    if (is_unedited(map)) {
        origin->unedited_users++;
        origin->may_have_indexes = true;
    }
}

/* What set_content replaced. It is released outside the lock, since freeing a map takes time. */
typedef struct old_content {
    map_version *current;
    cached_snapshot *origin;
} old_content;

static void release_old_content(live_store *store, entry *map, old_content old)
{
    bool is_edit = old.current && old.origin == map->origin && map->behind.bytes > 0;
    if (!map->current && (old.current || map->counted_bytes == 0))
        map->history_only_since = clock_now();
    residency_update(store, map, is_edit ? old.current->map : NULL);
    map_version_release(old.current);
    if (old.origin && old.origin->references > 1)
        cached_snapshot_drop_indexes(old.origin);
    cached_snapshot_release(&store->snapshots, old.origin);
}

static void add_to_history(entry *map, const patch_list *patches)
{
    for (size_t i = 0; patches && i < patches->count; i++) {
        patch *next = patches->items[i];
        if (patch_is_key_change(next)) {
            history_clear(&map->recent);
            if (next->version > map->reset_version)
                map->reset_version = next->version;
        } else {
            history_add(&map->recent, next);
        }
    }
}

static void publish(live_store *store, entry *map, publication next, cached_snapshot *origin,
                    bool keeps_history)
{
    old_content old = {map->current, map->origin};
    map->behind.bytes += next.added.bytes;
    map->behind.work += next.added.work;
    atomic_store_explicit(&map->was_used, next.current != NULL, memory_order_relaxed);

    pthread_rwlock_wrlock(&store->directory_lock);
    if (!keeps_history && map->head.version > 0 && !same_version(&map->head, &next.head))
        map->reset_version = next.head.version;
    set_head(store, map, &next.head);
    if (!keeps_history)
        history_clear(&map->recent);
    add_to_history(map, next.patches);
    set_content(store, map, next.current, next.current ? origin : NULL);
    pthread_rwlock_unlock(&store->directory_lock);

    listeners_wake(store, map);
    version_waiter_notify(&store->waiting);
    release_old_content(store, map, old);
}

void directory_advance(live_store *store, entry *map, publication next)
{
    publish(store, map, next, map->origin, true);
}

void directory_replace(live_store *store, entry *map, publication next, cached_snapshot *origin)
{
    map->behind = (backlog){0};
    map->origin_changes++;
    publish(store, map, next, origin, false);
}

void directory_renew(live_store *store, entry *map, nanoseconds modified)
{
    map_head head = map->head;
    head.modified = modified;
    atomic_store_explicit(&map->was_used, map->current != NULL, memory_order_relaxed);
    pthread_rwlock_wrlock(&store->directory_lock);
    set_head(store, map, &head);
    pthread_rwlock_unlock(&store->directory_lock);
}

void directory_rebase(live_store *store, entry *map, cached_snapshot *origin, backlog covered)
{
    map->behind = (backlog){map->behind.bytes - covered.bytes, map->behind.work - covered.work};
    publish(store, map, (publication){.head = map->head, .current = map->current}, origin, true);
    cached_snapshot_drop_indexes(origin);
}

/* The history stays, for listeners that have yet to hear the last patches. */
void directory_remove(live_store *store, entry *map)
{
    old_content old = {map->current, map->origin};
    pthread_rwlock_wrlock(&store->directory_lock);
    listing_remove(store, map);
    expiry_cancel(store, map);
    table_remove(&store->directory, &map->link);
    map->is_deleted = true;
    set_content(store, map, NULL, NULL);
    pthread_rwlock_unlock(&store->directory_lock);

    listeners_wake(store, map);
    release_old_content(store, map, old);
    entry_release(map);
}
