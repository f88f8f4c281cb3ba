/* What the daemon and systemd tell each other. Without systemd, these do nothing. */
#ifndef DAEMON_SYSTEM_SYSTEMD_H
#define DAEMON_SYSTEM_SYSTEMD_H

#include "base/clock.h"

enum {
    SYSTEMD_FIRST_SOCKET = 3
};

/* How many listening sockets were passed in, at consecutive descriptors. */
int systemd_socket_count(void);

/* "READY=1", say. */
void systemd_tell(const char *state);

/* How soon systemd wants to hear "WATCHDOG=1"; 0 if it does not. */
nanoseconds systemd_watchdog_period(void);

#endif
