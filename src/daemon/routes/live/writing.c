/* Checks that a write is allowed, hands it to the store, and replies with the new version. */
#include "daemon/routes/live/writing.h"

#include "daemon/http/reply.h"
#include "daemon/routes/live/conditions.h"
#include "daemon/routes/live/revealing.h"
#include "daemon/service/access.h"
#include "daemon/service/parameters.h"
#include "daemon/service/store_call.h"
#include "json/write.h"

/* Ignoring a parameter such as `coords` could put a patch on the wrong hexes. */
static bool has_no_parameters(api_request *request)
{
    arena *memory = &request->http.peer->home->space.memory;
    parameters given;
    arena_enter(memory);
    bool ok = parameters_read_query(request, memory, &given) &&
              (given.count == 0 ||
               problem_set(request->http.error, PROBLEM_UNKNOWN_PARAMETER, given.texts[0].name,
                           "%.100s: a write takes no parameters; put everything in its body",
                           given.texts[0].name));
    arena_leave(memory);
    return ok;
}

bool writing_admit(api_request *request)
{
    service *shared = request_service(request);
    if (!shared->store || !shared->config->token_file)
        return problem_set(request->http.error, PROBLEM_READ_ONLY, NULL,
                           "this daemon takes no writes; start it with --state and --token-file");
    if (!access_credentials(request).has_token)
        return problem_set(request->http.error, PROBLEM_UNAUTHORIZED, NULL,
                           "writing needs the header \"Authorization: Bearer TOKEN\", with the "
                           "token in the daemon's --token-file; a map's key only reads");
    map_version *file = file_maps_find(shared->files, request->map_name);
    map_version_release(file);
    if (file)
        return problem_set(request->http.error, PROBLEM_READ_ONLY, NULL,
                           "\"%s\" comes from a file, so it cannot be changed; PUT another name "
                           "with {\"fork\": \"%s\"}, and change that",
                           request->map_name, request->map_name);
    if (request->http.method == METHOD_PUT)
        request->http.body_limit = (size_t)shared->config->max_upload;
    return has_no_parameters(request) && conditions_check_headers(&request->http);
}

static void reply_version(exchange *http)
{
    api_request *request = request_of(http);
    writer *out = http->reply.capacity > 0 ? &http->reply : &http->peer->home->out;
    write_open(out, '{');
    write_key(out, "version");
    write_integer(out, request->map->version);
    if (request->key[0]) {
        write_key(out, "key");
        write_string(out, request->key);
    }
    revealing_write_hexes(request, out);
    write_close(out, '}');
    writer_finish(out);
    reply_written(&request->http);
}

static void reply_deleted(exchange *http)
{
    reply_empty(http, MHD_HTTP_NO_CONTENT);
}

static void submit(exchange *http)
{
    api_request *request = request_of(http);
    live_request asked = {.action = request->http.method == METHOD_PUT ? LIVE_PUT : LIVE_PATCH,
                          .body = request->http.body.data,
                          .body_length = request->http.body.length};
    if (request->http.method == METHOD_DELETE)
        asked.action = LIVE_DELETE;
    revealing_fill_request(request, &asked);
    store_call_start(request, &asked, asked.action == LIVE_DELETE ? reply_deleted : reply_version);
}

void writing_serve(exchange *http)
{
    if (!conditions_check_trailers(http))
        reply_problem(http);
    else if (http->method == METHOD_PATCH && revealing_is_possible(&http->body))
        revealing_serve(request_of(http), submit);
    else
        submit(http);
}
