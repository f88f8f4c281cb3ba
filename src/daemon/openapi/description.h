/* What the files that write the OpenAPI description share. */
#ifndef DAEMON_OPENAPI_DESCRIPTION_H
#define DAEMON_OPENAPI_DESCRIPTION_H

#include "daemon/openapi/openapi.h"
#include "query/query.h"
#include "json/write.h"

typedef struct description {
    writer *out;
    const api_limits *limits;
} description;

/* Each of these writes one member of an object. */
static inline void put_text(writer *out, const char *key, const char *text)
{
    write_key(out, key);
    write_string(out, text);
}

static inline void put_integer(writer *out, const char *key, int64_t value)
{
    write_key(out, key);
    write_integer(out, value);
}

static inline void put_boolean(writer *out, const char *key, bool value)
{
    write_key(out, key);
    write_boolean(out, value);
}

/* schemas.c */

typedef struct identifier {
    char text[128];
} identifier;

/* Joins the three in camel case: "get", line-of-fire and "Reply" make getLineOfFireReply. */
identifier identify(const char *prefix, const query *asked, const char *suffix);

/* Writes {"$ref": ...} for a component, such as "Hex" in the section "schemas". */
void write_reference(writer *out, const char *section, const char *name);

/* Where a parameter is sent. In a query string, hexes and objects are text. */
typedef enum parameter_form {
    IN_BODY,
    IN_QUERY_STRING,
    PARAMETER_FORM_COUNT
} parameter_form;

/* Writes a schema's members into an object that is already open. */
void describe_parameter(description *api, const parameter *declared, parameter_form form);

/* Writes three members of "schemas": the query's POST body, its entry in a batch, and its reply. */
void describe_query_schemas(description *api, const query *asked);

/* Fills the open schema of an object that may have any query's parameters, each of them or null. */
void describe_any_parameters(description *api, bool names_query);

/* operations.c */

/* Writes the members of "paths" for one query. */
void describe_query_paths(description *api, const query *asked);

/* The facts about an operation that decide which error statuses it can give. */
typedef struct operation_traits {
    bool names_map, has_body, writes;
} operation_traits;

/* Writes a member of "responses" for each of those statuses. */
void describe_error_responses(writer *out, operation_traits traits);

#endif
