/* Writes the daemon's description of its own API, in OpenAPI 3.1. */
#ifndef DAEMON_OPENAPI_OPENAPI_H
#define DAEMON_OPENAPI_OPENAPI_H

#include "query/query.h"

/* The settings that the description states. */
typedef struct api_limits {
    query_limits queries;
    int64_t max_body, max_upload;
} api_limits;

typedef enum document_schema {
    MAP_SCHEMA,
    PATCH_SCHEMA
} document_schema;

/* For both, the thread must be inside an arena. They fail only when it runs out of memory. */
bool write_openapi(writer *out, const api_limits *limits, problem *error);
bool write_document_schema(writer *out, document_schema which, problem *error);

#endif
