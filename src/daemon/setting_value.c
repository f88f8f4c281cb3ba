#include "daemon/setting_value.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef struct unit {
    char symbol[4];
    int64_t size; /* 0 ends a list */
} unit;

/* Largest first. A number is written in the first unit that divides it. */
static const unit byte_units[] = {
    {"G", 1 << 30},   {"GiB", 1 << 30}, {"GB", 1 << 30}, {"M", 1 << 20},
    {"MiB", 1 << 20}, {"MB", 1 << 20},  {"K", 1 << 10},  {"KiB", 1 << 10},
    {"KB", 1 << 10},  {"", 1},          {"", 0},
};
static const unit time_units[] = {{"", SECOND}, {"s", SECOND}, {"ms", MILLISECOND}, {"", 0}};
static const unit no_units[] = {{"", 1}, {"", 0}};

/* NULL unless the setting is a number. */
static const unit *units_of(const setting *which)
{
    switch (which->type) {
    case SETTING_BYTES:
        return byte_units;
    case SETTING_SECONDS:
        return time_units;
    case SETTING_COUNT:
        return no_units;
    default:
        return NULL;
    }
}

static void *value_of(const setting *which, settings *all)
{
    return (char *)all + which->offset;
}

static setting_text number_text(const setting *which, int64_t number)
{
    setting_text result = {""};
    const unit *in = units_of(which);
    while (number == 0 ? in->symbol[0] != '\0' : number % in->size != 0)
        in++;
    snprintf(result.text, sizeof result.text, "%lld%s", (long long)(number / in->size), in->symbol);
    return result;
}

setting_text setting_default_text(const setting *which)
{
    return units_of(which) ? number_text(which, which->usual) : (setting_text){""};
}

void setting_reset(const setting *which, settings *all)
{
    if (units_of(which))
        *(int64_t *)value_of(which, all) = which->usual;
}

static bool parse_number(const setting *which, const char *text, int64_t *result, problem *error)
{
    char *suffix;
    double number = strtod(text, &suffix);
    const unit *in = units_of(which);
    while (in->size && strcasecmp(in->symbol, suffix + strspn(suffix, " ")) != 0)
        in++;
    number *= (double)in->size;
    if (suffix == text || !in->size || !(number >= (double)which->min) ||
        number > (double)which->max || (which->type == SETTING_COUNT && number != trunc(number)))
        return problem_set(
            error, PROBLEM_BAD_VALUE, NULL, "expected %s from %s to %s, not \"%.60s\"",
            which->type == SETTING_BYTES     ? "a size"
            : which->type == SETTING_SECONDS ? "seconds"
                                             : "a whole number",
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
