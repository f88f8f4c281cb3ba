/* Finds and reads the custom properties that users give tiles and objects in their editor. */
#ifndef FORMAT_IMPORT_PROPERTY_H
#define FORMAT_IMPORT_PROPERTY_H

#include "base/arena.h"
#include "json/node.h"

enum {
    PROPERTY_INVALID = INT32_MIN
};

/* The whole text must be one finite number, apart from spaces around it. */
bool parse_number(const char *text, double *number);

/*
 * Finds a name in any letter case, whose underscores may be spaces or hyphens, or left out. The
 * name "cost" also finds the other usual words for it. NULL if it is missing, or is empty text.
 */
json_node *find_property(json_node *properties, const char *name);

/* The same property's name, as its user spelt it. */
const char *find_property_key(json_node *properties, const char *name);

/* Finds an exact name, in which a dot leads to a member of a property. */
json_node *find_nested_property(json_node *properties, const char *path);

/* Gives text as it is, and anything else as JSON. NULL when out of memory. */
const char *property_text(json_node *value, arena *memory);

/*
 * Both give `fallback` for NULL, and PROPERTY_INVALID for a value that does not fit. They take text
 * too, since that is the type that Tiled gives a new property.
 */
int32_t property_integer(const json_node *value, int32_t min, int32_t max, int32_t fallback);
int32_t property_flag(const json_node *value, int32_t fallback);

#endif
