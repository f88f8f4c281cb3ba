/* Parses and prints the values of settings: flags, text, lists, and numbers with units. */
#include "daemon/settings/value.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef struct unit {
    const char *symbol;
    int64_t size;
} unit;

/* Largest first. A number is written in the first unit that divides it. */
static const unit byte_units[] = {
    {"G", 1 << 30},  {"GiB", 1 << 30}, {"GB", 1 << 30},  {"M", 1 << 20},  {"MiB", 1 << 20},
    {"MB", 1 << 20}, {"K", 1 << 10},   {"KiB", 1 << 10}, {"KB", 1 << 10}, {"", 1},
};
static const unit time_units[] = {{"", SECOND}, {"s", SECOND}, {"ms", MILLISECOND}};
static const unit no_units[] = {{"", 1}};

typedef struct quantity {
    const char *name;
    const unit *units;
    size_t unit_count;
} quantity;

/* A type that is not a number has no units. */
static const quantity quantities[SETTING_LIST + 1] = {
    [SETTING_COUNT] = {"a whole number", no_units, COUNT_OF(no_units)},
    [SETTING_BYTES] = {"a size", byte_units, COUNT_OF(byte_units)},
    [SETTING_SECONDS] = {"seconds", time_units, COUNT_OF(time_units)},
};

static void *value_of(const setting *which, settings *all)
{
    return (char *)all + which->offset;
}

/* Empty unless the setting is a number. */
static setting_text number_text(const setting *which, int64_t number)
{
    setting_text result = {""};
    const quantity *kind = &quantities[which->type];
    for (size_t i = 0; i < kind->unit_count && !result.text[0]; i++) {
        const unit *in = &kind->units[i];
        if (number % in->size == 0)
            snprintf(result.text, sizeof result.text, "%lld%s", (long long)(number / in->size),
                     number == 0 ? "" : in->symbol);
    }
    return result;
}

setting_text setting_default_text(const setting *which)
{
    return number_text(which, which->usual);
}

void setting_reset(const setting *which, settings *all)
{
    if (quantities[which->type].units)
        *(int64_t *)value_of(which, all) = which->usual;
}

/* NaN unless the text is a number, followed by one of the quantity's units. */
static double measure(const quantity *kind, const char *text)
{
    char *suffix;
    double number = strtod(text, &suffix);
    for (size_t i = 0; i < kind->unit_count && suffix != text; i++)
        if (strcasecmp(kind->units[i].symbol, suffix + strspn(suffix, " ")) == 0)
            return number * (double)kind->units[i].size;
    return NAN;
}

static bool parse_number(const setting *which, const char *text, int64_t *result, problem *error)
{
    const quantity *kind = &quantities[which->type];
    double number = measure(kind, text);
    bool is_in_range = number >= (double)which->min && number <= (double)which->max;
    if (!is_in_range || (which->type == SETTING_COUNT && number != trunc(number)))
        return problem_set(
            error, PROBLEM_BAD_VALUE, NULL, "expected %s from %s to %s, not \"%.60s\"", kind->name,
            number_text(which, which->min).text, number_text(which, which->max).text, text);
    *result = llround(number);
    return true;
}

static bool parse_flag(const char *text, bool *result, problem *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *result = i % 2 == 1;
            return true;
        }
    }
    return problem_set(error, PROBLEM_BAD_VALUE, NULL, "expected true or false, not \"%.60s\"",
                       text);
}

static bool replace_text(char **value, const char *text, problem *error)
{
    free(*value);
    *value = strdup(text);
    return *value || problem_out_of_memory(error);
}

bool setting_parse(const setting *which, const char *text, settings *all, problem *error)
{
    if (text[0] == '\0')
        return problem_set(error, PROBLEM_BAD_VALUE, NULL, "empty; give a value, or leave it out");
    if (which->check && !which->check(text, error))
        return false;
    void *value = value_of(which, all);
    switch (which->type) {
    case SETTING_FLAG:
        return parse_flag(text, value, error);
    case SETTING_TEXT:
        return replace_text(value, text, error);
    case SETTING_LIST:
        return text_list_add(value, text, error);
    default:
        return parse_number(which, text, value, error);
    }
}

void setting_clear(const setting *which, settings *all)
{
    if (which->type == SETTING_TEXT) {
        char **text = value_of(which, all);
        free(*text);
        *text = NULL;
    } else if (which->type == SETTING_LIST) {
        text_list_free(value_of(which, all));
    }
}
