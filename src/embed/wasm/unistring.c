/* Decodes UTF-8, and looks up case and composition in a sorted table by binary search. */
#include "embed/wasm/unistring.h"

#include "embed/wasm/tables.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    SEQUENCE_MAX = 4,
    REPLACEMENT_CHARACTER = 0xfffd,
    SURROGATE_FIRST = 0xd800,
    SURROGATE_COUNT = 0x800
};

/* A Korean syllable is a leading consonant, a vowel and perhaps a trailing consonant. */
enum {
    LEADING_FIRST = 0x1100,
    LEADING_COUNT = 19,
    VOWEL_FIRST = 0x1161,
    VOWEL_COUNT = 21,
    TRAILING_FIRST = 0x11a8,
    TRAILING_COUNT = 27,
    SYLLABLES_FOR_A_VOWEL = TRAILING_COUNT + 1
};

static bool is_among(ucs4_t code, ucs4_t first, ucs4_t count)
{
    return code >= first && code < first + count;
}

/* Gives the length of the character at `text`, or 0 if it is not valid or is longer than `room`. */
static size_t decode(const uint8_t *text, size_t room, ucs4_t *code)
{
    static const ucs4_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80)
        return 1;
    size_t length = 0;
    while (*code & 0x80U >> length)
        length++;
    if (length == 1 || length > SEQUENCE_MAX || length > room)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3fU);
    }
    bool is_valid = *code >= least_of_length[length] && *code < CODE_POINT_COUNT &&
                    !is_among(*code, SURROGATE_FIRST, SURROGATE_COUNT);
    return is_valid ? length : 0;
}

const uint8_t *u8_check(const uint8_t *text, size_t length)
{
    for (const uint8_t *end = text + length; text < end;) {
        ucs4_t code;
        size_t used = decode(text, (size_t)(end - text), &code);
        if (used == 0)
            return text;
        text += used;
    }
    return NULL;
}

const uint8_t *u8_next(ucs4_t *code, const uint8_t *text)
{
    size_t used = decode(text, SEQUENCE_MAX, code);
    if (used == 0)
        *code = REPLACEMENT_CHARACTER;
    return used > 0 && *code != 0 ? text + used : NULL;
}

size_t u8_mbsnlen(const uint8_t *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += (text[i] & 0xc0) != 0x80;
    return count;
}

int u8_uctomb(uint8_t *text, ucs4_t code, ptrdiff_t room)
{
    static const uint8_t lead_of_length[] = {0, 0, 0xc0, 0xe0, 0xf0};
    int length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (length > room)
        return -2;
    for (int i = length - 1; i > 0; i--, code >>= 6)
        text[i] = (uint8_t)(0x80 | (code & 0x3f));
    text[0] = (uint8_t)(lead_of_length[length] | code);
    return length;
}

/* The WebAssembly has only one thread. */
static void decode_table_once(void)
{
    static bool is_decoded;
    for (size_t i = 1; !is_decoded && i < unicode_mapping_count; i++) {
        unicode_mappings[i].first += unicode_mappings[i - 1].first;
        unicode_mappings[i].second += unicode_mappings[i - 1].second;
        unicode_mappings[i].result += unicode_mappings[i - 1].result;
    }
    is_decoded = true;
}

static ucs4_t look_up(ucs4_t first, ucs4_t second, ucs4_t otherwise)
{
    decode_table_once();
    const unicode_mapping wanted = {.first = first, .second = second};
    const unicode_mapping *found =
        bsearch(&wanted, unicode_mappings, unicode_mapping_count, sizeof wanted, compare_mappings);
    return found ? found->result : otherwise;
}

ucs4_t uc_tolower(ucs4_t code)
{
    return look_up(code, 0, code);
}

ucs4_t uc_composition(ucs4_t first, ucs4_t second)
{
    if (is_among(first, LEADING_FIRST, LEADING_COUNT) &&
        is_among(second, VOWEL_FIRST, VOWEL_COUNT)) {
        ucs4_t pair = (first - LEADING_FIRST) * VOWEL_COUNT + second - VOWEL_FIRST;
        return SYLLABLE_FIRST + pair * SYLLABLES_FOR_A_VOWEL;
    }
    if (is_among(first, SYLLABLE_FIRST, SYLLABLE_COUNT) &&
        (first - SYLLABLE_FIRST) % SYLLABLES_FOR_A_VOWEL == 0 &&
        is_among(second, TRAILING_FIRST, TRAILING_COUNT))
        return first + 1 + second - TRAILING_FIRST;
    /* No ASCII character joins the one before it, which spares most grids the search. */
    return second < 0x80 ? 0 : look_up(first, second, 0);
}
