#include "daemon/maps.h"

#include "daemon/loop.h"
#include "daemon/reply.h"

#include <inttypes.h>

#define VERSION_WAIT SECOND

bool maps_find(exchange *request)
{
    edition *found = file_maps_find(request->shared->files, request->map_name);
    if (!found)
        return problem_set(request->error, PROBLEM_UNKNOWN_MAP, NULL,
                           "there is no map \"%.140s\"; GET /v1/maps lists them",
                           request->map_name);
    if (found->version >= request->min_version) {
        request->map = found;
        return true;
    }
    request->wants_other_map = true;
    problem_set(request->error, PROBLEM_BEHIND, "min_version",
                "min_version: the map is at version %" PRId64 ", not yet %" PRId64 "; try again",
                found->version, request->min_version);
    edition_release(found);
    return false;
}

void maps_await(exchange *request, exchange_step *next)
{
    if (clock_now() - request->arrived < VERSION_WAIT)
        loop_nap(request, next);
    else
        reply_problem(request);
}

static void list_file_map(void *context, const edition *each)
{
    writer *out = context;
    write_open(out, '{');
    write_map_summary(out, each->name, each->version, hexmap_map_hex_count(each->map));
    write_close(out, '}');
}

bool maps_list(exchange *request, query_job *job)
{
    file_maps_each(request->shared->files, list_file_map, job->out);
    return true;
}
