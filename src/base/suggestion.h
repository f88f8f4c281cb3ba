/*
 * Finds the known name that a mistyped one was meant to be, if any is near. The answer does not
 * depend on the order in which the names are considered.
 */
#ifndef BASE_SUGGESTION_H
#define BASE_SUGGESTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SUGGESTION_LENGTH_MAX = 100, /* characters; a longer name is near to nothing */
    SUGGESTION_CHOICES_MAX = 12
};

/* A name's characters in lower case, with hyphens and spaces as underscores, and then a 0. */
typedef struct folded_name {
    int length;
    uint32_t characters[SUGGESTION_LENGTH_MAX + 1];
} folded_name;

/* A search in progress. The names that it has considered must outlive it. */
typedef struct suggestion {
    folded_name wanted;
    const char *nearest;
    int distance;
    const char *by_prefix; /* one that starts with the wanted name, or that it starts with */
    bool prefix_is_ambiguous;
    const char *choices[SUGGESTION_CHOICES_MAX];
    size_t count;
} suggestion;

suggestion suggestion_for(const char *wanted);
void suggestion_consider(suggestion *best, const char *name);

/* NULL if no name is near. */
const char *suggestion_nearest(const suggestion *best);

typedef struct advice {
    char text[640];
} advice;

/* `did you mean "NAME"?`; failing that, the choices if they are few; failing that, `otherwise`. */
advice suggestion_advice(const suggestion *best, const char *otherwise);

#endif
