/* Turns the values that a request gives into a query's typed arguments. */
#ifndef QUERY_ARGUMENTS_H
#define QUERY_ARGUMENTS_H

#include "query/query.h"

/* A request's values, at the indices of the query's parameters; the common ones follow those. */
typedef struct given_values {
    parameter_set named; /* those that have a value, which may be null */
    json_node *json[PARAMETERS_MAX + COMMON_COUNT];
} given_values;

/* The index in given_values, or -1. */
int parameter_index(const query *asked, const char *name);

/* The same, but -1 comes with a problem that gives the nearest known name. */
int parameter_find(const query *asked, const char *name, problem *error);

const parameter *parameter_at(const query *asked, int index);

static inline bool parameter_is_list(const parameter *declared)
{
    return declared->type == PARAMETER_HEXES || declared->type == PARAMETER_POINTS ||
           declared->type == PARAMETER_HEXTORS || declared->type == PARAMETER_EXTRA;
}

/* Whether two declarations accept the same values, and make the same arguments of them. */
bool are_read_alike(const parameter *a, const parameter *b);

parameter_set required_parameters(const query *asked);

/* Whether the value of a parameter with `or_list` is a list of them. A single hex is a list too. */
static inline bool is_list_form(const parameter *declared, const json_node *value)
{
    if (!node_is(value, NODE_LIST))
        return false;
    const json_node *first = node_element(value, 0);
    return declared->type != PARAMETER_HEX || !first || node_is(first, NODE_LIST);
}

/* Reads a list of hexes or of points. */
bool read_list_argument(query_call *call, const parameter *declared, const field *value,
                        argument *result);

/* Sets the call's coords and layout, which must come before any argument is read. */
bool read_common_values(query_call *call, const given_values *given);

/* Reads one value into the call's argument at that index, unless the value is null. */
bool read_argument(query_call *call, int index, json_node *json);

/* Reads all the other values, and checks that the call then has each required argument. */
bool read_arguments(query_call *call, const given_values *given, parameter_set required);

/* Turns parameters that were given as text into the values that JSON would have given. */
bool values_from_text(const query *asked, const text_parameter *texts, size_t count,
                      given_values *given, problem *error);

#endif
