/* The API's description of itself, and the schemas of map documents. */
#ifndef DAEMON_OPENAPI_OPENAPI_H
#define DAEMON_OPENAPI_OPENAPI_H

#include "daemon/routes/reading.h"

/* OpenAPI 3.1, with this daemon's limits. */
reader answer_openapi;

reader answer_map_schema, answer_patch_schema;

#endif
