/* Charges the states of a search with turns, facing or a body to the request's memory quota. */
#ifndef QUERY_QUERIES_STATE_MEMORY_H
#define QUERY_QUERIES_STATE_MEMORY_H

#include "query/common/call.h"

/* Calls one of the core's searches. */
typedef hexmap_status core_search(const query_call *call, const void *request, void *result);

/* `mover` is the one inside the request. False, with the job's problem set, if the search fails. */
bool search_within_quota(query_call *call, core_search *search, const void *request,
                         hexmap_mover *mover, void *result);

/* The same for a search that takes such memory whatever its mover. */
bool search_in_shares(query_call *call, core_search *search, const void *request,
                      hexmap_mover *mover, void *result);

/* The same for one that, without states, is faster with `spare_bytes` but does not need them. */
bool search_with_spare_memory(query_call *call, core_search *search, const void *request,
                              hexmap_mover *mover, void *result, size_t spare_bytes);

#endif
