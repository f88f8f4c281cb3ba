/* Finds the map that a request is about, and waits for one that is not there yet. */
#ifndef DAEMON_SERVICE_LOOKUP_H
#define DAEMON_SERVICE_LOOKUP_H

#include "daemon/service/request.h"

/*
 * Sets the request's `map`, at its min_version or later, or else its problem. If waiting could give
 * the map, also sets `may_wait`. It never blocks, and any thread may call it.
 */
bool lookup_map(api_request *request);

/* The same among the maps from files alone. */
bool lookup_file_map(api_request *request);

/* From a step, if `may_wait` is set. Runs `next` to look again, or sends the problem. */
void lookup_wait(api_request *request, exchange_step *next);

#endif
