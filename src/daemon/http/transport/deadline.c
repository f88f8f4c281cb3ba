#include "daemon/http/transport/deadline.h"

#include <linux/tcp.h>
#include <netinet/in.h>

/* A reader pays nothing for the memory that it holds, so under pressure it must be faster. */
#define PRESSED_READING_FACTOR 16

/* Lets a busy client send one more request, and hear from its reply that the connection ends. */
#define STOPPING_IDLE_TIME (100 * MILLISECOND)
#define STOPPING_SEND_TIME (10 * SECOND)

#define PROBE_PERIOD SECOND
#define KERNEL_TICK (20 * MILLISECOND)

static nanoseconds least(nanoseconds a, nanoseconds b)
{
    return a < b ? a : b;
}

/* libmicrohttpd says nothing until a request's first line is whole, so ask the kernel. */
static void notice_first_bytes(client *peer, nanoseconds now)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    peer->probed = now;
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
static void credit_progress(client *peer, bool is_pressed, nanoseconds now)
{
    const exchange *request = &peer->current;
    int64_t rate = peer->home->shared->config->min_rate;
    if (peer->phase == CLIENT_RECEIVING && !request->has_failed && !request->arrived)
        credit(peer, request->received, rate, now);
    else if (peer->phase == CLIENT_SENDING)
        credit(peer, request->received + bytes_taken(peer),
               is_pressed ? PRESSED_READING_FACTOR * rate : rate, now);
}

static nanoseconds time_allowed(const client *peer, const server *shared, bool is_pressed)
{
    const settings *config = shared->config;
    nanoseconds patience = is_pressed ? PRESSED_PATIENCE : INT64_MAX;
    switch (peer->phase) {
    case CLIENT_IDLE:
        if (shared->stopping)
            return STOPPING_IDLE_TIME;
        return peer->has_asked ? config->idle_timeout : least(config->idle_timeout, patience);
    case CLIENT_RECEIVING:
        return least(config->receive_timeout, patience);
    case CLIENT_SENDING:
        return least(config->send_timeout,
                     shared->stopping ? least(STOPPING_SEND_TIME, patience) : patience);
    default:
        return INT64_MAX;
    }
}

void deadlines_enforce(loop *self, nanoseconds now)
{
    server *shared = self->shared;
    bool is_pressed = server_is_pressed(shared);
    for (client *peer = LIST_FIRST(&self->clients); peer; peer = LIST_NEXT(peer, link)) {
        if (peer->phase == CLIENT_IDLE && (shared->stopping || now - peer->probed >= PROBE_PERIOD))
            notice_first_bytes(peer, now);
        if (!shared->stopping)
            credit_progress(peer, is_pressed, now);
        if (now - peer->since <= time_allowed(peer, shared, is_pressed))
            continue;
        if (peer->phase != CLIENT_IDLE)
            tally_add(&self->counted.slow_clients, 1);
        /* Closing then frees at once what the kernel holds for a client that does not read. */
        if (peer->phase == CLIENT_SENDING)
            setsockopt(peer->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                       sizeof(struct linger));
        client_drop(peer);
    }
}
