/*
 * Reads typed values out of parsed JSON, for requests and documents alike.
 *
 * A field is a value that knows its place, so a failure names it: "roads.ford.hexes[2]: ...". Each
 * read_ function gives false and fills the problem if the value is wrong, missing or null. For an
 * optional one, write `field_is_absent(&f) || read_...(&f, ...)`.
 */
#ifndef JSON_FIELD_H
#define JSON_FIELD_H

#include "json/node.h"

#include <hexmap.h>

typedef struct field {
    json_node *json;            /* NULL if it is missing */
    const struct field *parent; /* must outlive this one; NULL at the root */
    const char *key;            /* NULL in an array */
    size_t index;
    problem *error;
} field;

static inline field field_root(json_node *json, problem *error)
{
    return (field){.json = json, .error = error};
}

/* A member whose value the caller has already. */
static inline field field_child(const field *object, const char *key, json_node *json)
{
    return (field){.json = json, .parent = object, .key = key, .error = object->error};
}

static inline field field_member(const field *object, const char *key)
{
    return field_child(object, key, node_member(object->json, key));
}

static inline field field_element(const field *array, size_t index)
{
    return (field){node_element(array->json, index), array, NULL, index, array->error};
}

static inline bool field_is(const field *value, node_kind kind)
{
    return node_is(value->json, kind);
}

/* Missing or null. */
static inline bool field_is_absent(const field *value)
{
    return !value->json || field_is(value, NODE_NULL);
}

/*
 * These declare a field and run a statement with it set to each member or element in turn, in the
 * order written. A member's name is its `key`. A value of another kind has none to run through.
 */
#define FOR_EACH_MEMBER(member, object)                                                            \
    for (field member = field_first_member(object); (member).json; field_next_member(&(member)))
#define FOR_EACH_ELEMENT(element, list)                                                            \
    for (field element = field_element(list, 0); (element).json;                                   \
         (element) = field_element((element).parent, (element).index + 1))

field field_first_member(const field *object);
void field_next_member(field *member);

/* Sets the problem, and names the field's place in both its `field` and its detail. Gives false. */
bool field_fail(const field *value, problem_code code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fails with a message such as "expected a list, not 3". The format describes what was expected. */
bool field_expected(const field *value, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * An object with no member but those in `known`, which ends with NULL, and "$schema" and
 * "description". If `known` is NULL, any object.
 */
bool read_object(const field *value, const char *const *known);

bool read_array(const field *value, size_t *count);
bool read_boolean(const field *value, bool *result);

/* The text lives as long as the JSON. */
bool read_text(const field *value, const char **result);

/* The index of the name in `names`, which ends with NULL. */
bool read_choice(const field *value, const char *const *names, int *result);

/* These two take 3.0 as the integer 3. */
bool read_integer(const field *value, int64_t min, int64_t max, int64_t *result);
bool read_int32(const field *value, int32_t min, int32_t max, int32_t *result);
bool read_real(const field *value, double min, double max, double *result);

/* Exactly `count` numbers within HEXMAP_POINT_MAX. `form`, such as "[x, y]", is for the message. */
bool read_reals(const field *value, size_t count, const char *form, double *results);

bool read_point(const field *value, hexmap_point *result);
bool read_coords(const field *value, hexmap_coords *result);
bool read_hex(const field *value, hexmap_coords coords, hexmap_hex *result);

/* Each reads a member of an object, and leaves the result as it is if that is missing or null. */
bool optional_boolean(const field *object, const char *key, bool *result);
bool optional_text(const field *object, const char *key, const char **result);
bool optional_int32(const field *object, const char *key, int32_t min, int32_t max,
                    int32_t *result);
bool optional_real(const field *object, const char *key, double min, double max, double *result);

/* The names of the coordinate systems, in the order of hexmap_coords, and then NULL. */
typedef struct coords_names {
    const char *each[HEXMAP_COORDS_COUNT + 1];
} coords_names;

coords_names all_coords_names(void);

/* A hex as its user wrote it, for a message. */
typedef struct hex_text {
    char text[48];
} hex_text;

hex_text describe_hex(hexmap_hex hex, hexmap_coords coords);

#endif
