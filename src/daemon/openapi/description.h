/*
 * The OpenAPI document while it is built, in an arena. It starts as routes.json, and gains
 * shapes.json, the map schema's definitions, the declared queries, and the names in the code.
 *
 * A value that could not be allocated is NULL. Jansson passes that up through json_pack, and
 * `put` and `push` note it, so that it is checked once, at the end.
 */
#ifndef DAEMON_OPENAPI_DESCRIPTION_H
#define DAEMON_OPENAPI_DESCRIPTION_H

#include "query/query.h"

typedef struct description {
    json_t *paths, *responses, *schemas;
    const query_limits *limits;
    bool failed;
} description;

/* Both take the value's reference. */
static inline void put(description *api, json_t *object, const char *key, json_t *value)
{
    api->failed |= json_object_set_new(object, key, value) != 0;
}

static inline void push(description *api, json_t *array, json_t *value)
{
    api->failed |= json_array_append_new(array, value) != 0;
}

/* To a component, such as "Hex" among "schemas". */
static inline json_t *reference(const char *section, const char *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", section, "/", name);
}

/* Where a parameter is written. In a query string, hexes and objects are text. */
typedef enum parameter_form {
    IN_BODY,
    IN_QUERY_STRING,
    PARAMETER_FORM_COUNT
} parameter_form;

json_t *parameter_schema(description *api, const parameter *declared, parameter_form form);

/* The body of a POST or, with a member that names the query, an entry in a batch. */
json_t *request_schema(description *api, const query *asked, bool is_batched);

json_t *reply_schema(description *api, const query *asked);

/* Adds the query's paths and schemas. */
void describe_query(description *api, const query *asked);

#endif
