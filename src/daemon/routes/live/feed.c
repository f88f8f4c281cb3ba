#include "daemon/routes/live/feed.h"
#include "daemon/service/etag.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

bool feed_open(feed *events, server *shared, const map_version *map)
{
    live_listener *place = &events->listener;
    events->shared = shared;
    if (!map->is_stored) {
        events->file_name = strdup(map->name);
        listener_settle(place, map->version, map->stamp);
    }
    /* A browser then reconnects from here, even if it has had no event. */
    if (!place->has_version)
        set_heading(events, "\n");
    /* Some proxies hold back the headers until the body starts. */
    events->needs_heartbeat = place->has_version;
    return map->is_stored || events->file_name;
}

void feed_close(feed *events, server *shared)
{
    if (events->listener.map)
        live_leave(shared->store, &events->listener);
    patch_release(events->change);
    free(events->file_name);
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

static live_event next_event(feed *events)
{
    server *shared = events->shared;
    problem stale;
    if (shared->stopping || (!events->file_name && !live_check_fresh(shared->store, &stale)))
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
        events->has_ended = true;
    else if (next.kind == LIVE_EVENT_PATCH)
        set_heading(events, "event: patch\ndata: ");
    else if (next.kind != LIVE_NO_EVENT)
        set_notice(events, next.kind == LIVE_EVENT_RESET ? "reset" : "deleted");
    else if (events->needs_heartbeat)
        snprintf(events->heading, sizeof events->heading, ":\n\n");
    events->needs_heartbeat = false;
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

size_t feed_read(feed *events, char *buffer, size_t room)
{
    size_t filled = copy_event(events, buffer, room);
    while (filled < room && fetch(events))
        filled += copy_event(events, buffer + filled, room - filled);
    return filled;
}
