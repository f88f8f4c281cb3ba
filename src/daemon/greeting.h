/* What the daemon prints once it is listening: where, and something to try. */
#ifndef DAEMON_GREETING_H
#define DAEMON_GREETING_H

#include "daemon/http/transport/listening.h"
#include "store/files.h"

void greet(const listening_set *sockets, file_maps *files);

#endif
