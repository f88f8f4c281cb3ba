/* Checks JSON values, and words the errors. */
#include "json/field.h"

#include "base/suggestion.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

static field member_at(const field *object, void *iterator)
{
    return field_child(object, json_object_iter_key(iterator), json_object_iter_value(iterator));
}

field field_first_member(const field *object)
{
    return member_at(object, json_object_iter(object->json));
}

void field_next_member(field *member)
{
    void *iterator = json_object_key_to_iter(member->key);
    *member = member_at(member->parent, json_object_iter_next(member->parent->json, iterator));
}

/* Text that is cut short rather than overflow. */
typedef struct phrase {
    char text[512];
} phrase;

PRINTF_LIKE(2, 3) static void append(phrase *words, const char *format, ...)
{
    size_t length = strlen(words->text);
    va_list values;
    va_start(values, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, values);
    va_end(values);
}

static void append_place(phrase *place, const field *value)
{
    if (!value->parent)
        return;
    append_place(place, value->parent);
    if (value->key)
        append(place, "%s%.100s", place->text[0] ? "." : "", value->key);
    else
        append(place, "[%zu]", value->index);
}

bool field_fail(const field *value, problem_code code, const char *format, ...)
{
    char detail[sizeof value->error->detail];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);
    phrase place = {""};
    append_place(&place, value);
    return problem_set(value->error, code, place.text, "%s%s%s", place.text,
                       place.text[0] ? ": " : "", detail);
}

static phrase describe_value(const json_node *json)
{
    phrase found = {""};
    size_t size = json_array_size(json);
    if (json_is_string(json))
        append(&found, "the text \"%.60s\"", json_string_value(json));
    else if (json_is_number(json))
        append(&found, "%.15g", json_number_value(json));
    else if (json_is_array(json))
        append(&found, "a list of %zu item%s", size, size == 1 ? "" : "s");
    else if (json_is_object(json))
        append(&found, "an object");
    else
        append(&found, "%s", json_is_null(json) ? "null" : json_is_true(json) ? "true" : "false");
    return found;
}

bool field_expected(const field *value, const char *format, ...)
{
    phrase wanted;
    va_list values;
    va_start(values, format);
    vsnprintf(wanted.text, sizeof wanted.text, format, values);
    va_end(values);
    if (!value->json)
        return field_fail(value, PROBLEM_MISSING_PARAMETER, "missing; give %s", wanted.text);
    return field_fail(value, PROBLEM_BAD_VALUE, "expected %s, not %s", wanted.text,
                      describe_value(value->json).text);
}

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

static phrase list_names(const char *const *names)
{
    phrase list = {""};
    for (size_t i = 0; names[i]; i++)
        append(&list, "%s%s", i == 0 ? "" : ", ", names[i]);
    return list;
}

bool read_object(const field *value, const char *const *known)
{
    static const char *const notes[] = {"$schema", "description", NULL};
    if (!json_is_object(value->json))
        return field_expected(value, "an object");
    const char *key;
    json_node *json;
    json_object_foreach (known ? value->json : NULL, key, json) {
        if (find_name(known, key) >= 0 || find_name(notes, key) >= 0)
            continue;
        suggestion best = suggestion_for(key);
        for (size_t i = 0; known[i]; i++)
            suggestion_consider(&best, known[i]);
        field member = field_child(value, key, json);
        const char *nearest = suggestion_nearest(&best);
        if (!nearest)
            return field_fail(&member, PROBLEM_UNKNOWN_PARAMETER,
                              "unknown field; the fields here are %s", list_names(known).text);
        return field_fail(&member, PROBLEM_UNKNOWN_PARAMETER,
                          "unknown field; did you mean \"%s\"? The fields here are %s", nearest,
                          list_names(known).text);
    }
    return true;
}

bool read_array(const field *value, size_t *count)
{
    *count = json_array_size(value->json);
    return json_is_array(value->json) || field_expected(value, "a list");
}

bool read_boolean(const field *value, bool *result)
{
    *result = json_is_true(value->json);
    return json_is_boolean(value->json) || field_expected(value, "true or false");
}

bool read_text(const field *value, const char **result)
{
    *result = json_string_value(value->json);
    return *result || field_expected(value, "text in quotes");
}

bool read_choice(const field *value, const char *const *names, int *result)
{
    *result = find_name(names, json_string_value(value->json));
    return *result >= 0 || field_expected(value, "one of %s", list_names(names).text);
}

bool read_integer(const field *value, int64_t min, int64_t max, int64_t *result)
{
    if (node_as_integer(value->json, result) && *result >= min && *result <= max)
        return true;
    if (max == INT64_MAX)
        return field_expected(value, "a whole number, %" PRId64 " or more", min);
    return field_expected(value, "a whole number from %" PRId64 " to %" PRId64, min, max);
}

bool read_int32(const field *value, int32_t min, int32_t max, int32_t *result)
{
    int64_t wide = 0;
    bool valid = read_integer(value, min, max, &wide);
    *result = (int32_t)wide;
    return valid;
}

bool read_real(const field *value, double min, double max, double *result)
{
    *result = json_number_value(value->json);
    return (json_is_number(value->json) && *result >= min && *result <= max) ||
           field_expected(value, "a number from %g to %g", min, max);
}

bool read_reals(const field *value, size_t count, const char *form, double *results)
{
    if (json_array_size(value->json) != count)
        return field_expected(value, "%s", form);
    for (size_t i = 0; i < count; i++) {
        field number = field_element(value, i);
        if (!read_real(&number, -HEXMAP_POINT_MAX, HEXMAP_POINT_MAX, &results[i]))
            return false;
    }
    return true;
}

bool read_point(const field *value, hexmap_point *result)
{
    double numbers[2] = {0, 0};
    bool valid = read_reals(value, 2, "a point, [x, y]", numbers);
    *result = (hexmap_point){numbers[0], numbers[1]};
    return valid;
}

coords_names all_coords_names(void)
{
    coords_names names = {{NULL}};
    for (hexmap_coords coords = 0; coords < HEXMAP_COORDS_COUNT; coords++)
        names.each[coords] = hexmap_coords_name(coords);
    return names;
}

bool read_coords(const field *value, hexmap_coords *result)
{
    coords_names names = all_coords_names();
    int index;
    if (!read_choice(value, names.each, &index))
        return false;
    *result = (hexmap_coords)index;
    return true;
}

bool read_hex(const field *value, hexmap_coords coords, hexmap_hex *result)
{
    size_t count = (size_t)hexmap_coords_dimensions(coords);
    if (json_array_size(value->json) != count)
        return field_expected(value, "a hex: %zu whole numbers, since coords is %s", count,
                              hexmap_coords_name(coords));
    int32_t numbers[3] = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        /* Requests are mostly hexes, so a plain integer in range takes a short cut. */
        json_node *json = json_array_get(value->json, i);
        json_int_t whole = json_is_integer(json) ? json_integer_value(json) : INT32_MAX;
        if (whole >= -HEXMAP_COORD_MAX && whole <= HEXMAP_COORD_MAX) {
            numbers[i] = (int32_t)whole;
            continue;
        }
        field number = field_element(value, i);
        if (!read_int32(&number, -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &numbers[i]))
            return false;
    }
    hexmap_position position = {numbers[0], numbers[1], numbers[2]};
    return hexmap_from_coords(position, coords, result) == HEXMAP_OK ||
           field_fail(value, PROBLEM_BAD_VALUE, "in %s, the numbers of a hex must sum to %s",
                      hexmap_coords_name(coords), count == 3 ? "zero" : "an even number");
}

bool optional_boolean(const field *object, const char *key, bool *result)
{
    field value = field_member(object, key);
    return field_is_absent(&value) || read_boolean(&value, result);
}

bool optional_text(const field *object, const char *key, const char **result)
{
    field value = field_member(object, key);
    return field_is_absent(&value) || read_text(&value, result);
}

bool optional_int32(const field *object, const char *key, int32_t min, int32_t max, int32_t *result)
{
    field value = field_member(object, key);
    return field_is_absent(&value) || read_int32(&value, min, max, result);
}

bool optional_real(const field *object, const char *key, double min, double max, double *result)
{
    field value = field_member(object, key);
    return field_is_absent(&value) || read_real(&value, min, max, result);
}

hex_text describe_hex(hexmap_hex hex, hexmap_coords coords)
{
    hex_text result;
    hexmap_position at = hexmap_to_coords(hex, coords);
    if (hexmap_coords_dimensions(coords) == 3)
        snprintf(result.text, sizeof result.text, "[%d, %d, %d]", at.x, at.y, at.z);
    else
        snprintf(result.text, sizeof result.text, "[%d, %d]", at.x, at.y);
    return result;
}
