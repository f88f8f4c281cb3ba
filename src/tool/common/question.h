/* Reads a query from a command line, as QUERY and then each NAME=VALUE. */
#ifndef TOOL_COMMON_QUESTION_H
#define TOOL_COMMON_QUESTION_H

#include "embed/question.h"

/* Takes the query's name, then each NAME=VALUE. The word is changed, and must outlive the question.
 */
void question_add(question *asked, char *word);

void question_free(question *asked);

#endif
