/* A query as a command line asks it: QUERY NAME=VALUE... */
#ifndef TOOL_COMMON_QUESTION_H
#define TOOL_COMMON_QUESTION_H

#include "query/query.h"

/* Starts zeroed. */
typedef struct question {
    const char *name;
    text_parameter *parameters;
    size_t count;
    const char *json; /* the parameters as one JSON object, in place of those */
    size_t json_length;
    bool unlimited;
} question;

/* Takes the name, then each parameter. The argument is cut in two, and must outlive the question.
 */
void question_add(question *asked, char *word);

void question_free(question *asked);

/* Writes the reply, unfinished, or gives false with the problem. `map` may be NULL. */
bool question_answer(const question *asked, const hexmap_map *map, writer *reply, problem *error);

#endif
