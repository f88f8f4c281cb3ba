/* Runs queries: it takes their parameters, and writes their replies as JSON. It knows no HTTP. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/queries/table.h"

/* A parameter as a query string or a command line gives it. */
typedef struct text_parameter {
    const char *name, *value;
} text_parameter;

/*
 * Each writes one JSON value to the job's writer, for the caller to finish. On failure they set
 * the job's problem, and what was written is to be thrown away.
 */
bool query_run_text(query_job *job, const query *asked, const text_parameter *given, size_t count);
bool query_run_json(query_job *job, const query *asked, json_node *object);

/* Runs {"defaults": {...}, "queries": [...]}. A query that fails has its problem for a reply. */
bool query_run_batch(query_job *job, json_node *object);

#endif
