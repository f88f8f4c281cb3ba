#include "daemon/service/lookup.h"

#include "daemon/http/reply.h"
#include "daemon/http/transport/event_loop.h"
#include "daemon/service/access.h"
#include "daemon/service/store_call.h"

#include <inttypes.h>

/* Takes over `found`, which may be NULL. */
static bool use_file(exchange *request, map_version *found)
{
    if (!found)
        return live_unknown_map(request->error, request->map_name);
    if (found->version >= request->min_version) {
        request->map = found;
        return true;
    }
    request->wants_other_map = true;
    problem_set(request->error, PROBLEM_BEHIND, "min_version",
                "min_version: the map is at version %" PRId64 ", not yet %" PRId64 "; try again",
                found->version, request->min_version);
    map_version_release(found);
    return false;
}

bool maps_find_file(exchange *request)
{
    return use_file(request, file_maps_find(request->shared->files, request->map_name));
}

bool maps_find(exchange *request)
{
    live_store *store = request->shared->store;
    map_version *file = file_maps_find(request->shared->files, request->map_name);
    if (file || !store)
        return use_file(request, file);
    if (!live_check_fresh(store, request->error))
        return false;
    live_pass pass = access_pass(request);
    request->map =
        live_find(store, request->map_name, &pass, request->min_version, &request->wants_other_map);
    return request->map || live_unknown_map(request->error, request->map_name);
}

void maps_await(exchange *request, exchange_step *next)
{
    if (request->error->code == PROBLEM_UNKNOWN_MAP)
        stored_ask(request, &(live_request){.action = LIVE_READ, .pass = access_pass(request)},
                   next);
    else if (clock_now() - request->arrived < LIVE_VERSION_WAIT)
        loop_nap(request, next);
    else
        reply_problem(request);
}

void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count)
{
    write_key(out, "name");
    write_string(out, name);
    write_key(out, "version");
    write_integer(out, version);
    write_key(out, "hex_count");
    write_integer(out, (int64_t)hex_count);
}

static void list_file_map(void *context, const map_version *each)
{
    query_job *job = context;
    const uint64_t work_of_a_map = 20;
    if (job->exhausted || !job_work(job, work_of_a_map))
        return;
    write_open(job->out, '{');
    write_map_summary(job->out, each->name, each->version, hexmap_map_hex_count(each->map));
    write_close(job->out, '}');
}

bool maps_list(exchange *request, query_job *job)
{
    file_maps_each(request->shared->files, list_file_map, job);
    return !job->exhausted && stored_list(request, job);
}
