#include "store/live/upload.h"

#include "format/document.h"

#include <stdlib.h>

/* A longer body is not parsed on the keeper's thread, even to see whether it is a fork. */
enum {
    SHORT_BODY_BYTES = 1024
};

void upload_finish_request(live_store *store, live_request *request, bool ok)
{
    if (request->upload) {
        hexmap_map_release(request->upload->map);
        base_release(&store->bases, request->upload->content);
        free(request->upload);
        request->upload = NULL;
    }
    request_finish(store, request, ok);
}

static bool read_fork(upload *job, const field *body)
{
    static const char *const members[] = {"fork", "public", NULL};
    field source = field_member(body, "fork");
    const char *name;
    if (!read_object(body, members) || !read_text(&source, &name))
        return false;
    field description = field_member(body, "description");
    if (!field_is_absent(&description))
        return field_fail(&description, PROBLEM_BAD_VALUE,
                          "a fork keeps its source's description; to give it another, PUT the "
                          "source's export with the new one");
    problem cause;
    if (!map_name_check(name, &cause))
        return field_fail(&source, cause.code, "%s", cause.detail);
    memcpy(job->source, name, strlen(name) + 1);
    return true;
}

/* Leaves a document unread unless `may_take_long`. */
static bool read_body(upload *job, arena *pool, bool may_take_long)
{
    problem *error = &job->request->error;
    field body =
        field_root(parse_json(job->request->body, job->request->body_length, error), error);
    if (!body.json)
        return false;
    bool is_fork = json_object_get(body.json, "fork") != NULL;
    if (!is_fork && !may_take_long)
        return true;
    field openness = field_member(&body, "public");
    job->is_read = (is_fork ? read_fork(job, &body) : !!(job->map = document_read(&body, pool))) &&
                   (field_is_absent(&openness) || read_boolean(&openness, &job->is_public));
    return job->is_read;
}

static bool parse(upload *job, arena *pool, bool may_take_long)
{
    arena_enter(pool);
    bool ok = read_body(job, pool, may_take_long);
    arena_leave(pool);
    return ok;
}

static void parse_at_length(chore *self)
{
    upload *job = (upload *)self;
    arena pool = {.memory = job->memory};
    self->ok = parse(job, &pool, true);
    arena_free(&pool);
}

static void pack(chore *self)
{
    upload *job = (upload *)self;
    self->ok = base_pack(job->content, &job->request->error);
}

static void resume(chore *self, live_store *store)
{
    upload *job = (upload *)self;
    if (self->ok)
        STAILQ_INSERT_TAIL(&store->ready, job->request, link);
    else
        upload_finish_request(store, job->request, false);
}

/* Uploads of one document share a map. A fork keeps its source's, by which later forks find it. */
static void resume_packed(chore *self, live_store *store)
{
    upload *job = (upload *)self;
    if (self->ok) {
        base_mark_ready(&store->bases, job->content);
        base *twin = base_find(&store->bases, job->content->packed.digest);
        bool takes_twin = twin && twin->is_ready && !job->source[0];
        base_release(&store->bases, takes_twin ? job->content : twin);
        job->content = takes_twin ? twin : job->content;
    }
    resume(self, store);
}

/* The steps below give false when they have passed the request on, or refused it. */
static bool hand_to_packer(live_store *store, upload *job, chore errand)
{
    job->errand = errand;
    chore_assign(store, store->packer, &job->errand);
    return false;
}

static bool refuse(live_store *store, live_request *request)
{
    upload_finish_request(store, request, false);
    return false;
}

static bool begin(live_store *store, live_request *request)
{
    upload *job = request->upload = calloc(1, sizeof *job);
    if (!job) {
        problem_out_of_memory(&request->error);
        return refuse(store, request);
    }
    job->request = request;
    job->memory = store->options.request_memory;
    if (!map_name_check(request->name, &request->error) ||
        (request->body_length <= SHORT_BODY_BYTES && !parse(job, &store->pool, false)))
        return refuse(store, request);
    return job->is_read ||
           hand_to_packer(store, job, (chore){.run = parse_at_length, .finish = resume});
}

static bool find_source(live_store *store, upload *job)
{
    edition *file = store->options.find_file(store->options.context, job->source);
    entry *stored = file ? NULL : directory_find(store, job->source);
    const edition *source = stored ? stored->current : file;
    if (source) {
        job->map = hexmap_map_retain(source->map);
        edition_release(file);
        return true;
    }
    if (stored && stored->head.version > 0) {
        load_then(store, stored, job->request);
        return false;
    }
    problem_set(&job->request->error, PROBLEM_UNKNOWN_MAP, "fork",
                "there is no map \"%s\" to fork; GET /v1/maps lists them", job->source);
    return refuse(store, job->request);
}

static bool find_content(live_store *store, upload *job)
{
    if (!(job->content = base_of_map(&store->bases, job->map))) {
        problem_out_of_memory(&job->request->error);
        return refuse(store, job->request);
    }
    return job->content->is_ready ||
           hand_to_packer(store, job, (chore){.run = pack, .finish = resume_packed});
}

bool upload_prepare(live_store *store, live_request *request)
{
    if (!request->upload && !begin(store, request))
        return false;
    upload *job = request->upload;
    return (job->map || find_source(store, job)) && (job->content || find_content(store, job));
}
