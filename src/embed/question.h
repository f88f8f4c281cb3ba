/* Answers a query on the calling thread, with no daemon. The library and the tool both use this. */
#ifndef EMBED_QUESTION_H
#define EMBED_QUESTION_H

#include "query/common/result.h"
#include "query/query.h"

/* Starts zeroed. */
typedef struct question {
    const char *name; /* of a query, or "batch" if there is `json` */
    text_parameter *parameters;
    size_t count;
    text_span json;          /* the parameters as one JSON object, in place of those */
    bool unlimited;          /* lifts the daemon's default limits */
    bool more_may_follow;    /* on this map, so an index may repay itself after this question */
    hexmap_scratch *scratch; /* if NULL, one is made for this question */
    query_result *result;    /* if set, it receives the answer as typed values */
} question;

/*
 * Writes the reply, unfinished, or gives false with the problem. `map` may be NULL. The thread must
 * be inside an arena, and a typed result lasts until it leaves.
 */
bool question_answer(const question *asked, const hexmap_map *map, writer *reply, problem *error);

#endif
