/* Reads a query from a command line, as QUERY and then each NAME=VALUE. */
#ifndef TOOL_COMMON_QUESTION_H
#define TOOL_COMMON_QUESTION_H

#include "embed/question.h"

/* Takes the query's name, then each NAME=VALUE. It changes the word, and points into it. */
void question_add(question *asked, char *word);

void question_free(question *asked);

#endif
