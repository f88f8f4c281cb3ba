/* The WebAssembly build's stand-in for libunistring, against the real one. */
#include "support/suite.h"

#include <string.h>
#include <unicase.h>
#include <uninorm.h>
#include <unistr.h>

#define u8_check our_check
#define u8_next our_next
#define u8_mbsnlen our_mbsnlen
#define u8_uctomb our_uctomb
#define uc_tolower our_tolower
#define uc_composition our_composition
#include "embed/wasm/unistring.c" // NOLINT(bugprone-suspicious-include)
#undef u8_check
#undef u8_next
#undef u8_mbsnlen
#undef u8_uctomb
#undef uc_tolower
#undef uc_composition

START_TEST(every_character_has_the_same_lower_case)
{
    for (ucs4_t code = 0; code < CODE_POINT_COUNT; code++)
        if (our_tolower(code) != uc_tolower(code))
            ck_abort_msg("U+%04X", code);
}
END_TEST

START_TEST(every_character_is_written_and_counted_the_same)
{
    for (ucs4_t code = 0; code < CODE_POINT_COUNT; code++) {
        uint8_t ours[SEQUENCE_MAX] = {0};
        uint8_t theirs[SEQUENCE_MAX] = {0};
        int length = u8_uctomb(theirs, code, SEQUENCE_MAX);
        if (length > 0 &&
            (our_uctomb(ours, code, length - 1) != -2 || our_uctomb(ours, code, length) != length ||
             memcmp(ours, theirs, sizeof ours) != 0 || our_mbsnlen(ours, (size_t)length) != 1))
            ck_abort_msg("U+%04X", code);
    }
}
END_TEST

static void compare_composition(ucs4_t first, ucs4_t second)
{
    if (our_composition(first, second) != uc_composition(first, second))
        ck_abort_msg("U+%04X U+%04X", first, second);
}

START_TEST(every_pair_that_composes_and_its_neighbours_compose_the_same)
{
    for (ucs4_t code = 0; code < CODE_POINT_COUNT; code++) {
        ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
        if (uc_canonical_decomposition(code, parts) != 2)
            continue;
        compare_composition(code, parts[1]);
        compare_composition(parts[0], 0);
        for (ucs4_t first = parts[0] - 1; first <= parts[0] + 1; first++)
            for (ucs4_t second = parts[1] - 1; second <= parts[1] + 1; second++)
                compare_composition(first, second);
    }
}
END_TEST

START_TEST(valid_and_broken_bytes_decode_the_same)
{
    static const uint8_t tails[] = {0, 'a', 0x80, 0xbf, 0xc2};
    for (unsigned start = 0; start <= UINT16_MAX; start++)
        for (size_t i = 0; i < COUNT_OF(tails) * COUNT_OF(tails); i++) {
            const uint8_t text[] = {(uint8_t)(start >> 8), (uint8_t)start,
                                    tails[i / COUNT_OF(tails)], tails[i % COUNT_OF(tails)], 0};
            ucs4_t ours;
            ucs4_t theirs;
            bool same = our_next(&ours, text) == u8_next(&theirs, text) && ours == theirs;
            for (size_t length = 0; length < sizeof text; length++)
                same = same && our_check(text, length) == u8_check(text, length);
            if (!same)
                ck_abort_msg("%02x %02x %02x %02x", text[0], text[1], text[2], text[3]);
        }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_character_has_the_same_lower_case);
    tcase_add_test(tests, every_character_is_written_and_counted_the_same);
    tcase_add_test(tests, every_pair_that_composes_and_its_neighbours_compose_the_same);
    tcase_add_test(tests, valid_and_broken_bytes_decode_the_same);
}
