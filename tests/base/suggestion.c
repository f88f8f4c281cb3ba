/* Suggestions: examples, and seeded names against the full table of edit distances. */
#include "base/suggestion.h"

#include "base/problem.h"
#include "support/random.h"
#include "support/suite.h"

static const char *const known[] = {"fork", "public", "max_up", "max_down", "cost",     "radius",
                                    "café", "森林",   "to",     "ford",     "elevation"};

static const struct {
    const char *typed, *meant;
} examples[] = {
    {"ttl", NULL},        {"cots", "cost"},
    {"MAX-UP", "max_up"}, {"raduis", "radius"},
    {"for", "ford"},      {"elev", "elevation"},
    {"max", NULL},        {"radius_max", "radius"},
    {"cafe", "café"},     {"CAFÉ", "café"},
    {"沙漠", NULL},       {"go", NULL},
    {"tomorrow", NULL},   {"", NULL},
    {"cos\xff", NULL},    {"private", NULL},
};

START_TEST(only_what_is_near_is_suggested)
{
    suggestion best = suggestion_for(examples[_i].typed);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggestion_consider(&best, known[i]);
    ck_assert_pstr_eq(suggestion_nearest(&best), examples[_i].meant);
}
END_TEST

START_TEST(choices_are_listed_while_they_are_few)
{
    suggestion best = suggestion_for("ttl");
    ck_assert_str_eq(suggestion_advice(&best, "else").text, "else");
    suggestion_consider(&best, "public");
    ck_assert_str_eq(suggestion_advice(&best, "else").text, "the only choice is \"public\"");
    suggestion_consider(&best, "fork");
    ck_assert_str_eq(suggestion_advice(&best, "else").text, "the choices are \"fork\", \"public\"");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggestion_consider(&best, known[i]);
    ck_assert_str_eq(suggestion_advice(&best, "else").text, "else");
}
END_TEST

enum {
    LONGEST = 9,
    NAMES = 6
};

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int distance(const char *a, const char *b)
{
    int table[LONGEST + 1][LONGEST + 1] = {{0}};
    int rows = (int)strlen(a);
    int columns = (int)strlen(b);
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int edits = i + j;
            if (i > 0 && j > 0)
                edits = least(least(table[i - 1][j], table[i][j - 1]) + 1,
                              table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits = least(edits, table[i - 2][j - 2] + 1);
            table[i][j] = edits;
        }
    }
    return table[rows][columns];
}

static const char *slow_nearest(const char *typed, char names[NAMES][LONGEST + 1])
{
    const char *nearest = NULL;
    const char *by_prefix = NULL;
    int prefixes = 0;
    for (int i = 0; i < NAMES; i++) {
        int shorter = least((int)strlen(typed), (int)strlen(names[i]));
        int longer = (int)(strlen(typed) + strlen(names[i])) - shorter;
        int edits = distance(typed, names[i]);
        int gain = nearest ? distance(typed, nearest) - edits : 1;
        if (edits <= least(2, longer / 3) &&
            (gain > 0 || (gain == 0 && strcmp(names[i], nearest) < 0)))
            nearest = names[i];
        if (shorter >= 3 && strncmp(typed, names[i], (size_t)shorter) == 0) {
            by_prefix = names[i];
            prefixes++;
        }
    }
    return !nearest && prefixes == 1 ? by_prefix : nearest;
}

static void random_name(uint64_t *seed, char *name)
{
    for (int length = random_between(seed, 1, LONGEST); length > 0; length--)
        *name++ = (char)random_between(seed, 'a', 'c');
    *name = '\0';
}

START_TEST(suggestions_match_the_full_table_in_any_order)
{
    uint64_t seed = 1;
    for (int round = 0; round < 30000; round++) {
        char typed[LONGEST + 1];
        char names[NAMES][LONGEST + 1];
        random_name(&seed, typed);
        for (int i = 0; i < NAMES; i++)
            random_name(&seed, names[i]);
        suggestion best = suggestion_for(typed);
        for (int i = 0; i < NAMES; i++)
            suggestion_consider(&best, names[(i + round) % NAMES]);
        const char *fast = suggestion_nearest(&best);
        const char *slow = slow_nearest(typed, names);
        EXPECT(fast == slow || (fast && slow && strcmp(fast, slow) == 0), "round %d", round);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_is_near_is_suggested, 0, COUNT_OF(examples));
    tcase_add_test(tests, choices_are_listed_while_they_are_few);
    tcase_add_test(tests, suggestions_match_the_full_table_in_any_order);
}
