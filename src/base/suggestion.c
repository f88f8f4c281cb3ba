/*
 * Compares names by optimal string alignment distance, in which an edit adds, drops or changes a
 * character, or swaps two. A name is near if it needs at most two edits, and at most one for every
 * three characters. With so few, trying each edit is much faster than filling the usual table.
 */
#include "base/suggestion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

enum {
    EDITS_MAX = 2,
    CHARACTERS_PER_EDIT = 3,
    PREFIX_MIN = 3
};

static uint32_t fold_ascii(uint8_t byte)
{
    if (byte >= 'A' && byte <= 'Z')
        return (uint32_t)byte - 'A' + 'a';
    return byte == '-' || byte == ' ' ? '_' : byte;
}

/* False if the name is too long, or not UTF-8. */
static bool fold(const char *name, folded_name *folded)
{
    const uint8_t *at = (const uint8_t *)name;
    int length = 0;
    for (; *at; length++) {
        if (length == SUGGESTION_LENGTH_MAX)
            return false;
        if (*at < 0x80) {
            folded->characters[length] = fold_ascii(*at++);
            continue;
        }
        ucs4_t code;
        at = u8_next(&code, at);
        if (!at)
            return false;
        folded->characters[length] = uc_tolower(code);
    }
    folded->characters[length] = 0;
    folded->length = length;
    return true;
}

static int common_length(const uint32_t *a, const uint32_t *b)
{
    int length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static bool is_same(const uint32_t *a, const uint32_t *b)
{
    int common = common_length(a, b);
    return a[common] == b[common];
}

/* Whether that many edits can turn `a` into `b`. `surplus` is how much longer `a` is. */
static bool is_within(const uint32_t *a, const uint32_t *b, int surplus, int edits);

static inline bool rest_is_within(const uint32_t *a, const uint32_t *b, int surplus, int edits)
{
    return abs(surplus) <= edits && (edits == 0 ? is_same(a, b) : is_within(a, b, surplus, edits));
}

static bool is_within(const uint32_t *a, const uint32_t *b, int surplus, int edits)
{
    int common = common_length(a, b);
    a += common;
    b += common;
    if (!*a || !*b)
        return true;
    bool swapped = a[0] == b[1] && a[1] == b[0];
    return rest_is_within(a + 1, b + 1, surplus, edits - 1) ||
           rest_is_within(a + 1, b, surplus - 1, edits - 1) ||
           rest_is_within(a, b + 1, surplus + 1, edits - 1) ||
           (swapped && rest_is_within(a + 2, b + 2, surplus, edits - 1));
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static void consider_edits(suggestion *best, const char *name, const folded_name *known)
{
    const folded_name *wanted = &best->wanted;
    int surplus = wanted->length - known->length;
    int longer = surplus > 0 ? wanted->length : known->length;
    int edits = least(best->distance, longer / CHARACTERS_PER_EDIT);
    for (; rest_is_within(wanted->characters, known->characters, surplus, edits); edits--) {
        /* Ties go by name, since a map's things change order when it is stored and loaded. */
        if (!best->nearest || edits < best->distance || strcmp(name, best->nearest) < 0) {
            best->nearest = name;
            best->distance = edits;
        }
    }
}

static void consider_prefix(suggestion *best, const char *name, const folded_name *known)
{
    int shorter = least(best->wanted.length, known->length);
    if (shorter < PREFIX_MIN || common_length(best->wanted.characters, known->characters) < shorter)
        return;
    best->prefix_is_ambiguous |= best->by_prefix != NULL;
    best->by_prefix = name;
}

suggestion suggestion_for(const char *wanted)
{
    suggestion best = {.distance = EDITS_MAX};
    fold(wanted, &best.wanted); /* Its length stays 0 if that fails. */
    return best;
}

void suggestion_consider(suggestion *best, const char *name)
{
    if (best->count < SUGGESTION_CHOICES_MAX)
        best->choices[best->count] = name;
    best->count++;
    folded_name known;
    if (best->wanted.length == 0 || !fold(name, &known))
        return;
    consider_edits(best, name, &known);
    if (!best->nearest)
        consider_prefix(best, name, &known);
}

const char *suggestion_nearest(const suggestion *best)
{
    if (best->nearest)
        return best->nearest;
    return best->prefix_is_ambiguous ? NULL : best->by_prefix;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* False if there are none, or too many to list. */
static bool list_choices(const suggestion *best, advice *result)
{
    const char *sorted[SUGGESTION_CHOICES_MAX];
    if (best->count == 0 || best->count > SUGGESTION_CHOICES_MAX)
        return false;
    memcpy(sorted, best->choices, sizeof sorted);
    qsort(sorted, best->count, sizeof *sorted, by_text);
    const char *opening = best->count == 1 ? "the only choice is" : "the choices are";
    size_t length = 0;
    for (size_t i = 0; i < best->count && length < sizeof result->text; i++)
        length += (size_t)snprintf(result->text + length, sizeof result->text - length, "%s \"%s\"",
                                   i == 0 ? opening : ",", sorted[i]);
    return length < sizeof result->text;
}

advice suggestion_advice(const suggestion *best, const char *otherwise)
{
    advice result;
    const char *nearest = suggestion_nearest(best);
    if (nearest)
        snprintf(result.text, sizeof result.text, "did you mean \"%s\"?", nearest);
    else if (!list_choices(best, &result))
        snprintf(result.text, sizeof result.text, "%s", otherwise);
    return result;
}
