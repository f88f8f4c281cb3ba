/* The kinds and custom properties of Tiled's tiles and objects. */
#ifndef FORMAT_TILED_PROPERTY_H
#define FORMAT_TILED_PROPERTY_H

#include "base/arena.h"
#include <jansson.h>

enum {
    PROPERTY_INVALID = INT32_MIN
};

const char *text_member(const json_t *object, const char *key, const char *fallback);

/* The whole text must be one finite number, but for spaces around it. */
bool parse_number(const char *text, double *number);

/* Empty if it has none. */
const char *kind_of(const json_t *owner);

/* Either form that Tiled writes, or NULL, as an object of names and values. NULL if no memory. */
json_t *properties_by_name(json_t *properties);

/* By a name in any letter case. NULL if it is missing, or is empty text. */
json_t *find_property(json_t *properties, const char *name);

/* By an exact name, in which dots lead into classes. */
json_t *find_nested_property(json_t *properties, const char *path);

/* Text as it is, and anything else as JSON. NULL when out of memory. */
const char *property_text(json_t *value, arena *pool);

/*
 * Both give `fallback` for NULL, and PROPERTY_INVALID for a value that does not fit. They take text
 * too, since that is the type Tiled gives a new property.
 */
int32_t property_integer(const json_t *value, int32_t min, int32_t max, int32_t fallback);
int32_t property_flag(const json_t *value, int32_t fallback);

#endif
