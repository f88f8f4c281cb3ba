/* Fills in problems, and keeps their text printable. */
#include "base/problem.h"

#include <stdio.h>
#include <unistr.h>

void make_printable(char *text)
{
    size_t length = strlen(text);
    for (char *broken = text; broken;) {
        broken = (char *)u8_check((uint8_t *)broken, length - (size_t)(broken - text));
        if (broken)
            *broken = '?';
    }
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
}

bool problem_set(problem *error, problem_code code, const char *field, const char *format, ...)
{
    /* The values may point into the problem that this one replaces. */
    problem made = {.code = code};
    va_list values;
    va_start(values, format);
    vsnprintf(made.detail, sizeof made.detail, format, values);
    va_end(values);
    snprintf(made.field, sizeof made.field, "%s", field ? field : "");
    make_printable(made.detail);
    make_printable(made.field);
    *error = made;
    return false;
}

bool problem_out_of_memory(problem *error)
{
    return problem_set(error, PROBLEM_OVERLOADED, NULL, OUT_OF_MEMORY_DETAIL);
}

bool problem_too_large(problem *error, size_t limit, const char *setting)
{
    return problem_set(
        error, PROBLEM_TOO_LARGE, NULL,
        "the body is over the limit of %zu bytes; send less, or raise the setting %s", limit,
        setting);
}

bool problem_empty_body(problem *error)
{
    return problem_set(error, PROBLEM_BAD_JSON, NULL,
                       "the body is empty; send the parameters as one JSON object");
}

bool problem_prefix(problem *error, const char *prefix)
{
    return problem_set(error, error->code, error->field, "%s: %s", prefix, error->detail);
}
