/*
 * Turns the parameters of a query string or a command line into JSON values. Text that does not fit
 * its parameter's type stays text, so that arguments.c refuses it just as it would in JSON.
 */
#include "query/arguments.h"
#include "json/build.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool ends_number(const char *at)
{
    return *at == ',' || *at == '\0';
}

/* The next three give JSON's null for text of the wrong kind, and NULL when out of memory. */

/* Reads the number at *at, and moves *at past it. */
static json_node *number_from_text(const char **at)
{
    const char *text = *at;
    char *end;
    errno = 0;
    long long integer = strtoll(text, &end, 10);
    *at = end;
    if (end != text && ends_number(end) && errno == 0)
        return new_integer(integer);

    /* strtod alone would take "inf" and hexadecimal too. */
    size_t length = strspn(text, " 0123456789+-.eE");
    double real = strtod(text, &end);
    *at = end;
    bool is_number = length > 0 && end == text + length && ends_number(end) && isfinite(real);
    return is_number ? new_real(real) : new_null();
}

/* A list, from text such as "3,-2". */
static json_node *numbers_from_text(const char *text)
{
    json_node *numbers = new_list();
    do {
        json_node *number = number_from_text(&text);
        if (node_is(number, NODE_NULL))
            return number;
        if (!node_append(numbers, number))
            return NULL;
    } while (*text++ == ',');
    return numbers;
}

static json_node *plain_value(const parameter *declared, const char *text)
{
    switch (declared->type) {
    case PARAMETER_HEX:
    case PARAMETER_HEXES:
    case PARAMETER_POINTS:
    case PARAMETER_POINT3:
    case PARAMETER_PLACE:
    case PARAMETER_RECT:
    case PARAMETER_HEXTORS:
        return numbers_from_text(text);
    case PARAMETER_INTEGER:
    case PARAMETER_CONE_FACING:
    case PARAMETER_REAL:
        return strchr(text, ',') ? new_null() : number_from_text(&text);
    case PARAMETER_BOOLEAN:
    case PARAMETER_SIGHT:
        if (strcasecmp(text, "true") == 0)
            return new_boolean(true);
        return strcasecmp(text, "false") == 0 ? new_boolean(false) : new_null();
    default:
        return new_null();
    }
}

static bool is_json_text(const parameter *declared, const char *text)
{
    if (declared->type == PARAMETER_ROAD)
        return false;
    return text[0] == '{' || (text[0] == '[' && declared->type != PARAMETER_PROFILE);
}

static json_node *value_from_text(const parameter *declared, const char *text, problem *error)
{
    if (is_json_text(declared, text)) {
        json_node *parsed = parse_json(text, strlen(text), error);
        if (!parsed && error->code == PROBLEM_BAD_JSON)
            problem_set(error, error->code, declared->name, "%s: %s", declared->name,
                        error->detail);
        return parsed;
    }
    json_node *value = plain_value(declared, text);
    if (node_is(value, NODE_NULL))
        value = new_text(text);
    if (!value)
        problem_out_of_memory(error);
    return value;
}

static bool add_to_list(const parameter *declared, const char *text, json_node **list,
                        problem *error)
{
    if (!*list)
        *list = new_list();
    if (text[0] == '\0')
        return *list || problem_out_of_memory(error);
    json_node *value = value_from_text(declared, text, error);
    if (!value)
        return false;
    bool is_one_place =
        declared->type != PARAMETER_HEXTORS && node_is(node_element(value, 0), NODE_NUMBER);
    bool is_whole_list = node_is(value, NODE_LIST) && !is_one_place;
    bool added = is_whole_list ? node_append_all(*list, value) : node_append(*list, value);
    return added || problem_out_of_memory(error);
}

/* A parameter with `or_list` becomes a list when its name is repeated. */
static bool add_repeat(const parameter *declared, const char *text, json_node **value,
                       problem *error)
{
    if (!is_list_form(declared, *value)) {
        json_node *first = *value;
        *value = new_list();
        if (!node_append(*value, first))
            return problem_out_of_memory(error);
    }
    json_node *next = value_from_text(declared, text, error);
    return next && (node_append(*value, next) || problem_out_of_memory(error));
}

bool values_from_text(const query *asked, const text_parameter *texts, size_t count,
                      given_values *given, problem *error)
{
    for (size_t i = 0; i < count; i++) {
        int index = parameter_find(asked, texts[i].name, error);
        if (index < 0)
            return false;
        const parameter *declared = parameter_at(asked, index);
        json_node **value = &given->json[index];
        given->named |= parameter_bit(index);
        if (parameter_is_list(declared)) {
            if (!add_to_list(declared, texts[i].value, value, error))
                return false;
            continue;
        }
        if (*value && declared->or_list) {
            if (!add_repeat(declared, texts[i].value, value, error))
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
