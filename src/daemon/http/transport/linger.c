/* A lingering close: it ends the sending side, and reads until the peer stops or time is up. */
#include "daemon/http/transport/linger.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

#define LINGER_TIME (2 * SECOND)

static void close_one(lingering *all, size_t index)
{
    close(all->sockets[index]);
    all->count--;
    all->sockets[index] = all->sockets[all->count];
    all->since[index] = all->since[all->count];
}

void linger_on(lingering *all, int socket)
{
    if (all->count == LINGERING_MAX)
        close_one(all, 0);
    shutdown(socket, SHUT_WR);
    all->sockets[all->count] = socket;
    all->since[all->count++] = clock_now();
}

size_t linger_watch(const lingering *all, struct pollfd *watched)
{
    for (size_t i = 0; i < all->count; i++)
        watched[i] = (struct pollfd){.fd = all->sockets[i], .events = POLLIN};
    return all->count;
}

static bool is_still_sending(int socket)
{
    char discarded[64 * 1024];
    ssize_t received = recv(socket, discarded, sizeof discarded, MSG_DONTWAIT);
    return received > 0 || (received < 0 && errno == EAGAIN);
}

void linger_drain(lingering *all, nanoseconds now)
{
    for (size_t i = all->count; i-- > 0;)
        if (!is_still_sending(all->sockets[i]) || now - all->since[i] > LINGER_TIME)
            close_one(all, i);
}

void linger_close(lingering *all)
{
    while (all->count > 0)
        close_one(all, 0);
}
