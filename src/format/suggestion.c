#include "format/suggestion.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    COMPARED_BYTES = 24
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein distance between the starts of two names, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES);
    size_t b_length = strnlen(b, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t replaced = diagonal + differ;
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void suggestion_consider(suggestion *best, const char *name)
{
    size_t distance = edit_distance(best->wanted, name);
    /* Ties go by name, since the order of a map's things changes when it is stored and loaded. */
    if (!best->nearest || distance < best->distance ||
        (distance == best->distance && strcmp(name, best->nearest) < 0)) {
        best->nearest = name;
        best->distance = distance;
    }
}
