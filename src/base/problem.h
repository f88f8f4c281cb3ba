/* An error: a code for a program to match, and a message for a person to read. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

/* The priority of our constructors. A host may call libhexmap-json from one of its own. */
#define BEFORE_OTHER_CONSTRUCTORS 101

typedef enum problem_code {
    PROBLEM_BAD_JSON,
    PROBLEM_BAD_VALUE,
    PROBLEM_MISSING_PARAMETER,
    PROBLEM_UNKNOWN_PARAMETER,
    PROBLEM_OFF_MAP,
    PROBLEM_OVER_LIMIT,
    PROBLEM_NO_CURVE,
    PROBLEM_BAD_MAP,
    PROBLEM_BAD_REQUEST,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_READ_ONLY,
    PROBLEM_UNKNOWN_HOST,
    PROBLEM_UNKNOWN_MAP,
    PROBLEM_UNKNOWN_QUERY,
    PROBLEM_NOT_FOUND,
    PROBLEM_BAD_METHOD,
    PROBLEM_STALE_VERSION,
    PROBLEM_TOO_LARGE,
    PROBLEM_OVERLOADED,
    PROBLEM_TIMED_OUT,
    PROBLEM_STORE_UNAVAILABLE,
    PROBLEM_BEHIND,
    PROBLEM_CODE_COUNT
} problem_code;

/* Its text is always valid UTF-8 on one line, whatever was put into it. */
typedef struct problem {
    problem_code code;
    char field[256];   /* the name of the input at fault, or empty */
    char detail[1024]; /* what is wrong and how to put it right */
} problem;

/* These return false, so that a failing function can end with `return problem_set(...)`. */
bool problem_set(problem *error, problem_code code, const char *field, const char *format, ...)
    PRINTF_LIKE(4, 5);
bool problem_out_of_memory(problem *error);
bool problem_too_large(problem *error, size_t limit, const char *setting);
bool problem_empty_body(problem *error);

#define OUT_OF_MEMORY_DETAIL                                                                       \
    "there is not enough free memory for this; try again, ask for less or, in hexmapd, raise the " \
    "setting request-memory"

/* Puts "prefix: " before the detail: a file's name, say. */
bool problem_prefix(problem *error, const char *prefix);

/* Replaces control characters and broken UTF-8 with '?', so that users' text stays text. */
void make_printable(char *text);

#endif
