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
    return problem_set(error, PROBLEM_OVERLOADED, NULL,
                       "there is not enough free memory for this; try again, ask for less or, in "
                       "hexmapd, raise the setting request-memory");
}

bool problem_prefix(problem *error, const char *prefix)
{
    return problem_set(error, error->code, error->field, "%s: %s", prefix, error->detail);
}
