/* Gives a computation a little time and work on a loop, and then compute-timeout on a worker. */
#include "daemon/service/computation.h"

#include "daemon/http/reply.h"

/* What an event loop gives one request, while all its other connections wait. */
#define LIGHT_TIME (250 * MICROSECOND)
enum {
    LIGHT_WORK = 20000,
    LIGHT_BODY = 8 * 1024
};

/* One try at a request. */
typedef struct attempt {
    api_request *request;
    nanoseconds deadline;
    unsigned checks;
    query_job job;
} attempt;

/* The first check always passes, so that light work stays on a loop that was merely preempted. */
static bool is_past_deadline(void *context)
{
    attempt *trying = context;
    return ++trying->checks > 1 && clock_now() > trying->deadline;
}

static void want_index(void *context, hexmap_id profile)
{
    const api_request *request = ((attempt *)context)->request;
    indexer_request(request_service(request)->indexes, request->map, profile);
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
static bool try_to_answer(api_request *request, workspace *space, writer *out, nanoseconds deadline,
                          uint64_t max_work)
{
    attempt trying = {request, deadline,
                      .job = {
                          .limits = &request_service(request)->config->limits,
                          .scratch = scratch_of(space),
                          .memory = &space->memory,
                          .out = out,
                          .error = request->http.error,
                          .interrupt = is_past_deadline,
                          .max_work = max_work,
                          .want_index = want_index,
                          .context = &trying,
                      }};
    arena_enter(&space->memory);
    bool answered = trying.job.scratch ? request->computation->run(request, &trying.job)
                                       : problem_out_of_memory(request->http.error);
    request->http.has_failed = !answered;
    arena_leave(&space->memory);
    if (request->http.has_failed)
        writer_clear(out);
    return !request->http.has_failed;
}

static void explain_timeout(api_request *request)
{
    request->http.has_failed = true;
    problem_set(request->http.error, PROBLEM_TIMED_OUT, NULL,
                "the request was not answered within the limit of %g s; ask for less, or raise "
                "the setting compute-timeout",
                clock_seconds(request_service(request)->config->compute_timeout));
}

static void answer_on_worker(task *work, workspace *space)
{
    api_request *request = CONTAINER_OF(work, api_request, http.work);
    nanoseconds deadline =
        request->http.arrived + request_service(request)->config->compute_timeout;
    bool is_late = clock_now() > deadline;
    if (!is_late && try_to_answer(request, space, &request->http.reply, deadline, 0))
        reply_compress(&request->http);
    else if (is_late || request->http.error->code == PROBLEM_TIMED_OUT)
        explain_timeout(request);
    exchange_resume(&request->http);
}

static void offload(api_request *request)
{
    request_service(request)->heavy_reads++;
    if (exchange_offload(&request->http, answer_on_worker, request->computation->otherwise))
        return;
    problem_set(request->http.error, PROBLEM_OVERLOADED, NULL,
                "too many heavy requests are waiting; try again shortly, or raise the setting "
                "max-queue");
    reply_problem(&request->http);
}

void computation_start(api_request *request, const computation *steps)
{
    loop *home = request->http.peer->home;
    request->computation = steps;
    request->may_wait = false;
    bool is_light = request->http.body.length <= LIGHT_BODY;
    if (is_light && try_to_answer(request, &home->space, &home->out,
                                  request->http.arrived + LIGHT_TIME, LIGHT_WORK))
        steps->after_loop(&request->http);
    else if (!is_light || request->http.error->code == PROBLEM_TIMED_OUT)
        offload(request);
    else
        steps->otherwise(&request->http);
}
