#include "daemon/live/stream.h"

#include "daemon/loop.h"
#include "daemon/reply.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>

#define PROBE_PERIOD SECOND
#define STOPPING_PATIENCE (200 * MILLISECOND)

enum {
    KERNEL_BUFFER = 64 * 1024,
    BLOCK_SIZE = 4096
};

struct stream {
    exchange *request; /* NULL once that has ended, if the mail is still on its way */
    loop *home;
    live_listener listener;
    task mail;
    atomic_bool is_mailed;
    bool is_open, is_suspended, is_file, needs_heartbeat;

    /* What is being sent: the heading, then any patch and the blank line after it. */
    char heading[128];
    patch *change;
    size_t sent;
};

static void resume(stream *events)
{
    if (events->is_suspended)
        MHD_resume_connection(events->request->peer->connection);
    events->is_suspended = false;
}

static void read_mail(task *mail, workspace *space)
{
    (void)space;
    stream *events = CONTAINER_OF(mail, stream, mail);
    events->is_mailed = false;
    if (events->request)
        resume(events);
    else
        free(events);
}

static void wake(live_listener *listener)
{
    stream *events = CONTAINER_OF(listener, stream, listener);
    if (!atomic_exchange(&events->is_mailed, true))
        loop_post(events->home, &events->mail);
}

stream *stream_new(exchange *request, int64_t since)
{
    stream *events = malloc(sizeof *events);
    if (!events)
        return NULL;
    *events = (stream){.request = request,
                       .home = request->peer->home,
                       .listener = {.wake = wake, .has_version = since >= 0, .version = since},
                       .mail.run = read_mail};
    request->shared->streams++;
    return events;
}

live_listener *stream_listener(stream *events)
{
    return &events->listener;
}

void stream_free(stream *events)
{
    if (!events)
        return;
    server *shared = events->request->shared;
    shared->streams--;
    if (events->listener.map)
        live_leave(shared->store, &events->listener);
    patch_release(events->change);
    events->request = NULL;
    if (!events->is_mailed)
        free(events);
}

/* 0 if it is no longer served. */
static int64_t file_version(const exchange *request)
{
    edition *file = file_maps_find(request->shared->files, request->map_name);
    int64_t version = file ? file->version : 0;
    edition_release(file);
    return version;
}

/* A file's map changes only as a whole, on a reload. */
static live_event next_file_event(stream *events)
{
    live_listener *place = &events->listener;
    int64_t version = file_version(events->request);
    if (place->has_ended || version == place->version)
        return (live_event){.kind = place->has_ended ? LIVE_EVENTS_END : LIVE_NO_EVENT};
    place->has_ended = version == 0;
    place->version = place->has_ended ? place->version + 1 : version;
    return (live_event){place->has_ended ? LIVE_EVENT_DELETED : LIVE_EVENT_RESET, place->version,
                        NULL};
}

/* Leaves the heading empty if there is nothing to send. False at the end of the stream. */
static bool fetch(stream *events)
{
    server *shared = events->request->shared;
    patch_release(events->change);
    events->change = NULL;
    events->sent = 0;
    events->heading[0] = '\0';
    if (shared->stopping)
        return false;
    live_event next = events->is_file ? next_file_event(events)
                                      : live_next_event(shared->store, &events->listener);
    events->change = next.change;
    if (next.kind == LIVE_EVENT_PATCH)
        snprintf(events->heading, sizeof events->heading,
                 "id: %" PRId64 "\nevent: patch\ndata: ", next.version);
    else if (next.kind == LIVE_EVENT_RESET || next.kind == LIVE_EVENT_DELETED)
        snprintf(events->heading, sizeof events->heading,
                 "id: %" PRId64 "\nevent: %s\ndata: {\"version\":%" PRId64 "}\n\n", next.version,
                 next.kind == LIVE_EVENT_RESET ? "reset" : "deleted", next.version);
    else if (events->needs_heartbeat)
        snprintf(events->heading, sizeof events->heading, ":\n\n");
    events->needs_heartbeat = false;
    return next.kind != LIVE_EVENTS_END;
}

/* Copies as much of the present event as fits, and gives the length. */
static size_t copy_event(stream *events, char *buffer, size_t room)
{
    const patch *change = events->change;
    const struct {
        const char *bytes;
        size_t length;
    } parts[] = {{events->heading, strlen(events->heading)},
                 {change ? change->text : "", change ? change->length : 0},
                 {"\n\n", change ? 2 : 0}};
    size_t skip = events->sent;
    size_t copied = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t start = skip < parts[i].length ? skip : parts[i].length;
        size_t left = parts[i].length - start;
        size_t length = left < room - copied ? left : room - copied;
        memcpy(buffer + copied, parts[i].bytes + start, length);
        copied += length;
        skip -= start;
    }
    events->sent += copied;
    return copied;
}

static ssize_t fill(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    stream *events = context;
    client *peer = events->request->peer;
    if (peer->phase == CLIENT_DROPPED)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t filled = copy_event(events, buffer, room);
    bool goes_on = true;
    while (filled < room && (goes_on = fetch(events)) && events->heading[0])
        filled += copy_event(events, buffer + filled, room - filled);
    if (filled > 0 || !goes_on) {
        client_enter(peer, CLIENT_SENDING, events->home->last_turn);
        return filled > 0 ? (ssize_t)filled : MHD_CONTENT_READER_END_OF_STREAM;
    }
    peer->phase = CLIENT_WORKING;
    events->is_suspended = true;
    MHD_suspend_connection(peer->connection);
    return 0;
}

/* Bounds what the kernel holds for a slow client, and how long it tries to reach a dead one. */
static void limit_socket(const exchange *request)
{
    int socket = request->peer->socket;
    unsigned patience = (unsigned)(request->shared->config->send_timeout / MILLISECOND);
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){KERNEL_BUFFER}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &patience, sizeof patience);
}

void stream_start(exchange *request)
{
    stream *events = request->events;
    live_listener *place = &events->listener;
    events->is_open = true;
    events->is_file = !request->map->is_stored;
    /* A browser then reconnects from here, even if it has had no event. */
    if (!place->has_version) {
        place->version = request->map->version;
        snprintf(events->heading, sizeof events->heading, "id: %" PRId64 "\n\n", place->version);
    }
    /* Some proxies hold back the headers until the body starts. */
    events->needs_heartbeat = place->has_version;
    limit_socket(request);

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, fill, events, NULL);
    response = with_header(response, "Content-Type", "text/event-stream");
    response = with_header(response, "X-Accel-Buffering", "no");
    response = with_header(response, "Connection", "close");
    if (!request->map->is_private)
        response = with_header(response, "Cache-Control", "no-cache");
    reply_send(request, MHD_HTTP_OK, response, 0);
    edition_release(request->map);
    request->map = NULL;
}

/* libmicrohttpd does not watch a suspended connection. */
static bool has_hung_up(client *peer, nanoseconds now)
{
    if (now - peer->probed < PROBE_PERIOD)
        return false;
    peer->probed = now;
    return poll(&(struct pollfd){peer->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

void stream_tend(stream *events, nanoseconds now)
{
    const server *shared = events->request->shared;
    client *peer = events->request->peer;
    if (!events->is_suspended) {
        if (events->is_open && shared->stopping && now - peer->since > STOPPING_PATIENCE)
            client_drop(peer);
        return;
    }
    if (has_hung_up(peer, now))
        client_drop(peer);
    events->needs_heartbeat = now - peer->since >= shared->config->heartbeat;
    if (events->needs_heartbeat || shared->stopping || peer->phase == CLIENT_DROPPED ||
        (events->is_file && file_version(events->request) != events->listener.version))
        resume(events);
}
