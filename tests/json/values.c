/* Tests of writing, parsing, walking and building JSON values. */
#include "base/arena.h"
#include "base/number.h"
#include "support/random.h"
#include "support/suite.h"
#include "json/build.h"
#include "json/field.h"
#include "json/rewrite.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static arena nodes;

static void enter_arena(void)
{
    arena_enter(&nodes);
}

static void free_arena(void)
{
    arena_leave(&nodes);
    arena_free(&nodes);
}

static json_node *parse(const char *text)
{
    problem error;
    json_node *node = parse_json(text, strlen(text), &error);
    ck_assert_ptr_nonnull(node);
    return node;
}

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

START_TEST(hexes_by_rows_give_the_same_text)
{
    static const int32_t spreads[] = {3, 120, 5000, 16 * HEXMAP_COORD_MAX};
    uint64_t seed = 3;
    for (size_t trial = 0; trial < 400; trial++) {
        hexmap_hex hexes[300];
        size_t count = trial % (COUNT_OF(hexes) + 1);
        int32_t spread = spreads[random_next(&seed) % COUNT_OF(spreads)];
        for (size_t i = 0; i < count; i++) {
            int32_t q = (int32_t)(random_next(&seed) % (uint64_t)(2 * spread)) - spread;
            int32_t r = (int32_t)(random_next(&seed) % (uint64_t)(2 * spread)) - spread;
            hexes[i] = (hexmap_hex){q, i > 0 && random_next(&seed) % 4 > 0 ? hexes[i - 1].r : r};
        }
        for (hexmap_coords coords = 0; coords < HEXMAP_COORDS_COUNT; coords++) {
            writer plain = {0}, by_rows = {0};
            write_hexes(&plain, hexes, count, coords);
            write_hex_rows(&by_rows, hexes, count, coords);
            EXPECT(plain.length == by_rows.length &&
                       memcmp(plain.data, by_rows.data, plain.length) == 0,
                   "trial %zu in %s", trial, hexmap_coords_name(coords));
            writer_free(&plain);
            writer_free(&by_rows);
        }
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
    problem error;
    ck_assert_str_eq(node_text(parse_json(out.data, out.length, &error)), text);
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

START_TEST(a_spent_quota_stops_parsing_and_writing_and_is_given_back)
{
    memory_quota memory = {.limit = 200000};
    writer text = {0};
    write_format(&text, "[\"%*s\"]", 300000, "");

    arena limited = {.quota = &memory};
    problem error;
    arena_enter(&limited);
    ck_assert_ptr_null(parse_json(text.data, text.length, &error));
    ck_assert_int_eq(error.code, PROBLEM_OVERLOADED);
    arena_leave(&limited);
    arena_free(&limited);

    writer out = {.quota = &memory};
    for (int i = 0; i < 100000; i++)
        write_integer(&out, i);
    ck_assert(out.failed);
    ck_assert_uint_eq(atomic_load(&memory.used), 0);
    writer_free(&text);
}
END_TEST

START_TEST(a_missing_or_unsuitable_member_gives_the_fallback)
{
    json_node *object = parse("{\"text\": \"7\", \"whole\": 3.0, \"half\": 0.5, \"none\": null}");
    ck_assert_str_eq(member_text(object, "text", "x"), "7");
    ck_assert_str_eq(member_text(object, "whole", "x"), "x");
    ck_assert_int_eq(member_integer(object, "whole", -1), 3);
    ck_assert_int_eq(member_integer(object, "half", -1), -1);
    ck_assert_double_eq(member_number(object, "half", -1), 0.5);
    ck_assert_double_eq(member_number(object, "text", -1), -1);
    ck_assert(node_is(node_member(object, "none"), NODE_NULL));
    ck_assert(node_is(node_element(node_member(object, "other"), 0), NODE_MISSING));
}
END_TEST

START_TEST(loops_keep_the_written_order_and_skip_other_kinds)
{
    problem error;
    field root = field_root(parse("{\"z\": [1, null], \"\": {\"k\": 2}, \"a\": [3]}"), &error);
    const char *visited = "";
    FOR_EACH_MEMBER (member, &root) {
        FOR_EACH_ELEMENT (element, &member)
            visited = arena_format(&nodes, "%s %s[%zu]", visited, member.key, element.index);
        FOR_EACH_MEMBER (inner, &member)
            visited = arena_format(&nodes, "%s .%s", visited, inner.key);
    }
    ck_assert_str_eq(visited, " z[0] z[1] .k a[0]");
}
END_TEST

START_TEST(a_shared_node_outlives_its_removal_from_one_place)
{
    json_node *list = LIST_OF(new_integer(1), new_text("two"), new_boolean(false));
    json_node *object = OBJECT_OF({"first", list}, {"second", list}, {"third", list});
    ck_assert(node_put(object, "first", new_null()));
    ck_assert_ptr_eq(node_take(object, "second"), list);
    ck_assert_str_eq(json_as_text(object, &nodes), "{\"first\":null,\"third\":[1,\"two\",false]}");
}
END_TEST

START_TEST(a_failed_node_fails_whatever_holds_it)
{
    ck_assert_ptr_null(OBJECT_OF({"list", LIST_OF(new_integer(1), NULL)}));
    ck_assert(!node_put(NULL, "key", new_null()));
    ck_assert(!node_append_all(new_list(), NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_arena, free_arena);
    tcase_add_test(tests, a_missing_or_unsuitable_member_gives_the_fallback);
    tcase_add_test(tests, loops_keep_the_written_order_and_skip_other_kinds);
    tcase_add_test(tests, a_shared_node_outlives_its_removal_from_one_place);
    tcase_add_test(tests, a_failed_node_fails_whatever_holds_it);
    tcase_add_test(tests, reals_read_back_exactly);
    tcase_add_test(tests, short_decimals_stay_short);
    tcase_add_test(tests, integers_match_printf);
    tcase_add_test(tests, hexes_by_rows_give_the_same_text);
    tcase_add_test(tests, any_text_survives_writing);
    tcase_add_test(tests, a_problem_is_printable_whatever_goes_in);
    tcase_add_test(tests, a_spent_quota_stops_parsing_and_writing_and_is_given_back);
}
