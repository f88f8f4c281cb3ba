/* Turns the values that a request gives into a query's typed arguments. */
#ifndef QUERY_ARGUMENTS_H
#define QUERY_ARGUMENTS_H

#include "query/query.h"

/* A request's values, at the indices of the query's parameters; the common ones follow those. */
typedef struct given_values {
    json_node *json[PARAMETERS_MAX + COMMON_COUNT];
} given_values;

/* The index in given_values. Otherwise -1, with the nearest known name in the problem. */
int parameter_find(const query *asked, const char *name, problem *error);

const parameter *parameter_at(const query *asked, int index);

static inline bool parameter_is_list(const parameter *declared)
{
    return declared->type == PARAMETER_HEXES || declared->type == PARAMETER_POINTS ||
           declared->type == PARAMETER_HEXTORS || declared->type == PARAMETER_EXTRA;
}

/* Reads a list of hexes or of points. */
bool read_list_argument(query_call *call, const parameter *declared, const field *value,
                        argument *result);

/* Fills in the call's coords, layout and arguments. */
bool arguments_read(query_call *call, const given_values *given);

/* Turns parameters that were given as text into the values that JSON would have given. */
bool values_from_text(const query *asked, const text_parameter *texts, size_t count,
                      given_values *given, problem *error);

#endif
