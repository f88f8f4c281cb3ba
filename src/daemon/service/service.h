/* What all of the daemon's requests share: the HTTP server, the settings and the maps. */
#ifndef DAEMON_SERVICE_SERVICE_H
#define DAEMON_SERVICE_SERVICE_H

#include "daemon/service/indexer.h"
#include "daemon/service/tokens.h"
#include "daemon/settings/settings.h"
#include "store/files.h"
#include "store/live/live.h"

typedef struct service {
    http_server http;
    const settings *config;
    file_maps *files;
    live_store *store; /* NULL without the setting state */
    token_set tokens;
    indexer *indexes;

    struct loop_counts *counts; /* one for each event loop */
    _Atomic uint64_t heavy_reads, failed_loads, reloads;
} service;

static inline service *service_of(http_server *http)
{
    return CONTAINER_OF(http, service, http);
}

/* Does nothing without the setting state. */
bool service_open_store(service *shared, problem *error);

/* Fails if a file's map has the name of a stored one, which it then hides. */
bool service_check_names(service *shared, problem *error);

#endif
