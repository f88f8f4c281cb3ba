/* Learning what the database holds: at the start, and as other replicas change it. */
#include "store/live/state.h"

/* Patches up to this many bytes in all are replayed between commits, and more by a job. */
enum {
    QUICK_REPLAY_BYTES = 128 * 1024
};

bool patches_reach_head(const map_head *known, const stored_map *stored)
{
    map_head reached = *known;
    for (size_t i = 0; i < stored->patches.count; i++) {
        reached.version++;
        reached.stamp = patch_stamp(stored->patches.items[i], reached.stamp);
    }
    return same_version(&reached, &stored->head);
}

static size_t text_length(const patch_list *patches)
{
    size_t length = 0;
    for (size_t i = 0; i < patches->count; i++)
        length += patches->items[i]->length;
    return length;
}

static bool revokes_access(const map_head *known, const map_head *stored)
{
    return !same_digest(known->key_digest, stored->key_digest) ||
           (known->is_public && !stored->is_public);
}

static void advance_loaded(live_store *store, entry *map, const stored_map *stored)
{
    publication next = {.head = stored->head, .patches = &stored->patches};
    problem error;
    if (text_length(&stored->patches) <= QUICK_REPLAY_BYTES)
        next.current = replay(map->name, stored, map->current->map, map->head.version,
                              QUICK_PATCH_WORK, &next.added, &error);
    /* A revoked key must not work while a job replays, so then the map is unloaded instead. */
    if (next.current || revokes_access(&map->head, &stored->head) || store->is_stopping)
        directory_advance(store, map, next);
    else
        load_then(store, map, NULL);
    map_version_release(next.current);
}

static void advance(live_store *store, entry *map, const stored_map *stored)
{
    if (stored->is_damaged || !patches_reach_head(&map->head, stored))
        directory_replace(store, map, (publication){.head = stored->head}, NULL);
    else if (map->current)
        advance_loaded(store, map, stored);
    else
        directory_advance(store, map, (publication){stored->head, .patches = &stored->patches});
}

bool follow(live_store *store, entry *map, problem *error)
{
    stored_map stored = {0};
    bool ok = store->database->load(store->database, map->name, map->head.version, &stored, error);
    if (!ok)
        store->needs_resync = true;
    else if (stored.head.version == 0)
        directory_remove(store, map);
    else
        advance(store, map, &stored);
    patch_list_free(&stored.patches);
    return ok;
}

typedef struct listing {
    live_store *store;
    entry *stale; /* to follow once the back end is free; each is retained */
} listing;

/*
 * An old key must stop working now, and not when the map's job has finished. The new key must
 * not open the old content either, so until then only the token reads the map.
 */
static void revoke_access(live_store *store, entry *map, const map_head *stored)
{
    publication next = {.head = map->head, .current = map->current};
    if (!same_digest(map->head.key_digest, stored->key_digest))
        next.head.key_digest = (digest128){{0}};
    next.head.is_public = false;
    directory_advance(store, map, next);
}

static bool apply_listed_head(void *context, const char *name, const map_head *head)
{
    listing *progress = context;
    live_store *store = progress->store;
    entry *map = directory_find(store, name);
    if (!head) {
        if (map)
            directory_remove(store, map);
        return true;
    }
    if (!map && !(map = directory_add(store, name)))
        return false;
    map->listed_in = store->listings;
    bool keeps_key = same_digest(map->head.key_digest, head->key_digest);
    bool is_known = keeps_key && same_version(&map->head, head);
    if (map->is_busy && revokes_access(&map->head, head))
        revoke_access(store, map, head);
    if (is_known && map->head.modified != head->modified)
        directory_renew(store, map, head->modified);
    if (is_known || map->is_stale)
        return true;
    map->is_stale = map->is_busy || map->current || has_listeners(store, map);
    if (!map->is_stale) {
        directory_replace(store, map, (publication){.head = *head}, NULL);
    } else if (!map->is_busy) {
        map->next_stale = progress->stale;
        progress->stale = entry_retain(map);
    }
    return true;
}

static void remove_unlisted(live_store *store)
{
    for (entry *map = table_first(store->directory), *next; map; map = next) {
        next = table_next(&map->link);
        if (map->listed_in != store->listings)
            directory_remove(store, map);
    }
}

bool catch_up(live_store *store, problem *error)
{
    listing progress = {.store = store};
    bool everything = store->needs_resync;
    nanoseconds started = clock_now();
    store->listings++;
    bool ok =
        store->database->list(store->database, &everything, apply_listed_head, &progress, error);
    store->needs_resync = !ok;
    if (ok && everything)
        remove_unlisted(store);
    for (entry *map = progress.stale, *next; map; map = next) {
        next = map->next_stale;
        map->is_stale = false;
        ok = ok && (map->is_deleted || follow(store, map, error));
        entry_release(map);
    }
    if (ok)
        store->caught_up_at = started;
    return ok;
}

bool live_check_fresh(live_store *store, problem *error)
{
    nanoseconds limit = store->options.max_staleness;
    if (!store->database->watch || limit == 0 || clock_now() - store->caught_up_at <= limit)
        return true;
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "this replica has not reached its database for over %g s, so its stored "
                       "maps may be out of date; try again, or ask another replica",
                       clock_seconds(limit));
}
