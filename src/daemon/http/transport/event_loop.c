#include "daemon/http/transport/event_loop.h"

#include "daemon/http/transport/deadline.h"
#include "daemon/http/transport/receive.h"

#include <limits.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define SWEEP_PERIOD (250 * MILLISECOND)
#define HURRIED_SWEEP_PERIOD (20 * MILLISECOND)
#define NAP (10 * MILLISECOND)

void loop_wake(loop *target)
{
    eventfd_write(target->wake_event, 1);
}

void loop_post(loop *target, task *work)
{
    pthread_mutex_lock(&target->mail_lock);
    if (STAILQ_EMPTY(&target->mail))
        loop_wake(target);
    STAILQ_INSERT_TAIL(&target->mail, work, link);
    pthread_mutex_unlock(&target->mail_lock);
}

static void read_mail(loop *self)
{
    task_queue taken = STAILQ_HEAD_INITIALIZER(taken);
    eventfd_read(self->wake_event, &(eventfd_t){0});
    pthread_mutex_lock(&self->mail_lock);
    STAILQ_CONCAT(&taken, &self->mail);
    pthread_mutex_unlock(&self->mail_lock);
    for (task *next; (next = STAILQ_FIRST(&taken));) {
        STAILQ_REMOVE_HEAD(&taken, link);
        next->run(next, &self->space);
    }
}

/* NULL when out of memory. */
static client *client_new(loop *self, struct MHD_Connection *connection)
{
    client *added = calloc(1, sizeof *added);
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (!added) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    const struct sockaddr *from =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    added->is_on_loopback = ((const struct sockaddr_in *)from)->sin_addr.s_addr != INADDR_ANY;
    added->socket = socket;
    added->home = self;
    added->connection = connection;
    client_enter(added, CLIENT_IDLE, clock_now());
    LIST_INSERT_HEAD(&self->clients, added, link);
    return added;
}

static void client_free(client *closed)
{
    LIST_REMOVE(closed, link);
    if (closed->successor)
        stream_take_over(closed->successor, closed->socket);
    int kept = closed->lingers ? dup(closed->socket) : -1;
    if (kept >= 0)
        linger_on(&closed->home->refused, kept);
    free(closed);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **attached,
                          enum MHD_ConnectionNotificationCode code)
{
    loop *self = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        self->unstarted--;
        *attached = client_new(self, connection);
        return;
    }
    if (*attached)
        client_free(*attached);
    self->shared->connections--;
}

typedef struct arrival {
    task mail;
    loop *home;
    int socket;
    bool is_on_loopback;
} arrival;

/*
 * libmicrohttpd starts the connection now or, from 1.0, in its next turn; on failure it closes the
 * socket. The address is all that it carries along, so that stands for where the client came in.
 */
static void add_connection(task *mail, workspace *space)
{
    (void)space;
    arrival *added = CONTAINER_OF(mail, arrival, mail);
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
        target->shared->connections--;
        return;
    }
    *added = (arrival){{.run = add_connection}, target, socket, is_on_loopback};
    loop_post(target, &added->mail);
}

static void take_turn(loop *self)
{
    MHD_run(self->http);
    if (self->unstarted > 0)
        self->shared->connections -= self->unstarted;
    self->unstarted = 0;
}

void loop_nap(exchange *request, exchange_step *next)
{
    client *peer = request->peer;
    exchange_suspend(request, next);
    peer->since = clock_now();
    TAILQ_INSERT_TAIL(&peer->home->napping, peer, nap_link);
}

static void end_naps(loop *self, nanoseconds now)
{
    for (client *first; (first = TAILQ_FIRST(&self->napping)) && now - first->since >= NAP;) {
        TAILQ_REMOVE(&self->napping, first, nap_link);
        MHD_resume_connection(first->connection);
    }
}

static int wait_milliseconds(loop *self, nanoseconds until_sweep)
{
    MHD_UNSIGNED_LONG_LONG asked;
    if (!TAILQ_EMPTY(&self->streams.due) ||
        (MHD_get_timeout(self->http, &asked) == MHD_YES && asked == 0))
        return 0;
    nanoseconds wait = TAILQ_EMPTY(&self->napping) || until_sweep < NAP ? until_sweep : NAP;
    return (int)(wait / MILLISECOND) + 1;
}

/* Mail may hold connections that were accepted before the stop. */
static bool has_finished(loop *self)
{
    if (!self->shared->stopping)
        return false;
    read_mail(self);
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
    loop *self = context;
    struct pollfd watched[LINGERING + LINGERING_MAX] = {
        [HTTP] = {MHD_get_daemon_info(self->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        [WAKE] = {self->wake_event, POLLIN, 0},
        [STREAMS] = {self->streams.epoll, POLLIN, 0},
    };
    nanoseconds swept = clock_now();
    while (!has_finished(self)) {
        nanoseconds period = self->shared->stopping ? HURRIED_SWEEP_PERIOD : SWEEP_PERIOD;
        size_t count = LINGERING + linger_watch(&self->refused, &watched[LINGERING]);
        nanoseconds until_sweep = swept + period - self->last_turn;
        poll(watched, count, wait_milliseconds(self, until_sweep > 0 ? until_sweep : 0));

        nanoseconds now = clock_now();
        atomic_store_explicit(&self->last_turn, now, memory_order_relaxed);
        if (watched[WAKE].revents)
            read_mail(self);
        end_naps(self, now);
        linger_drain(&self->refused, now);
        take_turn(self);
        if (watched[STREAMS].revents)
            streams_poll(&self->streams);
        streams_send(&self->streams, now);
        /* After the turn, so that no client is blamed for bytes that were waiting to be read. */
        if (now - swept >= period) {
            swept = now;
            deadlines_enforce(self, now);
            streams_tend(self, now);
        }
    }
    return NULL;
}

static struct MHD_Daemon *start_http(loop *self)
{
    unsigned flags =
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME;
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, receive_request, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)self->shared->config->max_header,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, self,
        MHD_OPTION_URI_LOG_CALLBACK, receive_first_line, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, receive_escaped, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, receive_end, NULL,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    /* clang-format on */
}

loop *loop_start(server *shared)
{
    loop *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->shared = shared;
    self->last_turn = clock_now();
    pthread_mutex_init(&self->mail_lock, NULL);
    STAILQ_INIT(&self->mail);
    TAILQ_INIT(&self->napping);
    self->wake_event = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    streams_init(&self->streams);
    self->http = start_http(self);
    if (self->wake_event < 0 || self->streams.epoll < 0 || !self->http ||
        pthread_create(&self->thread, NULL, run, self) != 0) {
        loop_free(self);
        return NULL;
    }
    pthread_setname_np(self->thread, "loop");
    return self;
}

void loop_join(loop *stopped)
{
    pthread_join(stopped->thread, NULL);
}

void loop_free(loop *stopped)
{
    if (stopped->http)
        MHD_stop_daemon(stopped->http);
    linger_close(&stopped->refused);
    if (stopped->wake_event >= 0)
        close(stopped->wake_event);
    if (stopped->streams.epoll >= 0)
        close(stopped->streams.epoll);
    workspace_free(&stopped->space);
    writer_free(&stopped->out);
    free(stopped);
}
