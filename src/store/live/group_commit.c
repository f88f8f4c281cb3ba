/*
 * Group commit. A group has one slot for each map that it writes: a PUT, a DELETE, or a run of
 * patches. Nothing in a slot is seen by readers, or told to writers, before it is committed.
 */
#include "store/live/group_commit.h"

#include "json/write.h"
#include "store/live/slow_patch.h"
#include "store/live/upload.h"

#include <nettle/base16.h>
#include <stdlib.h>
#include <sys/random.h>

/* Well under a history's length, so that a listener that keeps up misses nothing. */
enum {
    GROUP_WRITES = HISTORY_PATCHES / 2,
    GROUP_BYTES = HISTORY_BYTES / 2
};

/* A longer patch is not even tried between commits. */
enum {
    QUICK_PATCH_BYTES = 16 * 1024
};

typedef struct slot {
    entry *map;
    map_change change;
    map_version *latest; /* after the patches so far */
    backlog added;
    struct request_queue requests; /* with those refused for what the slot holds */
} slot;

struct group {
    slot slots[GROUP_WRITES];
    map_change changes[GROUP_WRITES];
    size_t slot_count, write_count;
    writer echo;
};

group *group_new(void)
{
    return calloc(1, sizeof(group));
}

void group_free(group *writes)
{
    if (writes)
        writer_free(&writes->echo);
    free(writes);
}

static bool is_listed(const tag_list *list, version_tag tag)
{
    for (size_t i = 0; i < list->count; i++)
        if (same_tag(list->tags[i], tag))
            return true;
    return list->has_all;
}

static bool check_conditions(live_request *request, const map_head *head)
{
    bool exists = head->version != 0;
    if (!exists && request->action != LIVE_PUT)
        return live_unknown_map(&request->error, request->name);
    if (!request->must_match.is_given && !request->must_not_match.is_given)
        return true;
    request->found = version_tag_of(head->version, head->stamp);
    if (request->must_match.is_given &&
        !(exists && is_listed(&request->must_match, request->found)))
        request->failed_condition = LIVE_MUST_MATCH;
    else if (exists && is_listed(&request->must_not_match, request->found))
        request->failed_condition = LIVE_MUST_NOT_MATCH;
    else
        return true;
    return problem_set(&request->error, PROBLEM_STALE_VERSION, NULL, "a condition does not hold");
}

static bool draw_random(void *bytes, size_t length, problem *error)
{
    return getentropy(bytes, length) == 0 ||
           problem_set(error, PROBLEM_OVERLOADED, NULL,
                       "the system gave no random bytes for a key; try again");
}

static bool give_new_key(live_request *request, map_head *head)
{
    uint8_t key[LIVE_KEY_LENGTH / 2];
    if (!draw_random(key, sizeof key, &request->error))
        return false;
    base16_encode_update(request->key, sizeof key, key);
    head->key_digest = live_pass_of_key(request->key, LIVE_KEY_LENGTH).key_digest;
    head->is_public = request->upload->is_public;
    return true;
}

/* The stage_ functions make a write's change, or leave the slot as it was. */
static bool stage_put(slot *place, live_request *request)
{
    const upload *given = request->upload;
    map_change *change = &place->change;
    map_head head = {.version = change->head.version + 1,
                     .hex_count = (int64_t)hexmap_map_hex_count(given->map)};
    if (!draw_random(&head.stamp, sizeof head.stamp, &request->error) ||
        !give_new_key(request, &head))
        return false;
    request->created = change->head.version == 0;
    change->kind = CHANGE_PUT;
    change->content = &given->origin->content.packed;
    change->head = head;
    return true;
}

static void stage_delete(slot *place)
{
    place->change.kind = CHANGE_DELETE;
    place->change.head.version++;
}

static const map_version *latest_of(const slot *place)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a PUT of content has no map. */
    return place->latest ? place->latest : place->map->current;
}

/* `head` is the slot's, but for any new key. */
static bool record_patch(slot *place, live_request *request, map_head head, hexmap_map *edited,
                         text_span text)
{
    patch_list *patches = &place->change.patches;
    if (!patch_list_add(patches, ++head.version, head.stamp, text.start, text.length))
        return problem_out_of_memory(&request->error);
    head.stamp = patch_stamp(patches->items[patches->count - 1], head.stamp);
    head.hex_count = (int64_t)hexmap_map_hex_count(edited);
    if (!(request->result = map_version_of_head(request->name, edited, &head))) {
        patch_release(patches->items[--patches->count]);
        return problem_out_of_memory(&request->error);
    }
    place->change.kind = CHANGE_PATCH;
    place->change.head = head;
    place->latest = request->result;
    return true;
}

static bool stage_key_change(slot *place, live_request *request)
{
    map_head head = place->change.head;
    request->created = false;
    return give_new_key(request, &head) &&
           record_patch(place, request, head, latest_of(place)->map, (text_span){"", 0});
}

static bool stage_edit(slot *place, live_request *request, hexmap_map *edited, writer *echo,
                       backlog cost)
{
    writer_finish(echo);
    if (echo->failed)
        return problem_out_of_memory(&request->error);
    /* The echo ends with a line break. */
    if (!record_patch(place, request, place->change.head, edited,
                      (text_span){echo->data, echo->length - 1}))
        return false;
    place->added.bytes += cost.bytes;
    place->added.work += cost.work;
    return true;
}

/* Marks the request as slow if it finds that it is. */
static bool stage_quick_patch(live_store *store, slot *place, live_request *request)
{
    writer *echo = &store->group->echo;
    if (echo->failed)
        writer_free(echo);
    echo->length = 0;
    backlog cost = {0};
    hexmap_map *edited =
        apply_patch(latest_of(place)->map, (text_span){request->body, request->body_length},
                    QUICK_PATCH_WORK, &store->pool, echo, &cost, &request->error);
    request->is_slow = !edited && request->error.code == PROBLEM_TIMED_OUT;
    bool is_staged = edited && stage_edit(place, request, edited, echo, cost);
    hexmap_map_release(edited);
    return is_staged;
}

typedef enum staging {
    STAGED,
    REFUSED,
    NEEDS_JOB,
    OVERTAKEN /* the map changed while a job applied the patch */
} staging;

static staging stage_patch(live_store *store, slot *place, live_request *request)
{
    slow_patch *applied = request->slow_patch;
    if (applied && same_digest(applied->before, place->change.head.stamp)) {
        bool is_staged = stage_edit(place, request, applied->edited, &applied->echo, applied->cost);
        slow_patch_discard(request);
        return is_staged ? STAGED : REFUSED;
    }
    if (applied) {
        slow_patch_discard(request);
        return OVERTAKEN;
    }
    request->is_slow |= request->body_length > QUICK_PATCH_BYTES;
    if (!request->is_slow && stage_quick_patch(store, place, request))
        return STAGED;
    return request->is_slow ? NEEDS_JOB : REFUSED;
}

static staging stage(live_store *store, slot *place, live_request *request)
{
    if (!check_conditions(request, &place->change.head))
        return REFUSED;
    if (request->action == LIVE_PATCH)
        return stage_patch(store, place, request);
    if (request->action == LIVE_DELETE) {
        stage_delete(place);
        return STAGED;
    }
    bool is_staged =
        is_key_change(request) ? stage_key_change(place, request) : stage_put(place, request);
    return is_staged ? STAGED : REFUSED;
}

static void put_off(live_store *store, live_request *request)
{
    STAILQ_INSERT_TAIL(&store->ready, request, link);
}

static void refuse_as_overtaken(live_store *store, live_request *request)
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
        put_off(store, request);
    else
        refuse_as_overtaken(store, request);
}

static void add_to_slot(live_store *store, slot *place, live_request *request, staging outcome)
{
    request->ok = outcome == STAGED;
    STAILQ_INSERT_TAIL(&place->requests, request, link);
    store->group->write_count++;
}

static void start_slot(live_store *store, entry *map, live_request *request)
{
    slot *place = &store->group->slots[store->group->slot_count];
    map_head head = map ? map->head : (map_head){0};
    *place = (slot){.map = map,
                    .change = {.expected = head, .head = head},
                    .requests = STAILQ_HEAD_INITIALIZER(place->requests)};
    staging outcome = stage(store, place, request);
    if (outcome == STAGED && !map && !(place->map = directory_add(store, request->name)))
        problem_out_of_memory(&request->error);
    if (outcome == STAGED && place->map) {
        place->map->slot = place;
        place->change.name = place->map->name;
        store->group->slot_count++;
        add_to_slot(store, place, request, outcome);
        return;
    }
    patch_list_free(&place->change.patches);
    if (outcome == NEEDS_JOB)
        slow_patch_submit(store, map, request);
    else if (outcome == OVERTAKEN)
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
    staging outcome = can_join ? stage(store, place, request) : REFUSED;
    if (!can_join || outcome == NEEDS_JOB || outcome == OVERTAKEN)
        put_off(store, request);
    else
        add_to_slot(store, place, request, outcome);
}

void group_add(live_store *store, live_request *request)
{
    entry *map = directory_find(store, request->name);
    if (map && map->is_following && clock_now() >= request->deadline)
        refuse_as_overtaken(store, request);
    else if (map && map->is_busy)
        STAILQ_INSERT_TAIL(&map->parked, request, link);
    else if (request->action == LIVE_PUT && !upload_prepare(store, request))
        return;
    else if (store->group->write_count == GROUP_WRITES)
        put_off(store, request);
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
    } else {
        directory_advance(
            store, place->map,
            (publication){change->head, place->latest, &change->patches, place->added});
        compact_if_due(store, place->map);
    }
}

/* `failure` is NULL if the commit went through. */
static void settle(live_store *store, slot *place, const problem *failure)
{
    bool is_committed = !failure && !place->change.conflicted;
    place->map->slot = NULL;
    if (is_committed)
        publish(store, place);
    else if (place->map->head.version == 0)
        directory_remove(store, place->map);
    patch_list_free(&place->change.patches);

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
    if (write_count == 0)
        return 0;
    for (size_t i = 0; i < writes->slot_count; i++)
        writes->changes[i] = writes->slots[i].change;
    qsort(writes->changes, writes->slot_count, sizeof(map_change), compare_names);

    problem error;
    bool ok = store->database->commit(store->database, writes->changes, writes->slot_count, &error);
    store->has_lost_track |= !note_availability(store, ok, &error);
    pthread_rwlock_wrlock(&store->directory_lock);
    store->figures.commits += ok;
    store->figures.writes += ok ? write_count : 0;
    pthread_rwlock_unlock(&store->directory_lock);

    for (const map_change *made = writes->changes; made < writes->changes + writes->slot_count;
         made++) {
        slot *place = directory_find(store, made->name)->slot;
        place->change = *made;
        settle(store, place, ok ? NULL : &error);
    }
    writes->slot_count = writes->write_count = 0;
    return write_count;
}
