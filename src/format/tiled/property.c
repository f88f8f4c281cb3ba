#include "format/tiled/property.h"

#include "json/rewrite.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

const char *text_member(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? text : fallback;
}

bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && end[strspn(end, " ")] == '\0' && isfinite(*number);
}

const char *kind_of(const json_t *owner)
{
    return text_member(owner, "type", text_member(owner, "class", ""));
}

json_t *properties_by_name(json_t *properties)
{
    if (json_is_object(properties))
        return properties;
    json_t *by_name = json_object();
    for (size_t i = 0; i < json_array_size(properties); i++) {
        json_t *property = json_array_get(properties, i);
        json_t *value = json_object_get(property, "value");
        if (value && json_object_set(by_name, text_member(property, "name", ""), value) != 0)
            return NULL;
    }
    return by_name;
}

json_t *find_property(json_t *properties, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach (properties, key, value) {
        bool empty = json_is_string(value) && json_string_length(value) == 0;
        if (!empty && strcasecmp(key, name) == 0)
            return value;
    }
    return NULL;
}

json_t *find_nested_property(json_t *properties, const char *path)
{
    json_t *value = json_object_get(properties, path);
    for (const char *dot = strchr(path, '.'); dot && !value; dot = strchr(dot + 1, '.')) {
        json_t *inner = json_object_getn(properties, path, (size_t)(dot - path));
        if (json_is_object(inner))
            value = find_nested_property(inner, dot + 1);
    }
    return value;
}

const char *property_text(json_t *value, arena *pool)
{
    return json_is_string(value) ? json_string_value(value) : json_as_text(value, pool);
}

int32_t property_integer(const json_t *value, int32_t min, int32_t max, int32_t fallback)
{
    if (!value)
        return fallback;
    double number = json_number_value(value);
    bool is_number = json_is_string(value) ? parse_number(json_string_value(value), &number)
                                           : json_is_number(value);
    bool fits = is_number && number >= min && number <= max && number == trunc(number);
    return fits ? (int32_t)number : PROPERTY_INVALID;
}

int32_t property_flag(const json_t *value, int32_t fallback)
{
    static const char *const words[] = {"false", "true", "no", "yes"};
    if (json_is_boolean(value))
        return json_is_true(value);
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(words); i++)
        if (strcasecmp(json_string_value(value), words[i]) == 0)
            return (int32_t)(i % 2);
    return property_integer(value, 0, 1, fallback);
}
