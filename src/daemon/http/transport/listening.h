/* The sockets that the daemon accepts connections on. */
#ifndef DAEMON_HTTP_TRANSPORT_LISTENING_H
#define DAEMON_HTTP_TRANSPORT_LISTENING_H

#include "daemon/settings/settings.h"

#define LISTEN_DEFAULT "127.0.0.1:8066"

enum {
    LISTENERS_MAX = 32
};

typedef struct listener {
    int socket;
    bool is_loopback; /* and so within reach of any web page open on this machine */
    bool owns_path;   /* it made a Unix socket's file, and removes it */
    char path[108];   /* of a Unix socket; otherwise empty */
    char url[96];
} listener;

typedef struct listeners {
    listener each[LISTENERS_MAX];
    size_t count;
} listeners;

bool listen_address_check(const char *address, problem *error);

/* Takes the sockets that systemd passed in or, with none, opens the addresses. Starts zeroed. */
bool listeners_open(listeners *all, const text_list *addresses, problem *error);
void listeners_close(listeners *all);

#endif
