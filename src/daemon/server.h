/* What all of the daemon's threads share. */
#ifndef DAEMON_SERVER_H
#define DAEMON_SERVER_H

#include "base/thread_pool.h"
#include "daemon/service/indexer.h"
#include "daemon/settings/settings.h"
#include "store/files.h"
#include "store/live/live.h"

typedef struct server {
    const settings *config;
    file_maps *files;
    live_store *store; /* NULL without the setting state */
    digest128 token_digest;
    thread_pool *workers;
    indexer *indexes;
    memory_quota request_memory;

    struct loop **loops;
    size_t loop_count;

    int64_t max_connections; /* the setting, or what the limit on descriptors allows */
    _Atomic int64_t connections, streams;
    _Atomic uint64_t refused_connections, failed_loads, reloads;
    atomic_bool stopping;
} server;

/* Starts the threads of a server whose `config` and `files` are set. Stop it even on failure. */
bool server_start(server *shared, problem *error);

/* Finishes the requests under way first. */
void server_stop(server *shared);

/* Whether connections or memory are running out, so that slow clients should make way. */
bool server_is_pressed(server *shared);

#endif
