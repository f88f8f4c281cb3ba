/* The steps of running a query, which a single one and a batch share. */
#ifndef QUERY_RUN_H
#define QUERY_RUN_H

#include "query/arguments.h"

/* Gets a call ready for any number of the job's queries. */
void call_start(query_call *call, query_job *job);

/* Makes this the call's query, unless it needs a map that the job lacks. */
bool call_choose(query_call *call, const query *asked);

/* Finds the parameter of each member of a request, apart from the one whose value is `skipped`. */
bool values_from_object(const query *asked, const field *request, const json_node *skipped,
                        given_values *given);

/* Answers a call whose arguments have been read. */
bool call_answer(query_call *call);

static inline bool reply_is_written(query_job *job)
{
    return !job->out->failed || job_out_of_memory(job);
}

#endif
