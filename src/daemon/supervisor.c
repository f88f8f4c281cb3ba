/* Reads signals through a signalfd, between the acceptor's turns. */
#include "daemon/supervisor.h"

#include "daemon/http/loop.h"
#include "daemon/http/transport/acceptor.h"
#include "daemon/reload.h"
#include "daemon/system/log.h"
#include "daemon/system/systemd.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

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

void supervisor_hold_signals(void)
{
    sigset_t signals = handled_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

/* Only while every loop is turning, so that systemd restarts a daemon that is stuck. */
static void feed_watchdog(const http_server *http, nanoseconds period, nanoseconds *last_fed)
{
    nanoseconds now = clock_now();
    if (period == 0 || now - *last_fed < period / 4)
        return;
    for (size_t i = 0; i < http->loop_count; i++)
        if (now - http->loops[i]->last_turn > period / 2 + ACCEPTOR_TICK)
            return;
    *last_fed = now;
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

bool supervisor_run(service *shared, const listening_set *sockets, problem *error)
{
    sigset_t handled = handled_signals();
    int signals = signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC);
    reloader maps;
    if (signals < 0)
        return problem_set(error, PROBLEM_OVERLOADED, NULL, "cannot wait for signals: %s",
                           strerror(errno));
    if (!reloader_start(&maps, shared)) {
        close(signals);
        return problem_set(error, PROBLEM_OVERLOADED, NULL,
                           "cannot start the thread for reloads; raise the limit on processes");
    }
    acceptor connections = {&shared->http, sockets, .refused.server = &shared->http};
    nanoseconds watchdog_period = systemd_watchdog_period(), last_fed = 0;
    systemd_tell("READY=1");
    while (!acceptor_turn(&connections, signals) || act_on_signal(signals, &maps))
        feed_watchdog(&shared->http, watchdog_period, &last_fed);

    systemd_tell("STOPPING=1");
    log_info("stopping, after the requests under way");
    sigset_t stops = stop_signals();
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    close(signals);
    refusals_close(&connections.refused);
    reloader_stop(&maps);
    return true;
}
