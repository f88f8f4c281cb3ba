/* Finds and converts the values of properties. */
#include "format/import/property.h"

#include "json/field.h"
#include "json/rewrite.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && end[strspn(end, " ")] == '\0' && isfinite(*number);
}

static bool spells(const char *key, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            key += *key == '_' || *key == ' ' || *key == '-';
        else if (strncasecmp(key++, name, 1) != 0)
            return false;
    }
    return *key == '\0';
}

static field member_that_spells(const field *properties, const char *name)
{
    FOR_EACH_MEMBER (property, properties) {
        if (spells(property.key, name) &&
            !(field_is(&property, NODE_TEXT) && node_span(property.json).length == 0))
            return property;
    }
    return (field){0};
}

/* Only its `key` and `json` may be used. Both are NULL if it is missing. */
static field find_member(json_node *properties, const char *name)
{
    field all = field_root(properties, NULL);
    field found = member_that_spells(&all, name);
    if (found.json || strcmp(name, "cost") != 0)
        return found;
    found = member_that_spells(&all, "move_cost");
    return found.json ? found : member_that_spells(&all, "movement_cost");
}

const char *find_property_key(json_node *properties, const char *name)
{
    return find_member(properties, name).key;
}

json_node *find_property(json_node *properties, const char *name)
{
    return find_member(properties, name).json;
}

json_node *find_nested_property(json_node *properties, const char *path)
{
    json_node *value = node_member(properties, path);
    for (const char *dot = strchr(path, '.'); dot && !value; dot = strchr(dot + 1, '.')) {
        json_node *inner = node_member_by_span(properties, (text_span){path, (size_t)(dot - path)});
        if (node_is(inner, NODE_OBJECT))
            value = find_nested_property(inner, dot + 1);
    }
    return value;
}

const char *property_text(json_node *value, arena *memory)
{
    return node_is(value, NODE_TEXT) ? node_text(value) : json_as_text(value, memory);
}

int32_t property_integer(const json_node *value, int32_t min, int32_t max, int32_t fallback)
{
    if (!value)
        return fallback;
    double number = node_number(value);
    bool is_number = node_is(value, NODE_TEXT) ? parse_number(node_text(value), &number)
                                               : node_is(value, NODE_NUMBER);
    bool fits = is_number && number >= min && number <= max && number == trunc(number);
    return fits ? (int32_t)number : PROPERTY_INVALID;
}

int32_t property_flag(const json_node *value, int32_t fallback)
{
    static const char *const words[] = {"false", "true", "no", "yes"};
    if (node_is(value, NODE_BOOLEAN))
        return node_is_true(value);
    for (size_t i = 0; node_is(value, NODE_TEXT) && i < COUNT_OF(words); i++)
        if (strcasecmp(node_text(value), words[i]) == 0)
            return (int32_t)(i % 2);
    return property_integer(value, 0, 1, fallback);
}
