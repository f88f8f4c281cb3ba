/*
 * A group has one slot for each map that it writes: a PUT, a DELETE, or a run of patches. Nothing
 * in a slot is seen by readers, or told to writers, before it is committed.
 */
#include "store/live/group.h"

#include "store/live/upload.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <stdlib.h>
#include <sys/random.h>

/* Well under a history's length, so that a listener that keeps up misses nothing. */
enum {
    GROUP_WRITES = HISTORY_PATCHES / 2,
    GROUP_BYTES = HISTORY_BYTES / 2
};

typedef struct slot {
    entry *map;
    map_change change;
    edition *latest; /* after the patches so far */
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

static bool check_conditions(live_request *request, const map_head *head)
{
    problem *error = &request->error;
    if (head->version == 0 && request->action != LIVE_PUT)
        return live_unknown_map(error, request->name);
    if (head->version == 0)
        return !request->if_match ||
               problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                           "the map does not exist; leave out If-Match to create it");
    if (!request->if_match && !request->if_none_match)
        return true;
    char etag[EDITION_ETAG_SIZE];
    edition_make_etag(etag, head->version, head->stamp);
    if (request->if_match && !etag_is_listed(request->if_match, etag))
        return problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                           "the map is now at version %" PRId64 ", with the ETag %s; read it "
                           "again, and send its ETag with the quotes",
                           head->version, etag);
    if (etag_is_listed(request->if_none_match, etag))
        return problem_set(error, PROBLEM_STALE_VERSION, "If-None-Match",
                           "the map exists, at version %" PRId64 "; choose another name, or leave "
                           "out If-None-Match to replace it",
                           head->version);
    return true;
}

/* The next three make a write's change, or leave the slot as it was. */
static bool stage_put(slot *place, live_request *request)
{
    struct {
        uint8_t key[LIVE_KEY_LENGTH / 2];
        edition_stamp stamp;
    } drawn;
    if (getentropy(&drawn, sizeof drawn) != 0)
        return problem_set(&request->error, PROBLEM_OVERLOADED, NULL,
                           "the system gave no random bytes for a key; try again");
    base16_encode_update(request->key, sizeof drawn.key, drawn.key);
    const upload *given = request->upload;
    map_change *change = &place->change;
    request->created = change->head.version == 0;
    change->kind = CHANGE_PUT;
    change->content = &given->content->packed;
    change->head =
        (map_head){.version = change->head.version + 1,
                   .stamp = drawn.stamp,
                   .key_digest = live_pass_of_key(request->key, LIVE_KEY_LENGTH).key_digest,
                   .hex_count = (int64_t)hexmap_map_hex_count(given->content->map),
                   .is_public = given->is_public};
    return true;
}

static bool stage_delete(slot *place)
{
    place->change.kind = CHANGE_DELETE;
    place->change.head.version++;
    return true;
}

static bool record_patch(slot *place, live_request *request, hexmap_map *edited, const writer *echo)
{
    map_head head = place->change.head;
    patch_list *patches = &place->change.patches;
    /* The echo ends with a line break. */
    if (echo->failed ||
        !patch_list_add(patches, ++head.version, head.stamp, echo->data, echo->length - 1))
        return false;
    head.stamp = patch_stamp(patches->items[patches->count - 1], head.stamp);
    head.hex_count = (int64_t)hexmap_map_hex_count(edited);
    if (!(request->result = edition_of_head(request->name, edited, &head))) {
        patch_release(patches->items[--patches->count]);
        return false;
    }
    place->change.kind = CHANGE_PATCH;
    place->change.head = head;
    place->latest = request->result;
    return true;
}

static bool stage_patch(live_store *store, slot *place, live_request *request)
{
    writer *echo = &store->group->echo;
    if (echo->failed || echo->capacity > GROUP_BYTES)
        writer_free(echo);
    echo->length = 0;
    const edition *before = place->latest ? place->latest : place->map->current;
    hexmap_map *edited = apply_patch(before->map, request->body, request->body_length, &store->pool,
                                     echo, &place->added, &request->error);
    if (!edited)
        return false;
    writer_finish(echo);
    bool recorded = record_patch(place, request, edited, echo);
    hexmap_map_release(edited);
    return recorded || problem_out_of_memory(&request->error);
}

static bool stage(live_store *store, slot *place, live_request *request)
{
    if (!check_conditions(request, &place->change.head))
        return false;
    if (request->action == LIVE_PATCH)
        return stage_patch(store, place, request);
    return request->action == LIVE_PUT ? stage_put(place, request) : stage_delete(place);
}

static void start_slot(live_store *store, entry *map, live_request *request)
{
    slot *place = &store->group->slots[store->group->slot_count];
    map_head head = map ? map->head : (map_head){0};
    *place = (slot){.map = map,
                    .change = {.expected = head, .head = head},
                    .requests = STAILQ_HEAD_INITIALIZER(place->requests)};
    request->ok = stage(store, place, request);
    if (request->ok && !map && !(place->map = directory_add(store, request->name)))
        request->ok = problem_out_of_memory(&request->error);
    if (!request->ok || !place->map) {
        patch_list_free(&place->change.patches);
        upload_finish_request(store, request, false);
        return;
    }
    place->map->slot = place;
    place->change.name = place->map->name;
    STAILQ_INSERT_TAIL(&place->requests, request, link);
    store->group->slot_count++;
    store->group->write_count++;
}

static bool can_join(const slot *place, const live_request *request)
{
    return request->action == LIVE_PATCH && place->change.kind == CHANGE_PATCH &&
           place->added.bytes + request->body_length <= GROUP_BYTES;
}

void group_add(live_store *store, live_request *request)
{
    if (request->action == LIVE_PUT && !upload_prepare(store, request))
        return;
    entry *map = directory_find(store, request->name);
    slot *place = map ? map->slot : NULL;
    if (store->group->write_count == GROUP_WRITES || (place && !can_join(place, request))) {
        STAILQ_INSERT_TAIL(&store->ready, request, link);
    } else if (place) {
        request->ok = stage(store, place, request);
        STAILQ_INSERT_TAIL(&place->requests, request, link);
        store->group->write_count++;
    } else if (map && (map->is_loading || (request->action == LIVE_PATCH && !map->current))) {
        load_then(store, map, request);
    } else {
        start_slot(store, map, request);
    }
}

static void publish_put(live_store *store, const slot *place)
{
    live_request *request = STAILQ_FIRST(&place->requests);
    publication next = {.head = place->change.head};
    request->result = edition_of_head(request->name, request->upload->content->map, &next.head);
    if (request->result) {
        next.current = edition_retain(request->result);
        next.origin = request->upload->content;
        request->upload->content = NULL;
    } else {
        request->ok = problem_set(&request->error, PROBLEM_STORE_UNAVAILABLE, NULL,
                                  "memory ran out after the map was stored; put it again");
    }
    directory_publish(store, place->map, next);
}

static void publish(live_store *store, const slot *place)
{
    const map_change *change = &place->change;
    if (change->kind == CHANGE_PUT) {
        publish_put(store, place);
    } else if (change->kind == CHANGE_DELETE) {
        directory_remove(store, place->map);
    } else {
        directory_publish(store, place->map,
                          (publication){.head = change->head,
                                        .current = edition_retain(place->latest),
                                        .patches = &change->patches,
                                        .added = place->added});
        compact_if_due(store, place->map);
    }
}

/* Another replica wrote first. The write is tried again on what that one made. */
static void retry(live_store *store, live_request *request)
{
    store->has_conflicted = true;
    if (clock_now() < request->deadline) {
        STAILQ_INSERT_TAIL(&store->ready, request, link);
        return;
    }
    problem_set(
        &request->error, PROBLEM_OVERLOADED, NULL,
        "other replicas keep writing to this map first, and nothing was written; try again");
    upload_finish_request(store, request, false);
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
            upload_finish_request(store, request, request->ok);
        } else {
            edition_release(request->result);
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
