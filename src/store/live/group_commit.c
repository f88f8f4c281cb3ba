/*
 * Group commit: the writes that are waiting share one transaction, and so one sync of the disk.
 * Readers see none of them, and writers hear of none, before it is committed.
 */

#include "store/live/slow_patch.h"
#include "store/live/staging.h"
#include "store/live/upload.h"

#include <stdlib.h>

/* Well under a history's length, so that a listener that keeps up misses nothing. */
enum {
    GROUP_WRITES = HISTORY_PATCHES / 2,
    GROUP_BYTES = HISTORY_BYTES / 2
};

/* Few enough that the writes which share their commit are hardly delayed. */
enum {
    GROUP_EXPIRIES = 64
};

struct group {
    slot slots[GROUP_WRITES + GROUP_EXPIRIES];
    map_change changes[GROUP_WRITES + GROUP_EXPIRIES];
    size_t slot_count, write_count, expiry_count;
};

group *group_new(void)
{
    return calloc(1, sizeof(group));
}

static void defer(live_store *store, live_request *request)
{
    STAILQ_INSERT_TAIL(&store->ready, request, link);
}

static void refuse_after_conflicts(live_store *store, live_request *request)
{
    problem_set(
        &request->error, PROBLEM_OVERLOADED, NULL,
        "other replicas keep writing to this map first, and nothing was written; try again");
    request_finish(store, request, false);
}

/* Another replica wrote first. The write is tried again on what that one made. */
static void retry(live_store *store, live_request *request)
{
    store->has_conflicted = true;
    if (clock_now() < request->deadline)
        defer(store, request);
    else
        refuse_after_conflicts(store, request);
}

static void add_to_slot(live_store *store, slot *place, live_request *request, staging outcome)
{
    request->ok = outcome == STAGED;
    STAILQ_INSERT_TAIL(&place->requests, request, link);
    store->group->write_count++;
}

/* Prepares the next free slot. It joins the group only when keep_slot is called. */
static slot *next_slot(live_store *store, entry *map)
{
    slot *place = &store->group->slots[store->group->slot_count];
    map_head head = map ? map->head : (map_head){0};
    *place = (slot){.map = map,
                    .change = {.expected = head, .head = head},
                    .requests = STAILQ_HEAD_INITIALIZER(place->requests)};
    return place;
}

static void keep_slot(live_store *store, slot *place)
{
    place->map->slot = place;
    place->change.name = place->map->name;
    store->group->slot_count++;
}

bool group_add_expiry(live_store *store, entry *map)
{
    if (store->group->expiry_count == GROUP_EXPIRIES)
        return false;
    store->group->expiry_count++;
    slot *place = next_slot(store, map);
    stage_delete(place);
    place->is_expiry = true;
    keep_slot(store, place);
    return true;
}

/* A write that comes too late has the map deleted first, and then finds its name free. */
static void expire_then(live_store *store, entry *map, live_request *request)
{
    if (group_add_expiry(store, map))
        STAILQ_INSERT_TAIL(&map->slot->requests, request, link);
    else
        defer(store, request);
}

static void start_slot(live_store *store, entry *map, live_request *request)
{
    slot *place = next_slot(store, map);
    staging outcome = stage_write(store, place, request);
    if (outcome == STAGED && !map && !(place->map = directory_add(store, request->name)))
        problem_out_of_memory(&request->error);
    if (outcome == STAGED && place->map) {
        keep_slot(store, place);
        add_to_slot(store, place, request, outcome);
        return;
    }
    patch_list_free(&place->change.patches);
    if (outcome == NEEDS_JOB)
        slow_patch_submit(store, map, request);
    else if (outcome == CONFLICTED)
        retry(store, request);
    else
        request_finish(store, request, false);
}

static bool keeps_content(const live_request *request)
{
    return request->action == LIVE_PATCH || is_key_change(request);
}

static void join_slot(live_store *store, slot *place, live_request *request)
{
    bool can_join = keeps_content(request) && place->change.kind == CHANGE_PATCH &&
                    place->added.bytes + request->body_length <= GROUP_BYTES;
    staging outcome = can_join ? stage_write(store, place, request) : REFUSED;
    if (!can_join || outcome == NEEDS_JOB || outcome == CONFLICTED)
        defer(store, request);
    else
        add_to_slot(store, place, request, outcome);
}

/* A fork may have awaited its source's load, and must not fail with a load of its target. */
static void park(entry *map, live_request *request)
{
    request->has_awaited_load = false;
    STAILQ_INSERT_TAIL(&map->parked, request, link);
}

void group_add(live_store *store, live_request *request)
{
    entry *map = directory_find(store, request->name);
    if (map && map->is_following && clock_now() >= request->deadline)
        refuse_after_conflicts(store, request);
    else if (map && map->is_busy)
        park(map, request);
    else if (map && !map->slot && has_expired(store, map))
        expire_then(store, map, request);
    else if (request->action == LIVE_PUT && !upload_prepare(store, request))
        return;
    else if (store->group->write_count == GROUP_WRITES)
        defer(store, request);
    else if (map && map->slot)
        join_slot(store, map->slot, request);
    else if (map && !map->current && keeps_content(request))
        load_then(store, map, request);
    else
        start_slot(store, map, request);
}

static void publish_put(live_store *store, const slot *place)
{
    live_request *request = STAILQ_FIRST(&place->requests);
    const map_head *head = &place->change.head;
    request->result = map_version_of_head(request->name, request->upload->map, head);
    if (!request->result)
        request->ok = problem_set(&request->error, PROBLEM_STORE_UNAVAILABLE, NULL,
                                  "memory ran out after the map was stored; put it again");
    directory_replace(store, place->map, (publication){.head = *head, .current = request->result},
                      request->upload->origin);
}

static void publish(live_store *store, const slot *place)
{
    const map_change *change = &place->change;
    if (change->kind == CHANGE_PUT) {
        publish_put(store, place);
    } else if (change->kind == CHANGE_DELETE) {
        directory_remove(store, place->map);
    } else if (change->patches.count == 0) {
        directory_renew(store, place->map, change->head.modified);
    } else {
        directory_advance(
            store, place->map,
            (publication){change->head, place->latest, &change->patches, place->added});
        compact_if_due(store, place->map);
    }
}

/* Publishes a slot, and answers or retries its requests. `failure` is NULL after a commit. */
static void finish_slot(live_store *store, slot *place, const problem *failure)
{
    bool is_committed = !failure && !place->change.conflicted;
    place->map->slot = NULL;
    if (is_committed)
        publish(store, place);
    else if (place->map->head.version == 0)
        directory_remove(store, place->map);
    patch_list_free(&place->change.patches);

    store->has_conflicted |= !failure && !is_committed;
    if (is_committed && place->is_expiry) {
        store->next_sweep = 0;
        STAILQ_CONCAT(&store->ready, &place->requests);
    }
    if (failure)
        requests_fail(store, &place->requests, failure);
    for (live_request *request; (request = STAILQ_FIRST(&place->requests));) {
        STAILQ_REMOVE_HEAD(&place->requests, link);
        if (is_committed) {
            request_finish(store, request, request->ok);
        } else {
            map_version_release(request->result);
            request->result = NULL;
            retry(store, request);
        }
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const map_change *)left)->name, ((const map_change *)right)->name);
}

size_t group_commit(live_store *store)
{
    group *writes = store->group;
    size_t write_count = writes->write_count;
    if (writes->slot_count == 0)
        return 0;
    for (size_t i = 0; i < writes->slot_count; i++)
        writes->changes[i] = writes->slots[i].change;
    qsort(writes->changes, writes->slot_count, sizeof(map_change), compare_names);

    problem error;
    bool ok = store->database->commit(store->database, writes->changes, writes->slot_count, &error);
    store->needs_resync |= !record_availability(store, ok, &error);
    pthread_rwlock_wrlock(&store->directory_lock);
    store->figures.commits += ok;
    store->figures.writes += ok ? write_count : 0;
    pthread_rwlock_unlock(&store->directory_lock);

    for (const map_change *made = writes->changes; made < writes->changes + writes->slot_count;
         made++) {
        slot *place = directory_find(store, made->name)->slot;
        place->change = *made;
        finish_slot(store, place, ok ? NULL : &error);
    }
    writes->slot_count = writes->write_count = writes->expiry_count = 0;
    return write_count;
}
