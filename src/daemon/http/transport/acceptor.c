#include "daemon/http/transport/acceptor.h"

#include "daemon/http/transport/event_loop.h"
#include "daemon/http/transport/refusal.h"
#include "daemon/reload.h"
#include "daemon/system/log.h"
#include "daemon/system/systemd.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define TICK (250 * MILLISECOND)
#define PAUSE_WITHOUT_DESCRIPTORS (50 * MILLISECOND)

typedef struct acceptor {
    server *shared;
    size_t next_loop;
    refusals refused;
    nanoseconds watchdog_period, watchdog_fed;
} acceptor;

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

static sigset_t handled_signals(void)
{
    sigset_t signals = stop_signals();
    sigaddset(&signals, SIGHUP);
    return signals;
}

void acceptor_hold_signals(void)
{
    sigset_t signals = handled_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

/* While there is none, new connections wait in the kernel's backlog. */
static bool has_room(const acceptor *self)
{
    return refusals_have_room(&self->refused) ||
           self->shared->connections < self->shared->max_connections;
}

static void accept_waiting(acceptor *self, const listener *source)
{
    const int most_at_once = 256;
    server *shared = self->shared;
    for (int i = 0; i < most_at_once && has_room(self); i++) {
        int socket = accept4(source->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            /* The listener stays readable, so without a pause this would spin. */
            if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)
                nanosleep(&(struct timespec){.tv_nsec = PAUSE_WITHOUT_DESCRIPTORS}, NULL);
            return;
        }
        /* A stream counts twice for an instant, so the limit may seem to be reached only now. */
        if (shared->connections >= shared->max_connections && refusals_have_room(&self->refused)) {
            shared->refused_connections++;
            refusals_add(&self->refused, socket);
            continue;
        }
        shared->connections++;
        loop_adopt(shared->loops[self->next_loop++ % shared->loop_count], socket,
                   source->is_loopback);
    }
}

/* Only while every loop is turning, so that systemd restarts a daemon that is stuck. */
static void feed_watchdog(acceptor *self, nanoseconds now)
{
    if (self->watchdog_period == 0 || now - self->watchdog_fed < self->watchdog_period / 4)
        return;
    for (size_t i = 0; i < self->shared->loop_count; i++)
        if (now - self->shared->loops[i]->last_turn > self->watchdog_period / 2 + TICK)
            return;
    self->watchdog_fed = now;
    systemd_tell("WATCHDOG=1");
}

/* False if the signal says to stop. */
static bool act_on_signal(int signals, reloader *maps)
{
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) != sizeof received)
        return true;
    if (received.ssi_signo == SIGHUP)
        reloader_request(maps);
    return received.ssi_signo == SIGHUP;
}

static void serve(acceptor *self, const listeners *sockets, int signals, reloader *maps)
{
    struct pollfd watched[1 + LISTENERS_MAX + REFUSALS_WATCHED_MAX] = {{signals, POLLIN, 0}};
    struct pollfd *listening = &watched[1];
    do {
        for (size_t i = 0; i < sockets->count; i++)
            listening[i] = (struct pollfd){sockets->each[i].socket, has_room(self) ? POLLIN : 0, 0};
        size_t refused = refusals_watch(&self->refused, &listening[sockets->count]);
        poll(watched, 1 + sockets->count + refused, TICK / MILLISECOND);
        for (size_t i = 0; i < sockets->count; i++)
            if (listening[i].revents)
                accept_waiting(self, &sockets->each[i]);
        nanoseconds now = clock_now();
        refusals_tend(&self->refused, now);
        feed_watchdog(self, now);
    } while (!watched[0].revents || act_on_signal(signals, maps));
}

bool acceptor_run(server *shared, const listeners *sockets, problem *error)
{
    sigset_t handled = handled_signals();
    int signals = signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC);
    reloader maps;
    if (signals < 0 || !reloader_start(&maps, shared))
        return problem_set(error, PROBLEM_OVERLOADED, NULL, "cannot wait for signals: %s",
                           strerror(errno));
    acceptor self = {.shared = shared,
                     .refused.config = shared->config,
                     .watchdog_period = systemd_watchdog_period()};
    systemd_tell("READY=1");
    serve(&self, sockets, signals, &maps);

    systemd_tell("STOPPING=1");
    log_info("stopping, after the requests under way");
    sigset_t stops = stop_signals();
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    close(signals);
    refusals_close(&self.refused);
    reloader_stop(&maps);
    return true;
}
