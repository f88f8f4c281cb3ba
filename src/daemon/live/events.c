#include "daemon/live/events.h"

#include "daemon/live/access.h"
#include "daemon/live/stored.h"
#include "daemon/live/stream.h"
#include "daemon/loop.h"
#include "daemon/maps.h"
#include "daemon/parameters.h"
#include "daemon/reply.h"

#include <stdlib.h>

static bool read_version(const char *name, const char *text, int64_t *version, problem *error)
{
    const size_t most_digits = 18;
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > most_digits || text[digits] != '\0')
        return problem_set(error, PROBLEM_BAD_VALUE, name,
                           "%s: expected a version, such as a reply's Map-Version, not \"%.40s\"",
                           name, text);
    *version = strtoll(text, NULL, 10);
    return true;
}

static bool read_position(exchange *request, const parameters *given, int64_t *since)
{
    problem *error = request->error;
    for (size_t i = 0; i < given->count; i++) {
        const text_parameter *each = &given->texts[i];
        if (strcmp(each->name, "since") != 0)
            return problem_set(error, PROBLEM_UNKNOWN_PARAMETER, each->name,
                               "%.100s: unknown parameter; events take since, min_version and key",
                               each->name);
        if (i > 0)
            return problem_set(error, PROBLEM_BAD_VALUE, "since",
                               "since: given twice; it takes one value");
        if (!read_version("since", each->value, since, error))
            return false;
    }
    const char *last = request->headers.last_event_id;
    return !last || !last[0] || read_version("Last-Event-ID", last, since, error);
}

/* Listeners stay for as long as they like, so they must leave room for requests. */
static bool has_room(exchange *request)
{
    const server *shared = request->shared;
    return shared->streams < shared->max_connections - shared->max_connections / 4 ||
           problem_set(request->error, PROBLEM_OVERLOADED, NULL,
                       "listeners hold three quarters of the connections; try again, or raise the "
                       "setting max-connections");
}

static bool prepare(exchange *request)
{
    arena *pool = &request->peer->home->space.pool;
    parameters given;
    int64_t since = -1;
    arena_enter(pool);
    bool ok = parameters_read(request, pool, &given) && read_position(request, &given, &since);
    arena_leave(pool);
    return ok && has_room(request) &&
           ((request->events = stream_new(request, since)) ||
            problem_out_of_memory(request->error));
}

static void attach(exchange *request)
{
    request->wants_other_map = false;
    if (maps_find_file(request)) {
        stream_start(request);
    } else if (request->wants_other_map) {
        maps_await(request, attach);
    } else if (request->shared->store) {
        live_request asked = {.action = LIVE_LISTEN,
                              .pass = access_pass(request),
                              .listener = stream_listener(request->events)};
        stored_ask(request, &asked, stream_start);
    } else {
        reply_problem(request);
    }
}

void events_serve(exchange *request)
{
    if (prepare(request))
        attach(request);
    else
        reply_problem(request);
}
