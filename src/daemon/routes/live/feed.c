/* Fetches a map's events from the store or from its file, and words them for the client. */
#include "daemon/routes/live/feed.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct feed {
    stream_source source;
    event_stream *stream;
    service *shared;
    live_listener listener;
    bool has_long_ids;
    char *file_name; /* NULL for a stored map */

    /* The present event: the heading, then any patch and the blank line after it. */
    char heading[160];
    patch *change;
    size_t taken;
} feed;

/* Starts the heading with the id of the listener's place. */
static void set_heading(feed *events, const char *rest)
{
    const live_listener *place = &events->listener;
    if (!events->has_long_ids) {
        snprintf(events->heading, sizeof events->heading, "id: %" PRId64 "\n%s", place->version,
                 rest);
        return;
    }
    char etag[ETAG_SIZE];
    version_tag tag = version_tag_of(place->version, place->stamp);
    etag_write(etag, &tag);
    snprintf(events->heading, sizeof events->heading, "id: %.*s\n%s", (int)strlen(etag) - 2,
             etag + 1, rest);
}

static void set_notice(feed *events, const char *kind)
{
    char rest[80];
    snprintf(rest, sizeof rest, "event: %s\ndata: {\"version\":%" PRId64 "}\n\n", kind,
             events->listener.version);
    set_heading(events, rest);
}

/* A file's map changes only as a whole, on a reload. */
static live_event next_file_event(feed *events)
{
    live_listener *place = &events->listener;
    if (place->has_ended)
        return (live_event){.kind = LIVE_EVENTS_END};
    map_version *file = file_maps_find(events->shared->files, events->file_name);
    if (!file) {
        place->has_ended = true;
        return (live_event){.kind = LIVE_EVENT_DELETED, .version = ++place->version};
    }
    bool is_same = file->version == place->version && same_digest(file->stamp, place->stamp);
    place->version = file->version;
    place->stamp = file->stamp;
    map_version_release(file);
    return (live_event){is_same ? LIVE_NO_EVENT : LIVE_EVENT_RESET, place->version, NULL};
}

static bool has_lost_its_token(feed *events)
{
    const live_credentials *credentials = &events->listener.credentials;
    return credentials->has_token &&
           !tokens_include(&events->shared->tokens, credentials->key_digest);
}

static live_event next_event(feed *events)
{
    service *shared = events->shared;
    problem stale;
    if (shared->http.stopping || has_lost_its_token(events) ||
        (!events->file_name && !live_check_fresh(shared->store, &stale)))
        return (live_event){.kind = LIVE_EVENTS_END};
    return events->file_name ? next_file_event(events)
                             : live_next_event(shared->store, &events->listener);
}

/* False if there is nothing to say. */
static bool fetch(feed *events)
{
    patch_release(events->change);
    live_event next = next_event(events);
    events->change = next.change;
    events->taken = 0;
    events->heading[0] = '\0';
    if (next.kind == LIVE_EVENTS_END)
        events->source.has_ended = true;
    else if (next.kind == LIVE_EVENT_PATCH)
        set_heading(events, "event: patch\ndata: ");
    else if (next.kind != LIVE_NO_EVENT)
        set_notice(events, next.kind == LIVE_EVENT_RESET ? "reset" : "deleted");
    else if (events->source.needs_heartbeat)
        snprintf(events->heading, sizeof events->heading, ":\n\n");
    events->source.needs_heartbeat = false;
    return events->heading[0] != '\0';
}

/* Copies as much of the present event as fits, and gives the length. */
static size_t copy_event(feed *events, char *buffer, size_t room)
{
    const patch *change = events->change;
    const struct {
        const char *bytes;
        size_t length;
    } parts[] = {{events->heading, strlen(events->heading)},
                 {change ? change->text : "", change ? change->length : 0},
                 {"\n\n", change ? 2 : 0}};
    size_t skip = events->taken;
    size_t copied = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t start = skip < parts[i].length ? skip : parts[i].length;
        size_t left = parts[i].length - start;
        size_t length = left < room - copied ? left : room - copied;
        memcpy(buffer + copied, parts[i].bytes + start, length);
        copied += length;
        skip -= start;
    }
    events->taken += copied;
    return copied;
}

static size_t read_feed(stream_source *source, char *buffer, size_t room)
{
    feed *events = CONTAINER_OF(source, feed, source);
    size_t filled = copy_event(events, buffer, room);
    while (filled < room && fetch(events))
        filled += copy_event(events, buffer + filled, room - filled);
    return filled;
}

static void close_feed(stream_source *source)
{
    feed *events = CONTAINER_OF(source, feed, source);
    if (events->listener.map)
        live_leave(events->shared->store, &events->listener);
    patch_release(events->change);
    free(events->file_name);
    free(events);
}

static void wake(live_listener *listener)
{
    stream_wake(CONTAINER_OF(listener, feed, listener)->stream);
}

bool feed_new(api_request *request, const feed_start *start)
{
    feed *events = malloc(sizeof *events);
    if (!events)
        return false;
    *events = (feed){.source = {.read = read_feed, .close = close_feed},
                     .shared = request_service(request),
                     .listener = start->listener,
                     .has_long_ids = start->has_long_ids};
    events->listener.wake = wake;
    events->stream = stream_new(request->http.peer->home, &events->source);
    if (!events->stream) {
        free(events);
        return false;
    }
    request->feed = events;
    request->http.stream = events->stream;
    return true;
}

live_listener *feed_listener(feed *events)
{
    return &events->listener;
}

void feed_serve(exchange *http)
{
    feed *events = request_of(http)->feed;
    const map_version *map = request_of(http)->map;
    live_listener *place = &events->listener;
    if (!map->is_stored) {
        events->file_name = strdup(map->name);
        if (!events->file_name) {
            client_drop(http->peer);
            return;
        }
        listener_settle(place, map->version, map->stamp);
    }
    /* A first id lets a browser reconnect from here, even if it has had no event. */
    if (!place->has_version)
        set_heading(events, "\n");
    /* Some proxies hold back the headers until the body starts. */
    events->source.needs_heartbeat = place->has_version;
    stream_start(http);
}

uint64_t feeds_generation(http_server *http)
{
    service *shared = service_of(http);
    problem stale;
    bool is_stale = shared->store && !live_check_fresh(shared->store, &stale);
    return 2 * (shared->reloads + shared->tokens.readings) + is_stale;
}
