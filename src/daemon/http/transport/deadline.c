/* Sweeps a loop's clients, credits each with its progress, and drops those that are out of time. */
#include "daemon/http/transport/deadline.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/param.h>

/* A short request can hold a large reply in memory, so under pressure clients must read faster. */
#define READING_FACTOR_UNDER_PRESSURE 16

/* Lets a busy client send one more request, and hear from its reply that the connection ends. */
#define STOPPING_IDLE_TIME (100 * MILLISECOND)
#define STOPPING_SEND_TIME (10 * SECOND)

#define IDLE_CHECK_PERIOD SECOND
#define KERNEL_TICK (20 * MILLISECOND)

/* libmicrohttpd says nothing until a request's first line is whole, so ask the kernel. */
static void notice_first_bytes(client *peer, nanoseconds now)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    peer->checked = now;
    if (getsockopt(peer->socket, IPPROTO_TCP, TCP_INFO, &info, &size) != 0 ||
        info.tcpi_bytes_received == 0)
        return;
    nanoseconds last_byte = now - info.tcpi_last_data_recv * MILLISECOND;
    if (!peer->has_asked)
        client_enter(peer, CLIENT_RECEIVING, peer->since > last_byte ? peer->since : last_byte);
    else if (last_byte > peer->since + KERNEL_TICK)
        client_enter(peer, CLIENT_RECEIVING, last_byte);
}

/* `moved` only grows. Time is not saved up, or a fast start would pay for a long stall. */
static void credit(client *peer, uint64_t moved, int64_t rate, nanoseconds now)
{
    exchange *request = &peer->current;
    if (moved <= request->credited)
        return;
    double earned = (double)(moved - request->credited) / (double)rate * (double)SECOND;
    request->credited = moved;
    peer->since = earned < (double)(now - peer->since) ? peer->since + (nanoseconds)earned : now;
}

/* All that the client has taken from this connection; 0 on a Unix socket, which does not say. */
static uint64_t bytes_taken(const client *peer)
{
    struct tcp_info info = {0};
    getsockopt(peer->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_bytes_acked;
}

/* A body that is being thrown away earns nothing. */
static void credit_progress(client *peer, bool has_pressure, nanoseconds now)
{
    const exchange *request = &peer->current;
    int64_t rate = peer->home->server->options->min_rate;
    if (peer->phase == CLIENT_RECEIVING && !request->has_failed && !request->arrived)
        credit(peer, request->received, rate, now);
    else if (peer->phase == CLIENT_SENDING)
        credit(peer, request->received + bytes_taken(peer),
               has_pressure ? READING_FACTOR_UNDER_PRESSURE * rate : rate, now);
}

static nanoseconds time_allowed(const client *peer, const http_server *server, bool has_pressure)
{
    const http_options *options = server->options;
    nanoseconds most = has_pressure ? TIMEOUT_UNDER_PRESSURE : INT64_MAX;
    switch (peer->phase) {
    case CLIENT_IDLE:
        if (server->stopping)
            return STOPPING_IDLE_TIME;
        return peer->has_asked ? options->idle_timeout : MIN(options->idle_timeout, most);
    case CLIENT_RECEIVING:
        return MIN(options->receive_timeout, most);
    case CLIENT_SENDING:
        return MIN(options->send_timeout, server->stopping ? MIN(STOPPING_SEND_TIME, most) : most);
    default:
        return INT64_MAX;
    }
}

void deadlines_enforce(http_server *server, client_list *clients, nanoseconds now)
{
    bool has_pressure = is_under_pressure(server);
    for (client *peer = LIST_FIRST(clients); peer; peer = LIST_NEXT(peer, link)) {
        if (peer->phase == CLIENT_IDLE &&
            (server->stopping || now - peer->checked >= IDLE_CHECK_PERIOD))
            notice_first_bytes(peer, now);
        if (!server->stopping)
            credit_progress(peer, has_pressure, now);
        if (now - peer->since <= time_allowed(peer, server, has_pressure))
            continue;
        if (peer->phase != CLIENT_IDLE)
            server->slow_clients++;
        /* Closing then frees at once what the kernel holds for a client that does not read. */
        if (peer->phase == CLIENT_SENDING)
            setsockopt(peer->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                       sizeof(struct linger));
        client_drop(peer);
    }
}
