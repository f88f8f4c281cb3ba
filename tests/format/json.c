#include "base/arena.h"
#include "base/number.h"
#include "support/random.h"
#include "support/suite.h"

#include "json/node.h"
#include "json/write.h"
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *real_text(double value)
{
    static char text[NUMBER_TEXT_MAX + 1];
    *put_real(text, value) = '\0';
    return text;
}

START_TEST(reals_read_back_exactly)
{
    uint64_t seed = 1;
    for (int i = 0; i < 300000; i++) {
        double value = ldexp(random_real(&seed, -1, 1), random_between(&seed, -30, 60));
        if (i % 3 == 0)
            value = nextafter(pow(10, random_between(&seed, -7, 17)), i % 2 ? 0 : INFINITY);
        EXPECT(strtod(real_text(value), NULL) == value, "%.17g gave %s", value, real_text(value));
    }
}
END_TEST

START_TEST(short_decimals_stay_short)
{
    const char *const texts[] = {"0.1",    "-2.5",   "3",   "0.00001",          "1e-07",
                                 "1e+300", "100.01", "0.3", "123456789012.345", "-0.007"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_str_eq(real_text(strtod(texts[i], NULL)), texts[i]);
    ck_assert_str_eq(real_text(-0.0), "0");
}
END_TEST

START_TEST(integers_match_printf)
{
    uint64_t seed = 2;
    for (int64_t i = -20000; i < 40000; i++) {
        int64_t value = i < 20000 ? i : (int64_t)random_next(&seed) >> (i % 64);
        char expected[NUMBER_TEXT_MAX];
        char text[NUMBER_TEXT_MAX + 1];
        snprintf(expected, sizeof expected, "%" PRId64, value);
        *put_integer(text, value) = '\0';
        EXPECT(strcmp(text, expected) == 0, "%s gave %s", expected, text);
    }
}
END_TEST

START_TEST(any_text_survives_writing)
{
    char text[160] = "h\xc3\xa9 \xf0\x9f\x8c\xb2";
    size_t length = strlen(text);
    for (int byte = 1; byte < 128; byte++)
        text[length++] = (char)byte;
    writer out = {0};
    write_string(&out, text);
    writer_finish(&out);
    json_t *json = json_loadb(out.data, out.length, JSON_DECODE_ANY, NULL);
    ck_assert_str_eq(json_string_value(json), text);
    json_decref(json);
    writer_free(&out);
}
END_TEST

START_TEST(a_problem_is_printable_whatever_goes_in)
{
    problem error;
    problem_set(&error, PROBLEM_BAD_VALUE, "a\xff", "%s", "\xc3\xa9\n\x1b\xc3");
    ck_assert_str_eq(error.field, "a?");
    ck_assert_str_eq(error.detail, "\xc3\xa9???");
}
END_TEST

START_TEST(a_spent_budget_stops_parsing_and_writing_and_is_given_back)
{
    memory_quota memory = {.limit = 200000};
    writer text = {0};
    write_format(&text, "[\"%*s\"]", 300000, "");

    arena pool = {.memory = &memory};
    problem error;
    arena_enter(&pool);
    ck_assert_ptr_null(parse_json(text.data, text.length, &error));
    ck_assert_int_eq(error.code, PROBLEM_OVERLOADED);
    arena_leave(&pool);
    arena_free(&pool);

    writer out = {.memory = &memory};
    for (int i = 0; i < 100000; i++)
        write_integer(&out, i);
    ck_assert(out.failed);
    ck_assert_uint_eq(atomic_load(&memory.used), 0);
    writer_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reals_read_back_exactly);
    tcase_add_test(tests, short_decimals_stay_short);
    tcase_add_test(tests, integers_match_printf);
    tcase_add_test(tests, any_text_survives_writing);
    tcase_add_test(tests, a_problem_is_printable_whatever_goes_in);
    tcase_add_test(tests, a_spent_budget_stops_parsing_and_writing_and_is_given_back);
}
