/*
 * Runs the event loops. Each is one thread, with a libmicrohttpd daemon and connections of its own.
 *
 * libmicrohttpd's own threads spread connections unevenly, and stall when exactly 128 are ready. So
 * each loop polls its daemon's epoll descriptor itself, and is given sockets that are accepted
 * already.
 */
#ifndef DAEMON_HTTP_TRANSPORT_EVENT_LOOP_H
#define DAEMON_HTTP_TRANSPORT_EVENT_LOOP_H

#include "daemon/http/loop.h"

/* Starts as many as the server's options ask for. Stop and free them even on failure. */
bool loops_start(http_server *server);

/* From any thread. The loop takes over the socket, and counts it among the connections. */
void loop_adopt(loop *target, int socket, bool is_on_loopback);

/* Returns once every loop has finished its last connection. */
void loops_stop(http_server *server);

/* Only once no other thread can post to a loop or wake it. */
void loops_free(http_server *server);

#endif
