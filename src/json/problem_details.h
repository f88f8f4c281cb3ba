/* How a problem is shown to a client: as the "problem details" of RFC 9457, with an HTTP status. */
#ifndef JSON_PROBLEM_DETAILS_H
#define JSON_PROBLEM_DETAILS_H

#include "base/problem.h"
#include "json/write.h"

const char *problem_code_name(problem_code code);
const char *problem_code_title(problem_code code);
unsigned problem_code_status(problem_code code);

void problem_write(writer *out, const problem *error);

#endif
