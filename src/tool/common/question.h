/* Reads a query from a command line, as QUERY NAME=VALUE..., and answers it. */
#ifndef TOOL_COMMON_QUESTION_H
#define TOOL_COMMON_QUESTION_H

#include "query/common/result.h"
#include "query/query.h"

/* Starts zeroed. */
typedef struct question {
    const char *name;
    text_parameter *parameters;
    size_t count;
    const char *json; /* the parameters as one JSON object, in place of those */
    size_t json_length;
    bool unlimited;
    query_result *result; /* if set, it receives the answer as typed values */
} question;

/* Takes the query's name, then each NAME=VALUE. The word is changed, and must outlive the question.
 */
void question_add(question *asked, char *word);

void question_free(question *asked);

/*
 * Writes the reply, unfinished, or gives false with the problem. `map` may be NULL. The thread must
 * be inside an arena, and a typed result lasts until it leaves.
 */
bool question_answer(const question *asked, const hexmap_map *map, writer *reply, problem *error);

#endif
