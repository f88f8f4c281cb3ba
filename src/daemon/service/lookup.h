/* Which map a request is about. */
#ifndef DAEMON_SERVICE_LOOKUP_H
#define DAEMON_SERVICE_LOOKUP_H

#include "daemon/http/exchange.h"

/*
 * Sets the request's `map`, at its min_version or later, or else its problem. If waiting could give
 * the map, also sets `wants_other_map`. It never blocks, and any thread may call it.
 */
bool maps_find(exchange *request);

/* The same among the maps from files alone. */
bool maps_find_file(exchange *request);

/* From a step, after that. Runs `next` when it is worth looking again, or sends the problem. */
void maps_await(exchange *request, exchange_step *next);

/* Writes a summary of each map that the request may see, into a list that is open. */
bool maps_list(exchange *request, query_job *job);

void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count);

#endif
