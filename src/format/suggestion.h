/* Finds the known name that is most like a mistyped one. */
#ifndef FORMAT_SUGGESTION_H
#define FORMAT_SUGGESTION_H

#include <stddef.h>

/* Start with {.wanted = name}. */
typedef struct suggestion {
    const char *wanted;
    const char *nearest; /* NULL until a name has been considered */
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *best, const char *name);

#endif
