/* Reads the parameters whose values are objects: a profile, extra costs and options of sight. */
#ifndef QUERY_OBJECT_ARGUMENTS_H
#define QUERY_OBJECT_ARGUMENTS_H

#include "query/common/call.h"

/* Gives the id of the definition that the text names, and counts the work of a misspelt name. */
bool read_counted_name(const query_call *call, const field *value, hexmap_kind kind, hexmap_id *id);

bool read_profile_argument(query_call *call, const field *value, argument *result);
bool read_extra_argument(query_call *call, const field *value, argument *result);
bool read_sight_argument(query_call *call, const field *value, argument *result);

#endif
