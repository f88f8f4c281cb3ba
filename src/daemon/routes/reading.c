#include "daemon/routes/reading.h"

#include "daemon/http/caching.h"
#include "daemon/http/reply.h"
#include "daemon/http/transport/event_loop.h"
#include "daemon/routes/routes.h"
#include "daemon/service/etag.h"
#include "daemon/service/lookup.h"
#include "daemon/service/parameters.h"

/* What an event loop gives one request, while all its other connections wait. */
#define LIGHT_TIME (250 * MICROSECOND)
enum {
    LIGHT_WORK = 20000,
    LIGHT_BODY = 8 * 1024
};

/* One try at a request. */
typedef struct attempt {
    exchange *request;
    nanoseconds deadline;
    unsigned checks;
    query_job job;
} attempt;

/* The first check passes, so that a thread's losing its core does not make light work heavy. */
static bool is_past_deadline(void *context)
{
    attempt *trying = context;
    return ++trying->checks > 1 && clock_now() > trying->deadline;
}

static void want_index(void *context, hexmap_id profile)
{
    const exchange *request = ((attempt *)context)->request;
    indexer_request(request->shared->indexes, request->map, profile);
}

static bool answer(exchange *request, query_job *job)
{
    parameters given;
    if (!parameters_read(request, job->pool, &given) ||
        (request->map_name && !request->map && !maps_find(request)))
        return false;
    if (request->map) {
        job->map = request->map->map;
        char etag[ETAG_SIZE];
        etag_write(etag, &request->map->tag);
        job->only_check =
            request->method == METHOD_GET && etag_is_listed(request->headers.if_none_match, etag);
    }
    if (!request->route->read(request, job, &given))
        return false;
    if (job->only_check)
        request->status = MHD_HTTP_NOT_MODIFIED;
    else
        writer_finish(job->out);
    return true;
}

static void free_scratch(void *scratch)
{
    hexmap_scratch_free(scratch);
}

/* Each thread makes one for its first query, and keeps it. NULL when out of memory. */
static hexmap_scratch *scratch_of(workspace *space)
{
    if (!space->cache) {
        space->cache = hexmap_scratch_new();
        space->free_cache = free_scratch;
    }
    return space->cache;
}

/* `max_work` is 0 for no limit. */
static bool try_to_answer(exchange *request, workspace *space, writer *out, nanoseconds deadline,
                          uint64_t max_work)
{
    attempt trying = {request, deadline,
                      .job = {
                          .limits = &request->shared->config->limits,
                          .scratch = scratch_of(space),
                          .pool = &space->pool,
                          .out = out,
                          .error = request->error,
                          .interrupt = is_past_deadline,
                          .max_work = max_work,
                          .want_index = want_index,
                          .context = &trying,
                      }};
    arena_enter(&space->pool);
    bool answered =
        trying.job.scratch ? answer(request, &trying.job) : problem_out_of_memory(request->error);
    request->has_failed = !answered;
    arena_leave(&space->pool);
    if (request->has_failed)
        out->length = 0;
    return !request->has_failed;
}

static void explain_timeout(exchange *request)
{
    request->has_failed = true;
    problem_set(request->error, PROBLEM_TIMED_OUT, NULL,
                "the request was not answered within the limit of %g s; ask for less, or raise "
                "the setting compute-timeout",
                clock_seconds(request->shared->config->compute_timeout));
}

static void answer_on_worker(task *work, workspace *space)
{
    exchange *request = CONTAINER_OF(work, exchange, work);
    bool is_late = clock_now() > request->deadline;
    if (!is_late && try_to_answer(request, space, &request->reply, request->deadline, 0))
        reply_compress(request);
    else if (is_late || request->error->code == PROBLEM_TIMED_OUT)
        explain_timeout(request);
    exchange_resume(request);
}

static void finish(exchange *request)
{
    if (request->wants_other_map)
        maps_await(request, reading_serve);
    else
        reply_outcome(request);
}

static void offload(exchange *request)
{
    tally_add(&request->peer->home->counted.heavy_reads, 1);
    exchange_offload(request, answer_on_worker, finish);
}

void reading_serve(exchange *request)
{
    loop *home = request->peer->home;
    request->wants_other_map = false;
    bool is_light = request->body.length <= LIGHT_BODY;
    if (is_light &&
        try_to_answer(request, &home->space, &home->out, request->arrived + LIGHT_TIME, LIGHT_WORK))
        reply_written(request, &home->out);
    else if (!is_light || request->error->code == PROBLEM_TIMED_OUT)
        offload(request);
    else
        finish(request);
}
