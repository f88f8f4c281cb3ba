/* The stored maps by name: finding them, publishing their versions, and unloading idle ones. */
#include "store/live/state.h"

#include <nettle/memops.h>
#include <stdlib.h>

/* For estimating memory. An edit of a few dozen bytes of JSON copies a page of cells. */
enum {
    LOADED_MAP_BYTES = 256,
    EDITED_MAP_BYTES = 4096,
    BYTES_PER_PATCH_BYTE = 24,
    KEPT_PATCH_BYTES = 56
};

/* Bounds the time spent between commits when every map is busy. */
enum {
    CHANCES_PER_TRIM = 1024
};

live_pass live_pass_of_key(const char *key, size_t length)
{
    return (live_pass){.has_key = true, .key_digest = edition_stamp_of(key, length)};
}

bool pass_opens(const live_pass *pass, const map_head *head)
{
    bool key_fits = memeql_sec(&pass->key_digest, &head->key_digest, sizeof head->key_digest);
    return head->version > 0 && (pass->has_token || head->is_public || (pass->has_key && key_fits));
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

static entry *find_open(const live_store *store, const char *name, const live_pass *pass)
{
    entry *map = directory_find(store, name);
    return map && pass_opens(pass, &map->head) ? map : NULL;
}

edition *live_find(live_store *store, const char *name, const live_pass *pass, int64_t min_version,
                   bool *is_worth_asking)
{
    edition *found = NULL;
    pthread_rwlock_rdlock(&store->directory_lock);
    entry *map = find_open(store, name, pass);
    if (map && map->current && map->head.version >= min_version) {
        found = edition_retain(map->current);
        atomic_store_explicit(&map->was_used, true, memory_order_relaxed);
    }
    pthread_rwlock_unlock(&store->directory_lock);
    *is_worth_asking = !found && (map || min_version > 0);
    return found;
}

int64_t directory_version(live_store *store, const char *name, const live_pass *pass)
{
    pthread_rwlock_rdlock(&store->directory_lock);
    const entry *map = find_open(store, name, pass);
    int64_t version = map ? map->head.version : 0;
    pthread_rwlock_unlock(&store->directory_lock);
    return version;
}

static bool visit_all(const table_link *maps, head_visitor *visit, void *context)
{
    for (const entry *map = table_first(maps); map; map = table_next(&map->listing_link))
        if (!visit(context, map->name, &map->head))
            return false;
    return true;
}

/* Without the token, the time taken does not depend on the private maps. */
bool live_list(live_store *store, const live_pass *pass, head_visitor *visit, void *context)
{
    bool ok = true;
    pthread_rwlock_rdlock(&store->directory_lock);
    const entry *own = table_find(store->private_maps, &pass->key_digest, sizeof pass->key_digest);
    if (pass->has_token)
        ok = visit_all(store->private_maps, visit, context);
    else if (own && pass_opens(pass, &own->head))
        ok = visit(context, own->name, &own->head);
    ok = ok && visit_all(store->public_maps, visit, context);
    pthread_rwlock_unlock(&store->directory_lock);
    return ok;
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

edition *edition_of_head(const char *name, hexmap_map *map, const map_head *head)
{
    edition *made = edition_new(name, map, head->version, head->stamp);
    if (made) {
        made->is_stored = true;
        made->is_private = !head->is_public;
    }
    return made;
}

/* What a loaded map holds beyond its base. */
static size_t estimate_bytes(const entry *map)
{
    size_t bytes = LOADED_MAP_BYTES + map->recent.bytes + map->recent.count * KEPT_PATCH_BYTES;
    if (map->behind.bytes == 0)
        return bytes;
    size_t copied = map->behind.bytes * BYTES_PER_PATCH_BYTE;
    size_t whole = base_map_bytes(map->origin) + map->behind.bytes;
    return bytes + EDITED_MAP_BYTES + (copied < whole ? copied : whole);
}

static void count_bytes(live_store *store, entry *map)
{
    store->loaded_bytes -= map->counted_bytes;
    map->counted_bytes = map->origin ? estimate_bytes(map) : 0;
    store->loaded_bytes += map->counted_bytes;
}

/* Under the lock. Gives the edition that was there, to be released afterwards. */
static edition *swap_edition(live_store *store, entry *map, edition *next)
{
    edition *old = map->current;
    if (old && !next) {
        TAILQ_REMOVE(&store->loaded, map, loaded_link);
        store->figures.loaded_maps--;
    } else if (next && !old) {
        TAILQ_INSERT_TAIL(&store->loaded, map, loaded_link);
        store->figures.loaded_maps++;
    }
    map->current = next;
    count_bytes(store, map);
    return old;
}

static void unlist(live_store *store, entry *map)
{
    store->figures.maps -= map->head.version > 0;
    table_remove(map->head.is_public ? &store->public_maps : &store->private_maps,
                 &map->listing_link);
}

/* Short of memory, the map is missing from lists until its next version. */
static void set_head(live_store *store, entry *map, const map_head *head)
{
    if (map->listing_link.owner && same_stamp(map->head.key_digest, head->key_digest)) {
        map->head = *head;
        return;
    }
    unlist(store, map);
    map->head = *head;
    store->figures.maps++;
    if (head->is_public)
        table_add(&store->public_maps, &map->listing_link, map, map->name, strlen(map->name));
    else
        table_add(&store->private_maps, &map->listing_link, map, &map->head.key_digest,
                  sizeof head->key_digest);
}

static void set_origin(live_store *store, entry *map, base *origin)
{
    base_release(&store->bases, map->origin);
    map->origin = origin;
    map->origins++;
    map->behind = (backlog){0};
}

void directory_publish(live_store *store, entry *map, publication next)
{
    bool starts_afresh = next.origin || !next.current;
    if (starts_afresh)
        set_origin(store, map, next.origin);
    map->behind.bytes += next.added.bytes;
    map->behind.work += next.added.work;
    atomic_store_explicit(&map->was_used, true, memory_order_relaxed);

    pthread_rwlock_wrlock(&store->directory_lock);
    set_head(store, map, &next.head);
    if (starts_afresh)
        history_clear(&map->recent);
    for (size_t i = 0; next.patches && i < next.patches->count; i++)
        history_add(&map->recent, next.patches->items[i]);
    edition *old = swap_edition(store, map, next.current);
    pthread_rwlock_unlock(&store->directory_lock);

    edition_release(old);
    listeners_wake(store, map);
    waiting_notify(&store->waiting);
}

void directory_rebase(live_store *store, entry *map, base *origin, backlog covered)
{
    backlog left = {map->behind.bytes - covered.bytes, map->behind.work - covered.work};
    set_origin(store, map, origin);
    map->behind = left;
    count_bytes(store, map);
}

/* The history stays, for listeners that have yet to hear the last patches. */
void directory_remove(live_store *store, entry *map)
{
    set_origin(store, map, NULL);
    pthread_rwlock_wrlock(&store->directory_lock);
    unlist(store, map);
    table_remove(&store->directory, &map->link);
    map->is_deleted = true;
    edition *old = swap_edition(store, map, NULL);
    pthread_rwlock_unlock(&store->directory_lock);

    edition_release(old);
    listeners_wake(store, map);
    entry_release(map);
}

static size_t total_bytes(const live_store *store)
{
    return store->loaded_bytes + store->bases.bytes;
}

/* A map that was used gets a second chance. One that is in use all the time therefore stays. */
void directory_trim(live_store *store)
{
    size_t loaded = store->figures.loaded_maps;
    size_t chances = loaded < CHANCES_PER_TRIM ? loaded : CHANCES_PER_TRIM;
    while (chances > 0 && !TAILQ_EMPTY(&store->loaded) &&
           total_bytes(store) > store->options.memory) {
        entry *map = TAILQ_FIRST(&store->loaded);
        if (atomic_exchange(&map->was_used, false) || map->is_compacting ||
            has_listeners(store, map)) {
            TAILQ_REMOVE(&store->loaded, map, loaded_link);
            TAILQ_INSERT_TAIL(&store->loaded, map, loaded_link);
            chances--;
        } else {
            directory_publish(store, map, (publication){.head = map->head});
        }
    }
    pthread_rwlock_wrlock(&store->directory_lock);
    store->figures.loaded_bytes = total_bytes(store);
    pthread_rwlock_unlock(&store->directory_lock);
}
