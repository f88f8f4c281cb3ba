/* The sockets that the daemon accepts connections on. */
#ifndef DAEMON_HTTP_TRANSPORT_LISTENING_H
#define DAEMON_HTTP_TRANSPORT_LISTENING_H

#include "base/text.h"

#define LISTEN_DEFAULT "127.0.0.1:8066"

enum {
    LISTENING_MAX = 32
};

typedef struct listening_socket {
    int socket;
    bool is_loopback; /* and so within reach of any web page open on this machine */
    bool owns_path;   /* it made a Unix socket's file, and removes it */
    char path[108];   /* of a Unix socket; otherwise empty */
    char url[96];
} listening_socket;

/* Starts zeroed. */
typedef struct listening_set {
    listening_socket each[LISTENING_MAX];
    size_t count;
} listening_set;

bool listen_address_check(const char *address, problem *error);

/* Opens the addresses or, with none, LISTEN_DEFAULT. */
bool listening_open(listening_set *all, const text_list *addresses, problem *error);

/* Takes over a socket that is listening already. False, with errno set, on failure. */
bool listening_inherit(listening_set *all, int socket);

void listening_close(listening_set *all);

#endif
