/* Reads where a client wants its events to start, and attaches its feed to the map. */
#include "daemon/routes/live/events.h"

#include "daemon/http/reply.h"
#include "daemon/routes/live/feed.h"
#include "daemon/service/access.h"
#include "daemon/service/lookup.h"
#include "daemon/service/parameters.h"
#include "daemon/service/store_call.h"

#include <stdlib.h>

/* What stands between the quotes of an ETag, weak or not; else the text itself. */
static text_span unquote(const char *text)
{
    const char *tag = starts_with(text, "W/") ? text + strlen("W/") : text;
    size_t length = strlen(tag);
    if (length >= 2 && tag[0] == '"' && strchr(tag + 1, '"') == &tag[length - 1])
        return (text_span){tag + 1, length - 2};
    return (text_span){text, strlen(text)};
}

/* An ETag that this daemon cannot have made is no error. The stream then starts with a reset. */
static bool read_position(const char *name, const char *text, feed_start *start, problem *error)
{
    const size_t most_digits = 18;
    text_span id = unquote(text);
    size_t digits = strspn(id.start, "0123456789");
    bool has_number = digits > 0 && digits <= most_digits;
    bool is_long = has_number && id.start[digits] == '-';
    bool is_bare = has_number && id.start == text && digits == id.length;
    if (!is_long && !is_bare && id.start == text)
        return problem_set(error, PROBLEM_BAD_VALUE, name,
                           "%s: expected a reply's ETag with its quotes, an event's id or a "
                           "version, not \"%.40s\"",
                           name, text);
    live_listener *place = &start->listener;
    *place = (live_listener){.has_version = true, .version = LIVE_NO_VERSION};
    if (is_long || is_bare)
        place->version = strtoll(id.start, NULL, 10);
    place->has_tag = !is_bare;
    if (place->has_tag && !etag_parse(id.start, id.length, &place->tag))
        place->version = LIVE_NO_VERSION;
    start->has_long_ids |= !is_bare;
    return true;
}

static bool has_last_event_id(const api_request *request)
{
    return request->http.headers.last_event_id && request->http.headers.last_event_id[0];
}

static bool read_start(api_request *request, const parameters *given, feed_start *start)
{
    problem *error = request->http.error;
    for (size_t i = 0; i < given->count; i++) {
        const text_parameter *each = &given->texts[i];
        if (strcmp(each->name, "since") != 0)
            return problem_set(error, PROBLEM_UNKNOWN_PARAMETER, each->name,
                               "%.100s: unknown parameter; events take since, min_version and key",
                               each->name);
        if (i > 0)
            return problem_set(error, PROBLEM_BAD_VALUE, "since",
                               "since: given twice; it takes one value");
        if (!read_position("since", each->value, start, error))
            return false;
    }
    return !has_last_event_id(request) ||
           read_position("Last-Event-ID", request->http.headers.last_event_id, start, error);
}

/* Listeners stay for as long as they like, so they must leave room for requests. */
static bool has_room(api_request *request)
{
    const service *shared = request_service(request);
    return shared->http.streams < shared->http.max_connections - shared->http.max_connections / 4 ||
           problem_set(request->http.error, PROBLEM_OVERLOADED, NULL,
                       "listeners hold three quarters of the connections; try again, or raise the "
                       "setting max-connections");
}

static bool prepare(api_request *request)
{
    arena *memory = &request->http.peer->home->space.memory;
    parameters given;
    feed_start start = {0};
    arena_enter(memory);
    bool ok = parameters_read(request, memory, &given) && read_start(request, &given, &start);
    arena_leave(memory);
    return ok && has_room(request) &&
           (feed_new(request, &start) || problem_out_of_memory(request->http.error));
}

/* A file's versions start again with each run, so a bare id may be that of other content. */
static void start_on_file(api_request *request)
{
    live_listener *place = feed_listener(request->feed);
    if (has_last_event_id(request) && !place->has_tag)
        place->version = LIVE_NO_VERSION;
    feed_serve(&request->http);
}

static void attach(exchange *http)
{
    api_request *request = request_of(http);
    request->may_wait = false;
    if (lookup_file_map(request)) {
        start_on_file(request);
    } else if (request->may_wait) {
        lookup_wait(request, attach);
    } else if (request_service(request)->store) {
        live_request asked = {.action = LIVE_LISTEN,
                              .credentials = access_credentials(request),
                              .listener = feed_listener(request->feed)};
        store_call_start(request, &asked, feed_serve);
    } else {
        reply_problem(&request->http);
    }
}

void events_serve(exchange *http)
{
    api_request *request = request_of(http);
    if (prepare(request))
        attach(http);
    else
        reply_problem(&request->http);
}
