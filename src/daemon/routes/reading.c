/* Reads a request's parameters, finds its map, and runs its route's reader. */
#include "daemon/routes/reading.h"

#include "daemon/http/caching.h"
#include "daemon/http/reply.h"
#include "daemon/service/computation.h"
#include "daemon/service/lookup.h"

static bool answer(api_request *request, query_job *job)
{
    parameters given;
    if (!parameters_read(request, job->memory, &given) ||
        (request->map_name && !request->map && !lookup_map(request)))
        return false;
    if (request->map) {
        job->map = request->map->map;
        job->only_check = request->http.method == METHOD_GET &&
                          etag_is_listed(request->http.headers.if_none_match, request->etag);
    }
    if (!request->route->read(request, job, &given))
        return false;
    if (job->only_check)
        request->http.status = MHD_HTTP_NOT_MODIFIED;
    else
        writer_finish(job->out);
    return true;
}

static void finish(exchange *http)
{
    api_request *request = request_of(http);
    if (request->may_wait)
        lookup_wait(request, reading_serve);
    else
        reply_outcome(&request->http);
}

void reading_serve(exchange *http)
{
    static const computation steps = {answer, reply_written, finish};
    computation_start(request_of(http), &steps);
}
