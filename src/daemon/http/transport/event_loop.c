/*
 * Each turn of a loop polls, runs its inbox, gives libmicrohttpd a turn, and sends event streams.
 */
#include "daemon/http/transport/event_loop.h"

#include "daemon/http/stream.h"
#include "daemon/http/transport/deadline.h"
#include "daemon/http/transport/linger.h"
#include "daemon/http/transport/receive.h"

#include <limits.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define SWEEP_PERIOD (250 * MILLISECOND)
#define STOPPING_SWEEP_PERIOD (20 * MILLISECOND)

typedef struct event_loop {
    loop common;
    pthread_t thread;
    struct MHD_Daemon *http;
    client_list clients;
    int unstarted; /* connections given to libmicrohttpd, which it has not started */
    lingering refused;
    stream_set streams;
} event_loop;

static event_loop *event_loop_of(loop *common)
{
    return CONTAINER_OF(common, event_loop, common);
}

/* NULL when out of memory. */
static client *client_new(event_loop *self, struct MHD_Connection *connection)
{
    client *added =
        calloc(1, offsetof(client, current) + self->common.server->handler->request_size);
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (!added) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    const struct sockaddr *from =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    added->is_on_loopback = ((const struct sockaddr_in *)from)->sin_addr.s_addr != INADDR_ANY;
    added->socket = socket;
    added->home = &self->common;
    added->connection = connection;
    client_enter(added, CLIENT_IDLE, clock_now());
    LIST_INSERT_HEAD(&self->clients, added, link);
    return added;
}

static void client_free(event_loop *self, client *closed)
{
    LIST_REMOVE(closed, link);
    if (closed->successor)
        stream_take_over(closed->successor, closed->socket);
    int kept = closed->lingers ? dup(closed->socket) : -1;
    if (kept >= 0)
        linger_on(&self->refused, kept);
    free(closed);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **attached,
                          enum MHD_ConnectionNotificationCode code)
{
    event_loop *self = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        self->unstarted--;
        *attached = client_new(self, connection);
        return;
    }
    if (*attached)
        client_free(self, *attached);
    self->common.server->connections--;
}

typedef struct arrival {
    task work;
    event_loop *home;
    int socket;
    bool is_on_loopback;
} arrival;

/*
 * libmicrohttpd starts the connection now or, from 1.0, in its next turn; on failure it closes the
 * socket. It passes only an address on to on_connection, so a made-up one carries is_on_loopback.
 */
static void add_connection(task *work, workspace *space)
{
    (void)space;
    arrival *added = CONTAINER_OF(work, arrival, work);
    struct sockaddr_in from = {
        .sin_family = AF_INET,
        .sin_addr.s_addr = htonl(added->is_on_loopback ? INADDR_LOOPBACK : INADDR_ANY),
    };
    added->home->unstarted++;
    MHD_add_connection(added->home->http, added->socket, (struct sockaddr *)&from, sizeof from);
    free(added);
}

void loop_adopt(loop *target, int socket, bool is_on_loopback)
{
    arrival *added = malloc(sizeof *added);
    if (!added) {
        close(socket);
        return;
    }
    target->server->connections++;
    *added = (arrival){{.run = add_connection}, event_loop_of(target), socket, is_on_loopback};
    loop_post(target, &added->work);
}

static void take_turn(event_loop *self)
{
    MHD_run(self->http);
    /* libmicrohttpd has by now started each new connection, or closed it without a word. */
    if (self->unstarted > 0)
        self->common.server->connections -= self->unstarted;
    self->unstarted = 0;
}

static void wake_sleepers(event_loop *self, nanoseconds now)
{
    for (client *first;
         (first = TAILQ_FIRST(&self->common.sleeping)) && now - first->since >= EXCHANGE_SLEEP;) {
        TAILQ_REMOVE(&self->common.sleeping, first, sleep_link);
        MHD_resume_connection(first->connection);
    }
}

static int wait_milliseconds(event_loop *self, nanoseconds until_sweep)
{
    MHD_UNSIGNED_LONG_LONG asked;
    if (!TAILQ_EMPTY(&self->streams.due) ||
        (MHD_get_timeout(self->http, &asked) == MHD_YES && asked == 0))
        return 0;
    nanoseconds wait = TAILQ_EMPTY(&self->common.sleeping) || until_sweep < EXCHANGE_SLEEP
                           ? until_sweep
                           : EXCHANGE_SLEEP;
    return (int)(wait / MILLISECOND) + 1;
}

/* The inbox may hold connections that were accepted before the stop. */
static bool has_finished(event_loop *self)
{
    if (!self->common.server->stopping)
        return false;
    loop_run_inbox(&self->common);
    return LIST_EMPTY(&self->clients) && self->unstarted == 0 &&
           TAILQ_EMPTY(&self->streams.quiet) && TAILQ_EMPTY(&self->streams.blocked);
}

static void *run(void *context)
{
    enum {
        HTTP,
        WAKE,
        STREAMS,
        LINGERING
    };
    event_loop *self = context;
    struct pollfd watched[LINGERING + LINGERING_MAX] = {
        [HTTP] = {MHD_get_daemon_info(self->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        [WAKE] = {self->common.wake_event, POLLIN, 0},
        [STREAMS] = {self->streams.epoll, POLLIN, 0},
    };
    nanoseconds swept = clock_now();
    while (!has_finished(self)) {
        nanoseconds period = self->common.server->stopping ? STOPPING_SWEEP_PERIOD : SWEEP_PERIOD;
        size_t count = LINGERING + linger_watch(&self->refused, &watched[LINGERING]);
        nanoseconds until_sweep = swept + period - self->common.last_turn;
        poll(watched, count, wait_milliseconds(self, until_sweep > 0 ? until_sweep : 0));

        nanoseconds now = clock_now();
        atomic_store_explicit(&self->common.last_turn, now, memory_order_relaxed);
        if (watched[WAKE].revents)
            loop_run_inbox(&self->common);
        wake_sleepers(self, now);
        linger_drain(&self->refused, now);
        take_turn(self);
        if (watched[STREAMS].revents)
            streams_poll(&self->streams);
        streams_send(&self->streams, now);
        /* After the turn, so that no client is blamed for bytes that were waiting to be read. */
        if (now - swept >= period) {
            swept = now;
            deadlines_enforce(self->common.server, &self->clients, now);
            streams_sweep(&self->common, now);
        }
    }
    return NULL;
}

static struct MHD_Daemon *start_http(event_loop *self)
{
    unsigned flags =
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME;
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, receive_request, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)self->common.server->options->max_header,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, self,
        MHD_OPTION_URI_LOG_CALLBACK, receive_first_line, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, receive_escaped, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, receive_end, NULL,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    /* clang-format on */
}

static void loop_free(event_loop *stopped)
{
    if (stopped->http)
        MHD_stop_daemon(stopped->http);
    linger_close(&stopped->refused);
    if (stopped->common.wake_event >= 0)
        close(stopped->common.wake_event);
    if (stopped->streams.epoll >= 0)
        close(stopped->streams.epoll);
    workspace_free(&stopped->common.space);
    writer_free(&stopped->common.out);
    response_cache_free(&stopped->common.responses);
    free(stopped);
}

static bool add_loop(http_server *server)
{
    event_loop *self = calloc(1, sizeof *self);
    if (!self)
        return false;
    loop *common = &self->common;
    *common = (loop){.server = server,
                     .index = server->loop_count,
                     .streams = &self->streams,
                     .wake_event = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
                     .last_turn = clock_now()};
    pthread_mutex_init(&common->inbox_lock, NULL);
    STAILQ_INIT(&common->inbox);
    TAILQ_INIT(&common->sleeping);
    streams_init(&self->streams);
    self->http = start_http(self);
    if (common->wake_event < 0 || self->streams.epoll < 0 || !self->http ||
        pthread_create(&self->thread, NULL, run, self) != 0) {
        loop_free(self);
        return false;
    }
    pthread_setname_np(self->thread, "loop");
    server->loops[server->loop_count++] = common;
    return true;
}

bool loops_start(http_server *server)
{
    size_t count = (size_t)server->options->threads;
    server->loops = calloc(count, sizeof(loop *));
    while (server->loop_count < count)
        if (!server->loops || !add_loop(server))
            return false;
    return true;
}

void loops_stop(http_server *server)
{
    server->stopping = true;
    for (size_t i = 0; i < server->loop_count; i++)
        loop_wake(server->loops[i]);
    for (size_t i = 0; i < server->loop_count; i++)
        pthread_join(event_loop_of(server->loops[i])->thread, NULL);
}

void loops_free(http_server *server)
{
    for (size_t i = 0; i < server->loop_count; i++)
        loop_free(event_loop_of(server->loops[i]));
    free(server->loops);
}
