/* Listeners read a map's history at their own pace. */
#include "store/live/state.h"

void listener_attach(live_store *store, entry *map, live_listener *listener, live_pass pass)
{
    listener->map = entry_retain(map);
    listener->pass = pass;
    listener->key_digest = map->head.key_digest;
    if (!listener->has_version)
        listener->version = map->head.version;
    pthread_rwlock_wrlock(&store->directory_lock);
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

static live_event advance(live_listener *listener, const entry *map)
{
    const map_head *head = &map->head;
    bool is_replaced = !same_stamp(listener->key_digest, head->key_digest);
    patch *next = is_replaced ? NULL : history_after(&map->recent, listener->version);
    if (next)
        return (live_event){LIVE_EVENT_PATCH, next->version, patch_retain(next)};
    if (map->is_deleted) {
        listener->has_ended = true;
        return (live_event){LIVE_EVENT_DELETED, head->version + 1, NULL};
    }
    if (listener->version == head->version && !is_replaced)
        return (live_event){LIVE_NO_EVENT, head->version, NULL};
    listener->key_digest = head->key_digest;
    listener->has_ended = is_replaced ? !pass_opens(&listener->pass, head) : listener->has_started;
    return (live_event){LIVE_EVENT_RESET, head->version, NULL};
}

live_event live_next_event(live_store *store, live_listener *listener)
{
    if (listener->has_ended)
        return (live_event){LIVE_EVENTS_END, listener->version, NULL};
    pthread_rwlock_rdlock(&store->directory_lock);
    live_event event = advance(listener, listener->map);
    pthread_rwlock_unlock(&store->directory_lock);
    listener->version = event.version;
    listener->has_started = true;
    return event;
}
