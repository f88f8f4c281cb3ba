/* Answers the routes that describe the API: /openapi.json, and the schemas under /schema. */
#ifndef DAEMON_ROUTES_DESCRIPTIONS_H
#define DAEMON_ROUTES_DESCRIPTIONS_H

#include "daemon/routes/reading.h"

reader answer_openapi, answer_map_schema, answer_patch_schema;

#endif
