/* Reading a PUT's body, and the jobs that make its snapshot. */
#include "store/live/upload.h"

#include "format/document/document.h"
#include "format/document/fields.h"

#include <math.h>
#include <stdlib.h>

/* A longer body is not parsed on the committer's thread, even to see whether it is a fork. */
enum {
    SHORT_BODY_BYTES = 1024
};

/* Makes the snapshot of an uploaded document, or of the map that is forked. */
typedef struct upload_job {
    job common;
    live_request *request;
    map_version *source; /* NULL for a document */
    packed_map content;
} upload_job;

void upload_free(live_store *store, upload *freed)
{
    if (!freed)
        return;
    hexmap_map_release(freed->map);
    cached_snapshot_release(&store->snapshots, freed->origin);
    free(freed);
}

static bool read_fork(upload *given, const field *body)
{
    static const char *const members[] = {"fork", "public", "ttl", "keep_key", NULL};
    field source = field_member(body, "fork");
    const char *name;
    if (!read_object(body, members) || !read_text(&source, &name))
        return false;
    problem cause;
    if (!map_name_check(name, &cause))
        return field_fail(&source, cause.code, "%s", cause.detail);
    memcpy(given->source, name, strlen(name) + 1);
    return true;
}

static bool read_terms(upload *given, const field *body)
{
    double seconds = 0;
    if (!optional_boolean(body, "public", &given->is_public) ||
        !optional_boolean(body, "keep_key", &given->keeps_key) ||
        !optional_real(body, "ttl", TTL_SECONDS_MIN, TTL_SECONDS_MAX, &seconds))
        return false;
    given->ttl = llround(seconds / clock_seconds(MILLISECOND)) * MILLISECOND;
    return true;
}

/* With no `document` to put it in, leaves a document unread. */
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
        read_terms(given, &body);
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
    self->ok = take_cached_source(self->store, packing->request->upload, packing->source);
    return !self->ok;
}

/* Uploads of one document share a map. */
static bool take_content(upload_job *packing)
{
    snapshot_cache *cache = &packing->common.store->snapshots;
    upload *given = packing->request->upload;
    if (packing->source && take_cached_source(packing->common.store, given, packing->source))
        return true;
    if (!packing->source)
        given->origin = snapshot_cache_find_digest(cache, packing->content.packed.digest);
    if (!given->origin)
        given->origin = snapshot_cache_add(cache, &packing->content, packing->source);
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
    *packing =
        (upload_job){.common = {.run = parse_and_pack, .finish = finish, .store = store}, request};
    job_submit(&packing->common, JOBS_OF_DOCUMENTS, NULL);
    return false;
}

/* `stored` is NULL if the source is a file's map. */
static bool submit_fork(live_store *store, live_request *request, map_version *source,
                        entry *stored)
{
    upload_job *packing = malloc(sizeof *packing);
    if (!packing)
        return refuse_for_memory(store, request);
    *packing = (upload_job){
        .common = {.start = start_fork, .run = pack_source, .finish = finish, .store = store},
        request,
        map_version_retain(source)};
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
    if (source->behind.bytes > 0)
        return take_cached_source(store, given, source->current) ||
               submit_fork(store, request, source->current, source);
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
    bool is_prepared =
        take_cached_source(store, given, file) || submit_fork(store, request, file, NULL);
    map_version_release(file);
    return is_prepared;
}
