/* Collects a request's parameters from its query string or its body. */
#ifndef DAEMON_SERVICE_PARAMETERS_H
#define DAEMON_SERVICE_PARAMETERS_H

#include "daemon/routes/reading.h"

/* Inside the arena. Also sets the request's min_version. */
bool parameters_read(exchange *request, arena *pool, parameters *given);

/* The same for the query string alone, whatever the body holds. */
bool parameters_read_query(exchange *request, arena *pool, parameters *given);

/* For a route that takes none. */
bool parameters_refuse_any(const parameters *given, problem *error);

#endif
