/* Reading a PUT's body, and the jobs that make its snapshot. */
#include "store/live/upload.h"

#include "format/document/fields.h"
#include "format/fog/fog.h"

#include <math.h>
#include <stdlib.h>

/* A longer body is not parsed on the committer's thread, even to see whether it is a fork. */
enum {
    SHORT_BODY_BYTES = 1024
};

/* Makes the snapshot of an uploaded document, of the map that is forked, or of its blank. */
typedef struct upload_job {
    job common;
    live_request *request;
    map_version *source; /* NULL for a document */
    packed_map content;
    snapshot_source blank_key; /* if the source is to be hidden */
} upload_job;

void upload_free(live_store *store, upload *freed)
{
    if (!freed)
        return;
    hexmap_map_release(freed->map);
    cached_snapshot_release(&store->snapshots, freed->origin);
    free(freed->hidden);
    free(freed);
}

static bool read_fork(upload *given, const field *body)
{
    static const char *const members[] = {"fork", "hide", "public", "ttl", "keep_key", NULL};
    field source = field_member(body, "fork");
    const char *name, *hidden = NULL;
    if (!read_object(body, members) || !read_text(&source, &name) ||
        !optional_text(body, "hide", &hidden))
        return false;
    problem cause;
    if (!map_name_check(name, &cause))
        return field_fail(&source, cause.code, "%s", cause.detail);
    memcpy(given->source, name, strlen(name) + 1);
    return !hidden || (given->hidden = strdup(hidden)) || problem_out_of_memory(body->error);
}

static bool read_options(upload *given, const field *body)
{
    double seconds = 0;
    if (!optional_boolean(body, "public", &given->is_public) ||
        !optional_boolean(body, "keep_key", &given->keeps_key) ||
        !optional_real(body, "ttl", TTL_SECONDS_MIN, TTL_SECONDS_MAX, &seconds))
        return false;
    given->ttl = llround(seconds / clock_seconds(MILLISECOND)) * MILLISECOND;
    return true;
}

/* If `document` is NULL, this reads only a fork, and leaves a map document for a job. */
static bool read_body(live_request *request, arena *memory, hexmap_map **document)
{
    upload *given = request->upload;
    problem *error = &request->error;
    field body = field_root(parse_json(request->body, request->body_length, error), error);
    if (!body.json)
        return false;
    bool is_fork = node_member(body.json, "fork") != NULL;
    if (!is_fork && !document)
        return true;
    given->is_read =
        (is_fork ? read_fork(given, &body) : !!(*document = document_read(&body, memory))) &&
        read_options(given, &body);
    return given->is_read;
}

static bool parse(live_request *request, arena *memory, hexmap_map **document)
{
    arena_enter(memory);
    bool ok = read_body(request, memory, document);
    arena_leave(memory);
    return ok;
}

static void parse_and_pack(job *self, arena *memory)
{
    upload_job *packing = (upload_job *)self;
    live_request *request = packing->request;
    hexmap_map *document = NULL;
    self->ok = parse(request, memory, &document) &&
               (!document || packed_map_make(document, &packing->content, &request->error));
    hexmap_map_release(document);
}

static void pack_source(job *self, arena *memory)
{
    (void)memory;
    upload_job *packing = (upload_job *)self;
    self->ok = packed_map_make(packing->source->map, &packing->content, &packing->request->error);
}

static void pack_blank(job *self, arena *memory)
{
    (void)memory;
    upload_job *packing = (upload_job *)self;
    live_request *request = packing->request;
    hexmap_map *blank = fog_blank(packing->source->map, request->upload->hidden, &request->error);
    self->ok = blank && packed_map_make(blank, &packing->content, &request->error);
    hexmap_map_release(blank);
}

static bool take_cached_blank(live_store *store, upload *given, snapshot_source key)
{
    given->origin = snapshot_cache_find_blank(&store->snapshots, key);
    if (given->origin)
        given->map = hexmap_map_retain(given->origin->content.map);
    return given->origin != NULL;
}

/* False unless the cache has the source's snapshot. A fork shares its source's map and indexes. */
static bool take_cached_source(live_store *store, upload *given, const map_version *source)
{
    given->origin = snapshot_cache_find_source(&store->snapshots, source);
    if (given->origin)
        given->map = hexmap_map_retain(source->map);
    return given->origin != NULL;
}

/* Another fork of the same map may have packed it while this one waited. */
static bool start_fork(job *self)
{
    upload_job *packing = (upload_job *)self;
    upload *given = packing->request->upload;
    self->ok = given->hidden ? take_cached_blank(self->store, given, packing->blank_key)
                             : take_cached_source(self->store, given, packing->source);
    return !self->ok;
}

/* Uploads of one document share a map. So do blanks, even of sources that differ under the fog. */
static bool take_content(upload_job *packing)
{
    snapshot_cache *cache = &packing->common.store->snapshots;
    upload *given = packing->request->upload;
    const map_version *copied = given->hidden ? NULL : packing->source;
    if (copied && take_cached_source(packing->common.store, given, copied))
        return true;
    if (!copied)
        given->origin = snapshot_cache_find_digest(cache, packing->content.packed.digest);
    if (!given->origin)
        given->origin = snapshot_cache_add(cache, &packing->content, copied);
    if (given->origin && given->hidden)
        snapshot_cache_list_blank(cache, given->origin, packing->blank_key);
    if (given->origin)
        given->map = hexmap_map_retain(given->origin->content.map);
    return given->origin || problem_out_of_memory(&packing->request->error);
}

static void finish(job *self)
{
    upload_job *packing = (upload_job *)self;
    if (self->ok && (!packing->content.map || take_content(packing)))
        STAILQ_INSERT_HEAD(&self->store->ready, packing->request, link);
    else
        request_finish(self->store, packing->request, false);
    map_version_release(packing->source);
    packed_map_free(&packing->content);
    free(packing);
}

/* The steps below give false when they have passed the request on, or refused it. */

static bool refuse(live_store *store, live_request *request)
{
    request_finish(store, request, false);
    return false;
}

static bool refuse_for_memory(live_store *store, live_request *request)
{
    problem_out_of_memory(&request->error);
    return refuse(store, request);
}

static bool submit_document(live_store *store, live_request *request)
{
    upload_job *packing = malloc(sizeof *packing);
    if (!packing)
        return refuse_for_memory(store, request);
    *packing = (upload_job){.common = {.run = parse_and_pack, .finish = finish, .store = store},
                            .request = request};
    job_submit(&packing->common, JOBS_OF_DOCUMENTS, NULL);
    return false;
}

/* Takes the snapshot from the cache, or has it packed. `stored` is NULL for a file's map. */
static bool fork_version(live_store *store, live_request *request, map_version *source,
                         entry *stored)
{
    upload *given = request->upload;
    snapshot_source key = {0};
    if (given->hidden)
        key = blank_key(source, stored && stored->behind.bytes == 0 ? stored->origin : NULL,
                        given->hidden);
    if (given->hidden ? take_cached_blank(store, given, key)
                      : take_cached_source(store, given, source))
        return true;
    upload_job *packing = malloc(sizeof *packing);
    if (!packing)
        return refuse_for_memory(store, request);
    *packing = (upload_job){.common = {.start = start_fork,
                                       .run = given->hidden ? pack_blank : pack_source,
                                       .finish = finish,
                                       .store = store},
                            .request = request,
                            .source = map_version_retain(source),
                            .blank_key = key};
    if (stored)
        job_pin(&packing->common, stored);
    job_submit(&packing->common, job_queue_for((int64_t)hexmap_map_hex_count(source->map)),
               request);
    return false;
}

static bool begin(live_store *store, live_request *request)
{
    if (!(request->upload = calloc(1, sizeof *request->upload)))
        return refuse_for_memory(store, request);
    if (!map_name_check(request->name, &request->error) ||
        (request->body_length <= SHORT_BODY_BYTES && !parse(request, &store->memory, NULL)))
        return refuse(store, request);
    return request->upload->is_read || submit_document(store, request);
}

static bool fork_stored(live_store *store, live_request *request)
{
    upload *given = request->upload;
    entry *source = directory_find(store, given->source);
    if (!source || source->head.version == 0 || has_expired(store, source)) {
        problem_set(&request->error, PROBLEM_UNKNOWN_MAP, "fork",
                    "there is no map \"%s\" to fork; GET /v1/maps lists them", given->source);
        return refuse(store, request);
    }
    if (is_key_change(request))
        return true;
    /* A busy map may be behind what another replica has acknowledged. */
    if (!source->current || source->is_busy) {
        load_then(store, source, request);
        return false;
    }
    if (source->behind.bytes > 0 || given->hidden)
        return fork_version(store, request, source->current, source);
    given->map = hexmap_map_retain(source->current->map);
    given->origin = cached_snapshot_retain(source->origin);
    return true;
}

bool upload_prepare(live_store *store, live_request *request)
{
    if (!request->upload && !begin(store, request))
        return false;
    upload *given = request->upload;
    if (given->origin)
        return true;
    map_version *file = is_key_change(request)
                            ? NULL
                            : store->options.find_file(store->options.context, given->source);
    if (!file)
        return fork_stored(store, request);
    bool is_prepared = fork_version(store, request, file, NULL);
    map_version_release(file);
    return is_prepared;
}
