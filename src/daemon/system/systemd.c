/* Calls libsystemd's sd-daemon functions, if the build has them. */
#include "daemon/system/systemd.h"

#include "config.h"

#ifdef HAVE_SYSTEMD

#include <systemd/sd-daemon.h>

_Static_assert(SYSTEMD_FIRST_SOCKET == SD_LISTEN_FDS_START, "systemd's first descriptor");

int systemd_socket_count(void)
{
    int count = sd_listen_fds(0);
    return count > 0 ? count : 0;
}

void systemd_tell(const char *state)
{
    sd_notify(0, state);
}

nanoseconds systemd_watchdog_period(void)
{
    uint64_t period;
    return sd_watchdog_enabled(0, &period) > 0 ? (nanoseconds)period * MICROSECOND : 0;
}

#else

int systemd_socket_count(void)
{
    return 0;
}

void systemd_tell(const char *state)
{
    (void)state;
}

nanoseconds systemd_watchdog_period(void)
{
    return 0;
}

#endif
