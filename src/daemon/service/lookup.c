/* Looks for a request's map among the files, and then in the store. */
#include "daemon/service/lookup.h"

#include "daemon/http/reply.h"
#include "daemon/service/access.h"
#include "daemon/service/store_call.h"

#include <inttypes.h>

/* Takes over `found`, which may be NULL. */
static bool use_file(api_request *request, map_version *found)
{
    if (!found)
        return live_unknown_map(request->http.error, request->map_name);
    if (found->version >= request->min_version) {
        request_set_map(request, found);
        return true;
    }
    request->may_wait = true;
    problem_set(request->http.error, PROBLEM_BEHIND, "min_version",
                "min_version: the map is at version %" PRId64 ", not yet %" PRId64 "; try again",
                found->version, request->min_version);
    map_version_release(found);
    return false;
}

bool lookup_file_map(api_request *request)
{
    return use_file(request, file_maps_find(request_service(request)->files, request->map_name));
}

bool lookup_map(api_request *request)
{
    live_store *store = request_service(request)->store;
    map_version *file = file_maps_find(request_service(request)->files, request->map_name);
    if (file || !store)
        return use_file(request, file);
    if (!live_check_fresh(store, request->http.error))
        return false;
    live_credentials credentials = access_credentials(request);
    map_version *found =
        live_find(store, request->map_name, &credentials, request->min_version, &request->may_wait);
    if (!found)
        return live_unknown_map(request->http.error, request->map_name);
    request_set_map(request, found);
    return true;
}

void lookup_wait(api_request *request, exchange_step *next)
{
    if (request->http.error->code == PROBLEM_UNKNOWN_MAP)
        store_call_start(
            request,
            &(live_request){.action = LIVE_READ, .credentials = access_credentials(request)}, next);
    else if (clock_now() - request->http.arrived < LIVE_VERSION_WAIT)
        exchange_sleep(&request->http, next);
    else
        reply_problem(&request->http);
}
