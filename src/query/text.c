/* Text that is not what its parameter takes is passed on as a string, for the reader to refuse. */
#include "query/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool ends_number(const char *at)
{
    return *at == ',' || *at == '\0';
}

/* The next three give JSON's null for text of the wrong kind, and NULL when out of memory. */

/* The number at *at, which moves past it. */
static json_t *number_from_text(const char **at)
{
    const char *text = *at;
    char *end;
    errno = 0;
    long long integer = strtoll(text, &end, 10);
    *at = end;
    if (end != text && ends_number(end) && errno == 0)
        return json_integer(integer);

    /* strtod alone would take "inf" and hexadecimal too. */
    size_t length = strspn(text, " 0123456789+-.eE");
    double real = strtod(text, &end);
    *at = end;
    bool is_number = length > 0 && end == text + length && ends_number(end) && isfinite(real);
    return is_number ? json_real(real) : json_null();
}

/* "3,-2" */
static json_t *numbers_from_text(const char *text)
{
    json_t *numbers = json_array();
    do {
        json_t *number = number_from_text(&text);
        if (json_is_null(number))
            return number;
        if (json_array_append_new(numbers, number) != 0)
            return NULL;
    } while (*text++ == ',');
    return numbers;
}

static json_t *plain_value(const parameter *declared, const char *text)
{
    switch (declared->type) {
    case PARAMETER_HEX:
    case PARAMETER_HEXES:
    case PARAMETER_POINTS:
    case PARAMETER_POINT3:
    case PARAMETER_PLACE:
    case PARAMETER_RECT:
        return numbers_from_text(text);
    case PARAMETER_INTEGER:
    case PARAMETER_REAL:
        return strchr(text, ',') ? json_null() : number_from_text(&text);
    case PARAMETER_BOOLEAN:
        if (strcasecmp(text, "true") == 0)
            return json_true();
        return strcasecmp(text, "false") == 0 ? json_false() : json_null();
    default:
        return json_null();
    }
}

static bool is_json_text(const parameter *declared, const char *text)
{
    if (declared->type == PARAMETER_ROAD)
        return false;
    return text[0] == '{' || (text[0] == '[' && declared->type != PARAMETER_PROFILE);
}

static json_t *value_from_text(const parameter *declared, const char *text, problem *error)
{
    if (is_json_text(declared, text)) {
        json_t *parsed = parse_json(text, strlen(text), error);
        if (!parsed && error->code == PROBLEM_BAD_JSON)
            problem_set(error, error->code, declared->name, "%s: %s", declared->name,
                        error->detail);
        return parsed;
    }
    json_t *value = plain_value(declared, text);
    if (json_is_null(value))
        value = json_string_nocheck(text);
    if (!value)
        problem_out_of_memory(error);
    return value;
}

static bool add_to_list(const parameter *declared, const char *text, json_t **list, problem *error)
{
    if (!*list)
        *list = json_array();
    if (text[0] == '\0')
        return *list || problem_out_of_memory(error);
    json_t *value = value_from_text(declared, text, error);
    if (!value)
        return false;
    bool is_whole_list = json_is_array(value) && !json_is_number(json_array_get(value, 0));
    int failed = is_whole_list ? json_array_extend(*list, value) : json_array_append(*list, value);
    return !failed || problem_out_of_memory(error);
}

bool values_from_text(const query *asked, const text_parameter *texts, size_t count,
                      given_values *given, problem *error)
{
    for (size_t i = 0; i < count; i++) {
        int index = parameter_find(asked, texts[i].name, error);
        if (index < 0)
            return false;
        const parameter *declared = parameter_at(asked, index);
        json_t **value = &given->json[index];
        if (parameter_is_list(declared)) {
            if (!add_to_list(declared, texts[i].value, value, error))
                return false;
            continue;
        }
        if (*value)
            return problem_set(error, PROBLEM_BAD_VALUE, declared->name,
                               "%s: given twice; it takes one value", declared->name);
        *value = value_from_text(declared, texts[i].value, error);
        if (!*value)
            return false;
    }
    return true;
}
