#include "daemon/service/store_call.h"

#include "daemon/http/reply.h"
#include "daemon/service/access.h"
#include "daemon/service/etag.h"
#include "daemon/service/lookup.h"
#include "daemon/system/log.h"
#include "query/query.h"
#include "store/location.h"

#include <inttypes.h>
#include <stdlib.h>

static map_version *find_file(void *context, const char *name)
{
    return file_maps_find(((server *)context)->files, name);
}

static void log_line(void *context, const char *line)
{
    (void)context;
    log_warning("%s", line);
}

bool stored_open(server *shared, problem *error)
{
    const settings *config = shared->config;
    if (!config->state != !config->token_file)
        log_warning("writing needs both --state and --token-file, so all maps are read-only");
    if (!config->state)
        return true;
    live_options options = {.memory = (size_t)config->live_memory,
                            .max_writes = (size_t)config->max_writes,
                            .max_staleness = config->max_staleness,
                            .request_memory = &shared->request_memory,
                            .find_file = find_file,
                            .log = log_line,
                            .context = shared};
    backend *database = backend_open(config->state, error);
    shared->store = database ? live_open(database, &options, error) : NULL;
    return shared->store && stored_check_names(shared, error);
}

void stored_close(server *shared)
{
    if (shared->store)
        live_close(shared->store);
}

typedef struct name_check {
    live_store *store;
    problem *error;
    bool has_clash;
} name_check;

static void check_name(void *context, const map_version *file)
{
    name_check *check = context;
    bool exists;
    map_version *loaded =
        live_find(check->store, file->name, &(live_pass){.has_token = true}, 0, &exists);
    exists |= loaded != NULL;
    map_version_release(loaded);
    if (exists)
        problem_set(check->error, PROBLEM_BAD_MAP, NULL,
                    "a map file and a stored map are both named \"%s\"; rename the file, or "
                    "leave it out and delete the stored map",
                    file->name);
    check->has_clash |= exists;
}

bool stored_check_names(server *shared, problem *error)
{
    name_check check = {shared->store, error, false};
    if (shared->store)
        file_maps_each(shared->files, check_name, &check);
    return !check.has_clash;
}

typedef struct store_call {
    live_request asked;
    exchange *request;
    version_tag tags[]; /* of the write's conditions */
} store_call;

/* Words a failed condition in terms of the header that set it. */
static void explain_condition(const live_request *outcome, problem *error)
{
    int64_t version = outcome->found.version;
    char etag[ETAG_SIZE];
    etag_write(etag, &outcome->found);
    if (outcome->failed_condition == LIVE_MUST_NOT_MATCH)
        problem_set(error, PROBLEM_STALE_VERSION, "If-None-Match",
                    "the map exists, at version %" PRId64 "; choose another name, or leave "
                    "out If-None-Match to replace it",
                    version);
    else if (version == 0)
        problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                    "the map does not exist; leave out If-Match to create it");
    else
        problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                    "the map is now at version %" PRId64 ", with the ETag %s; read it "
                    "again, and send its ETag with the quotes",
                    version, etag);
}

static void on_done(live_request *outcome)
{
    store_call *call = CONTAINER_OF(outcome, store_call, asked);
    exchange *request = call->request;
    request->map = outcome->result;
    if (outcome->ok) {
        request->status = outcome->created ? MHD_HTTP_CREATED : 0;
        memcpy(request->key, outcome->key, sizeof request->key);
    } else {
        *request->error = outcome->error;
        if (outcome->error.code == PROBLEM_STALE_VERSION)
            explain_condition(outcome, request->error);
        request->next = reply_problem;
    }
    free(call);
    exchange_resume(request);
}

void stored_ask(exchange *request, const live_request *asked, exchange_step *next)
{
    const request_headers *headers = &request->headers;
    size_t most_tags =
        etag_list_capacity(headers->if_match) + etag_list_capacity(headers->if_none_match);
    store_call *call = malloc(sizeof *call + most_tags * sizeof(version_tag));
    if (!call) {
        problem_out_of_memory(request->error);
        reply_problem(request);
        return;
    }
    call->asked = *asked;
    call->request = request;
    call->asked.must_match = etag_parse_list(headers->if_match, call->tags);
    call->asked.must_not_match =
        etag_parse_list(headers->if_none_match, call->tags + call->asked.must_match.count);
    call->asked.name = request->map_name;
    call->asked.min_version = request->min_version;
    call->asked.done = on_done;
    exchange_suspend(request, next);
    live_submit(request->shared->store, &call->asked);
}

typedef struct summary {
    const char *name;
    int64_t version, hex_count;
} summary;

typedef struct listing {
    query_job *job;
    writer summaries; /* as an array that grows */
} listing;

static bool add_summary(void *context, const char *name, const map_head *head)
{
    const uint64_t work_of_a_map = 100;
    listing *list = context;
    size_t size = strlen(name) + 1;
    char *copy = arena_allocate(list->job->pool, size, 1);
    if (copy)
        write_bytes(&list->summaries,
                    &(summary){memcpy(copy, name, size), head->version, head->hex_count},
                    sizeof(summary));
    if (!copy || list->summaries.failed)
        return problem_out_of_memory(list->job->error);
    return job_work(list->job, work_of_a_map);
}

static int compare_summaries(const void *left, const void *right)
{
    return strcmp(((const summary *)left)->name, ((const summary *)right)->name);
}

static void write_summaries(writer *out, file_maps *files, summary *all, size_t count)
{
    qsort(all, count, sizeof *all, compare_summaries);
    for (const summary *each = all; each < all + count; each++) {
        map_version *hiding = file_maps_find(files, each->name);
        if (!hiding) {
            write_open(out, '{');
            write_map_summary(out, each->name, each->version, (size_t)each->hex_count);
            write_close(out, '}');
        }
        map_version_release(hiding);
    }
}

bool stored_list(exchange *request, query_job *job)
{
    server *shared = request->shared;
    if (!shared->store)
        return true;
    if (!live_check_fresh(shared->store, job->error))
        return false;
    live_pass pass = access_pass(request);
    request->is_personal = pass.has_key;
    listing list = {job, {.memory = job->pool->memory}};
    bool ok = live_list(shared->store, &pass, add_summary, &list);
    if (ok && list.summaries.length > 0)
        write_summaries(job->out, shared->files, (summary *)list.summaries.data,
                        list.summaries.length / sizeof(summary));
    writer_free(&list.summaries);
    return ok;
}
