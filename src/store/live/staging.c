/* A write's conditions, and the change that each kind of write makes. */
#include "store/live/staging.h"

#include "store/live/slow_patch.h"
#include "store/live/upload.h"
#include "json/write.h"

#include <nettle/base16.h>
#include <sys/random.h>

/* A longer patch always goes to a job, so that it cannot hold up the committer. */
enum {
    QUICK_PATCH_BYTES = 16 * 1024
};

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
    head->key_digest = live_credentials_of_key(request->key, LIVE_KEY_LENGTH).key_digest;
    return true;
}

/* Sets what a PUT says besides the content. A new or damaged map may have no key to keep. */
static bool apply_options(live_request *request, map_head *head)
{
    const upload *given = request->upload;
    bool keeps_key = given->keeps_key && !same_digest(head->key_digest, (digest128){{0}});
    head->is_public = given->is_public;
    if (given->ttl > 0 || !keeps_key)
        head->ttl = given->ttl;
    request->key[0] = '\0';
    return keeps_key || give_new_key(request, head);
}

static bool stage_put(slot *place, live_request *request)
{
    const upload *given = request->upload;
    map_change *change = &place->change;
    map_head head = change->head;
    head.version++;
    head.hex_count = (int64_t)hexmap_map_hex_count(given->map);
    if (!draw_random(&head.stamp, sizeof head.stamp, &request->error) ||
        !apply_options(request, &head))
        return false;
    request->created = change->head.version == 0;
    change->kind = CHANGE_PUT;
    change->content = &given->origin->content.packed;
    change->head = head;
    return true;
}

void stage_delete(slot *place)
{
    place->change.kind = CHANGE_DELETE;
    place->change.head.version++;
}

static map_version *latest_of(const slot *place)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a PUT of content has no map. */
    return place->latest ? place->latest : place->map->current;
}

/* A reveal that changes nothing restarts the ttl, but keeps the version and sends no event. */
static void stage_renewal(slot *place, live_request *request)
{
    request->result = map_version_retain(latest_of(place));
    place->change.kind = CHANGE_PATCH;
}

/* Adds a patch to the slot. `head` is the slot's, with any change to its key, ttl or privacy. */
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
    return apply_options(request, &head) &&
           record_patch(place, request, head, latest_of(place)->map, (text_span){"", 0});
}

static bool stage_edit(slot *place, live_request *request, hexmap_map *edited, writer *echo,
                       backlog cost)
{
    if (echo->length == 0 && !echo->failed) {
        stage_renewal(place, request);
        return true;
    }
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

/* Applies a patch on the committer's thread. Sets `is_slow` if that would take too long. */
static bool stage_quick_patch(live_store *store, slot *place, live_request *request)
{
    writer *echo = &store->echo;
    if (echo->failed)
        writer_free(echo);
    echo->length = 0;
    backlog cost = {0};
    hexmap_map *edited = apply_patch(
        latest_of(place)->map, request->reveal, (text_span){request->body, request->body_length},
        QUICK_PATCH_WORK, &store->memory, echo, &cost, &request->error);
    request->is_slow = !edited && request->error.code == PROBLEM_TIMED_OUT;
    bool is_staged = edited && stage_edit(place, request, edited, echo, cost);
    hexmap_map_release(edited);
    return is_staged;
}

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
        return CONFLICTED;
    }
    request->is_slow |= request->body_length > QUICK_PATCH_BYTES;
    if (!request->is_slow && stage_quick_patch(store, place, request))
        return STAGED;
    return request->is_slow ? NEEDS_JOB : REFUSED;
}

static staging stage_action(live_store *store, slot *place, live_request *request)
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

staging stage_write(live_store *store, slot *place, live_request *request)
{
    staging outcome = stage_action(store, place, request);
    if (outcome == STAGED)
        place->change.head.modified = time_of_write(store, &place->change.head);
    return outcome;
}
