/* A batch's `defaults`: parameters that its queries take unless they give their own. */
#ifndef QUERY_DEFAULTS_H
#define QUERY_DEFAULTS_H

#include "query/arguments.h"

/* Lives in the job's arena. */
typedef struct batch_defaults batch_defaults;

/* Checks the names against the batch's queries. NULL on failure, with the job's problem set. */
batch_defaults *defaults_read(query_call *call, const field *object, const field *entries);

/*
 * These take the call's query by its place in `queries`. The first sets the call's `defaulted`, and
 * adds to `given` the common values among those. The second, once those have been read, fills in
 * the other arguments.
 */
void defaults_choose(const batch_defaults *self, int kind, query_call *call, given_values *given);
bool defaults_take(batch_defaults *self, int kind, query_call *call);

/* If the call failed because of a default, makes the job's problem say so. */
void defaults_blame(const query_call *call);

#endif
