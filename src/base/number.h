/* Writes numbers as text, much faster than printf does. Replies are mostly numbers. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdint.h>
#include <string.h>

enum {
    NUMBER_TEXT_MAX = 48, /* the room that each function needs; it may overwrite all of it */
    SMALL_INTEGER_MIN = -4096,
    SMALL_INTEGER_MAX = 4096
};

typedef struct small_integer {
    char text[7];
    uint8_t length;
} small_integer;

extern small_integer small_integers[SMALL_INTEGER_MAX - SMALL_INTEGER_MIN + 1];

/* Each writes at `at`, with no terminator, and returns the end. */
char *put_large_integer(char *at, int64_t value);

static inline char *put_integer(char *at, int64_t value)
{
    if (value < SMALL_INTEGER_MIN || value > SMALL_INTEGER_MAX)
        return put_large_integer(at, value);
    const small_integer *known = &small_integers[value - SMALL_INTEGER_MIN];
    size_t length = known->length;
    memcpy(at, known, sizeof *known);
    return at + length;
}

/* A finite value, in 15 digits or fewer if those read back exactly, and else in 17. */
char *put_real(char *at, double value);

#endif
