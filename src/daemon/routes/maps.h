/* The routes that describe a map and export it. */
#ifndef DAEMON_ROUTES_MAPS_H
#define DAEMON_ROUTES_MAPS_H

#include "daemon/routes/reading.h"

reader answer_map, answer_export;

/* Writes members into an object that is open. */
void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count);

#endif
