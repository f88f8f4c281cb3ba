/* Loading the map files: at the start, and again on a thread of its own while requests go on. */
#ifndef DAEMON_RELOAD_H
#define DAEMON_RELOAD_H

#include "daemon/service/service.h"

/* Logs what it loads and what it cannot, and returns the number of failures. */
size_t load_and_report(file_maps *files);

typedef struct reloader {
    service *shared;
    thread_pool *thread;
    task work;
    atomic_bool is_queued;
} reloader;

bool reloader_start(reloader *self, service *shared);
void reloader_stop(reloader *self);

/* Returns at once. A request during a reload brings one more. */
void reloader_request(reloader *self);

#endif
