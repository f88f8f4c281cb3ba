/* Polls the listening sockets, and accepts or refuses each new connection. */
#include "daemon/http/transport/acceptor.h"

#include "daemon/http/transport/event_loop.h"

#include <errno.h>
#include <sys/socket.h>

#define PAUSE_WITHOUT_DESCRIPTORS (50 * MILLISECOND)

/* While there is no room, new connections wait in the kernel's backlog. */
static bool has_room(const acceptor *self)
{
    return refusals_have_room(&self->refused) ||
           self->server->connections < self->server->max_connections;
}

static void accept_waiting(acceptor *self, const listening_socket *source)
{
    const int most_at_once = 256;
    http_server *server = self->server;
    for (int i = 0; i < most_at_once && has_room(self); i++) {
        int socket = accept4(source->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            /* The socket stays readable, so without a pause this would spin. */
            if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)
                nanosleep(&(struct timespec){.tv_nsec = PAUSE_WITHOUT_DESCRIPTORS}, NULL);
            return;
        }
        /* A stream counts twice while it takes its socket over, so has_room may have changed. */
        if (server->connections >= server->max_connections && refusals_have_room(&self->refused)) {
            server->refused_connections++;
            refusals_add(&self->refused, socket);
            continue;
        }
        loop_adopt(server->loops[self->next_loop++ % server->loop_count], socket,
                   source->is_loopback);
    }
}

bool acceptor_turn(acceptor *self, int interruption)
{
    const listening_set *sockets = self->sockets;
    struct pollfd watched[1 + LISTENING_MAX + REFUSALS_WATCHED_MAX] = {{interruption, POLLIN, 0}};
    struct pollfd *listening = &watched[1];
    for (size_t i = 0; i < sockets->count; i++)
        listening[i] = (struct pollfd){sockets->each[i].socket, has_room(self) ? POLLIN : 0, 0};
    size_t refused = refusals_watch(&self->refused, &listening[sockets->count]);
    poll(watched, 1 + sockets->count + refused, ACCEPTOR_TICK / MILLISECOND);
    for (size_t i = 0; i < sockets->count; i++)
        if (listening[i].revents)
            accept_waiting(self, &sockets->each[i]);
    refusals_answer(&self->refused, clock_now());
    return watched[0].revents != 0;
}
