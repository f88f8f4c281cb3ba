/* Collects a request's parameters from its query string or its body. */
#ifndef DAEMON_SERVICE_PARAMETERS_H
#define DAEMON_SERVICE_PARAMETERS_H

#include "daemon/service/request.h"

/* A request's parameters, without `key` and `min_version`. They last for one try. */
typedef struct parameters {
    text_parameter *texts; /* from the query string */
    size_t count;
    json_node *body; /* of a POST, which has no texts; otherwise NULL */
} parameters;

/* Call it inside the arena. It also sets the request's min_version. */
bool parameters_read(api_request *request, arena *memory, parameters *given);

/* The same for the query string alone, whatever the body holds. */
bool parameters_read_query(api_request *request, arena *memory, parameters *given);

/* The JSON that a text spells, or else the text, for field.h to check. NULL when out of memory. */
json_node *parameter_value(const char *text, problem *error);

/* For a route that takes none. */
bool parameters_refuse_any(const parameters *given, problem *error);

#endif
