/* Listeners read a map's history at their own pace. */
#include "store/live/state.h"

static bool is_known(digest128 stamp)
{
    return !same_digest(stamp, (digest128){0});
}

/* The stamp of a version. All zero if it is not in the history, or was stored with no stamp. */
static digest128 stamp_at(const entry *map, int64_t version)
{
    if (version == map->head.version)
        return map->head.stamp;
    const patch *next = history_after(&map->recent, version);
    return next ? next->before : (digest128){0};
}

void listener_settle(live_listener *listener, int64_t version, digest128 stamp)
{
    if (!listener->has_version)
        listener->version = version;
    else if (listener->has_tag &&
             (!is_known(stamp) || !same_tag(listener->tag, version_tag_of(version, stamp))))
        listener->version = LIVE_NO_VERSION;
    listener->stamp = stamp;
}

void listener_attach(live_store *store, entry *map, live_listener *listener,
                     live_credentials credentials)
{
    listener->map = entry_retain(map);
    listener->credentials = credentials;
    pthread_rwlock_wrlock(&store->directory_lock);
    listener->key_digest = map->head.key_digest;
    int64_t start = listener->has_version ? listener->version : map->head.version;
    listener_settle(listener, start, stamp_at(map, start));
    LIST_INSERT_HEAD(&map->listeners, listener, link);
    pthread_rwlock_unlock(&store->directory_lock);
}

void live_leave(live_store *store, live_listener *listener)
{
    pthread_rwlock_wrlock(&store->directory_lock);
    LIST_REMOVE(listener, link);
    pthread_rwlock_unlock(&store->directory_lock);
    entry_release(listener->map);
}

void listeners_wake(live_store *store, const entry *map)
{
    pthread_rwlock_rdlock(&store->directory_lock);
    for (live_listener *each = LIST_FIRST(&map->listeners); each; each = LIST_NEXT(each, link))
        each->wake(each);
    pthread_rwlock_unlock(&store->directory_lock);
}

bool has_listeners(live_store *store, const entry *map)
{
    pthread_rwlock_rdlock(&store->directory_lock);
    bool found = !LIST_EMPTY(&map->listeners);
    pthread_rwlock_unlock(&store->directory_lock);
    return found;
}

/* After a restore or a failover, a version's number may have passed to other content. */
static bool has_expected_content(const live_listener *listener, const entry *map)
{
    digest128 expected = stamp_at(map, listener->version);
    if (is_known(expected) && is_known(listener->stamp))
        return same_digest(expected, listener->stamp);
    return !listener->has_tag;
}

static live_event advance(live_listener *listener, const entry *map)
{
    const map_head *head = &map->head;
    bool is_admitted = may_read(&listener->credentials, head);
    bool keeps_key = same_digest(listener->key_digest, head->key_digest);
    bool carries_on = is_admitted && keeps_key && has_expected_content(listener, map);
    patch *next = carries_on ? history_after(&map->recent, listener->version) : NULL;
    if (next)
        return (live_event){LIVE_EVENT_PATCH, next->version, patch_retain(next)};
    if (map->is_deleted) {
        listener->has_ended = true;
        return (live_event){LIVE_EVENT_DELETED, head->version + 1, NULL};
    }
    if (carries_on && listener->version == head->version)
        return (live_event){LIVE_NO_EVENT, head->version, NULL};
    bool is_replaced = !keeps_key || listener->version < map->reset_version;
    bool has_fallen_behind =
        !is_replaced && listener->has_started && listener->version < head->version;
    listener->key_digest = head->key_digest;
    listener->has_ended = !is_admitted || has_fallen_behind;
    return (live_event){LIVE_EVENT_RESET, head->version, NULL};
}

live_event live_next_event(live_store *store, live_listener *listener)
{
    if (listener->has_ended)
        return (live_event){LIVE_EVENTS_END, listener->version, NULL};
    pthread_rwlock_rdlock(&store->directory_lock);
    live_event event = advance(listener, listener->map);
    listener->stamp = stamp_at(listener->map, event.version);
    pthread_rwlock_unlock(&store->directory_lock);
    listener->version = event.version;
    listener->has_started = true;
    return event;
}
