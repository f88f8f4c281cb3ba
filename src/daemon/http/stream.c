/*
 * Sends event streams without blocking, in chunks, as edge-triggered epoll reports room for them.
 */
#include "daemon/http/stream.h"

#include "base/number.h"
#include "daemon/http/failure.h"
#include "daemon/http/raw_reply.h"
#include "daemon/http/reply.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define TIMEOUT_WHILE_STOPPING (200 * MILLISECOND)

enum {
    KERNEL_BUFFER = 64 * 1024,
    CHUNK_SIZE = 8 * 1024,
    STREAMS_PER_TURN = 64
};

struct event_stream {
    loop *home;
    stream_source *source;
    int socket; /* negative until it is taken over */
    bool is_chunked, has_hung_up;
    writer unsent;
    nanoseconds last_sent;

    struct stream_queue *queue; /* quiet or blocked; NULL while there is no socket */
    TAILQ_ENTRY(event_stream) link, due_link;
    bool is_due;

    task wake_up;
    atomic_bool is_waking;
    bool is_closed; /* then the wake-up that is in the inbox frees it */
};

void streams_init(stream_set *all)
{
    *all = (stream_set){.epoll = epoll_create1(EPOLL_CLOEXEC)};
    TAILQ_INIT(&all->quiet);
    TAILQ_INIT(&all->blocked);
    TAILQ_INIT(&all->due);
}

static void make_due(event_stream *events)
{
    if (!events->is_due)
        TAILQ_INSERT_TAIL(&events->home->streams->due, events, due_link);
    events->is_due = true;
}

static void move_to(event_stream *events, struct stream_queue *queue, nanoseconds now)
{
    if (events->queue)
        TAILQ_REMOVE(events->queue, events, link);
    TAILQ_INSERT_TAIL(queue, events, link);
    events->queue = queue;
    events->last_sent = now;
}

static void on_wake_up(task *wake_up, workspace *space)
{
    (void)space;
    event_stream *events = CONTAINER_OF(wake_up, event_stream, wake_up);
    events->is_waking = false;
    if (events->is_closed)
        free(events);
    else if (events->queue == &events->home->streams->quiet)
        make_due(events);
}

void stream_wake(event_stream *events)
{
    if (!atomic_exchange(&events->is_waking, true))
        loop_post(events->home, &events->wake_up);
}

event_stream *stream_new(loop *home, stream_source *source)
{
    event_stream *events = malloc(sizeof *events);
    if (!events)
        return NULL;
    *events =
        (event_stream){.home = home, .source = source, .socket = -1, .wake_up.run = on_wake_up};
    home->server->streams++;
    return events;
}

void stream_free(event_stream *events)
{
    if (!events)
        return;
    http_server *server = events->home->server;
    if (events->is_due)
        TAILQ_REMOVE(&events->home->streams->due, events, due_link);
    if (events->queue) {
        TAILQ_REMOVE(events->queue, events, link);
        close(events->socket);
        server->connections--;
    }
    server->streams--;
    events->source->close(events->source);
    writer_free(&events->unsent);
    events->is_closed = true;
    if (!events->is_waking)
        free(events);
}

static bool write_head(event_stream *events, const exchange *request)
{
    char heartbeat[NUMBER_TEXT_MAX + 1];
    *put_real(heartbeat, clock_seconds(request->server->options->heartbeat)) = '\0';
    reply_head head = {.status = MHD_HTTP_OK};
    head_add(&head, "Content-Type", EVENT_STREAM_TYPE);
    head_add(&head, "Heartbeat", heartbeat);
    head_add(&head, "X-Accel-Buffering", "no");
    reply_add_common_headers(request, &head, 0);
    if (events->is_chunked)
        head_add(&head, "Transfer-Encoding", "chunked");
    raw_reply_write_head(&events->unsent, &head);
    return !events->unsent.failed;
}

void stream_start(exchange *request)
{
    event_stream *events = request->stream;
    events->is_chunked = strcmp(request->version, MHD_HTTP_VERSION_1_0) != 0;
    if (!write_head(events, request)) {
        client_drop(request->peer);
        return;
    }
    events->source->has_ended = exchange_is_head(request);
    reply_record(request, MHD_HTTP_OK, 0);
    /* libmicrohttpd then closes its descriptor, and in turbo mode does not shut the socket down. */
    request->peer->phase = CLIENT_DROPPED;
    request->peer->successor = events;
    request->stream = NULL;
}

/* Bounds what the kernel holds for a slow client, and how long it tries to reach a dead one. */
static void tune_socket(int socket, const http_options *options)
{
    unsigned timeout = (unsigned)(options->send_timeout / MILLISECOND);
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){KERNEL_BUFFER}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout, sizeof timeout);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void stream_take_over(event_stream *events, int socket)
{
    loop *home = events->home;
    events->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (events->socket < 0) {
        stream_free(events);
        return;
    }
    home->server->connections++;
    tune_socket(events->socket, home->server->options);
    struct epoll_event interest = {EPOLLOUT | EPOLLRDHUP | EPOLLET, {.ptr = events}};
    events->has_hung_up =
        epoll_ctl(home->streams->epoll, EPOLL_CTL_ADD, events->socket, &interest) != 0;
    move_to(events, &home->streams->quiet, home->last_turn);
    make_due(events);
}

void streams_poll(stream_set *all)
{
    struct epoll_event ready[STREAMS_PER_TURN];
    int count = epoll_wait(all->epoll, ready, STREAMS_PER_TURN, 0);
    for (int i = 0; i < count; i++) {
        event_stream *events = ready[i].data.ptr;
        events->has_hung_up |= (ready[i].events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0;
        make_due(events);
    }
}

/* False if the source has no more for now. */
static bool take_chunk(event_stream *events)
{
    char text[CHUNK_SIZE];
    size_t length = events->source->read(events->source, text, sizeof text);
    writer *out = &events->unsent;
    bool is_framed = events->is_chunked && length > 0;
    if (is_framed)
        write_format(out, "%zx\r\n", length);
    if (length > 0)
        write_bytes(out, text, length);
    if (is_framed)
        write_format(out, "\r\n");
    if (events->is_chunked && events->source->has_ended)
        write_format(out, "0\r\n\r\n");
    return length == sizeof text;
}

/* False if the connection is lost. */
static bool flush(event_stream *events, nanoseconds now)
{
    stream_set *all = events->home->streams;
    writer *out = &events->unsent;
    if (out->length == 0)
        return true;
    ssize_t sent = send(events->socket, out->data, out->length, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN)
        return false;
    if (sent > 0) {
        out->length -= (size_t)sent;
        memmove(out->data, out->data + sent, out->length);
    }
    if (sent > 0 || events->queue == &all->quiet)
        move_to(events, out->length > 0 ? &all->blocked : &all->quiet, now);
    return true;
}

static void send_some(event_stream *events, nanoseconds now)
{
    const stream_source *source = events->source;
    bool may_have_more = true;
    if (!source->has_ended && events->unsent.length < CHUNK_SIZE)
        may_have_more = take_chunk(events);
    bool is_connected = !events->unsent.failed && flush(events, now) && !events->has_hung_up;
    if (is_connected && events->unsent.length > 0)
        return;
    writer_free(&events->unsent);
    if (!is_connected || source->has_ended)
        stream_free(events);
    else if (may_have_more)
        make_due(events);
}

void streams_send(stream_set *all, nanoseconds now)
{
    for (int i = 0; i < STREAMS_PER_TURN && !TAILQ_EMPTY(&all->due); i++) {
        event_stream *events = TAILQ_FIRST(&all->due);
        TAILQ_REMOVE(&all->due, events, due_link);
        events->is_due = false;
        send_some(events, now);
    }
}

static void drop_slow(loop *home, nanoseconds now)
{
    http_server *server = home->server;
    nanoseconds timeout = server->options->send_timeout;
    if (is_under_pressure(server) && timeout > TIMEOUT_UNDER_PRESSURE)
        timeout = TIMEOUT_UNDER_PRESSURE;
    if (server->stopping)
        timeout = TIMEOUT_WHILE_STOPPING;
    for (event_stream *slow = TAILQ_FIRST(&home->streams->blocked), *next;
         slow && now - slow->last_sent > timeout; slow = next) {
        next = TAILQ_NEXT(slow, link);
        server->slow_clients++;
        /* Closing then frees at once what the kernel holds for it. */
        setsockopt(slow->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
        stream_free(slow);
    }
}

void streams_sweep(loop *home, nanoseconds now)
{
    drop_slow(home, now);
    uint64_t generation = home->server->handler->stream_generation(home->server);
    bool concerns_all = generation != home->streams->generation || home->server->stopping;
    home->streams->generation = generation;
    for (event_stream *each = TAILQ_FIRST(&home->streams->quiet); each;
         each = TAILQ_NEXT(each, link)) {
        bool needs_heartbeat = now - each->last_sent >= home->server->options->heartbeat;
        if (!needs_heartbeat && !concerns_all)
            break;
        each->source->needs_heartbeat |= needs_heartbeat;
        make_due(each);
    }
}
