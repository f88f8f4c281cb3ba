/* Looking up the names and hexes that JSON gives in a map, with a clear error if one is missing. */
#ifndef FORMAT_DOCUMENT_LOOKUP_H
#define FORMAT_DOCUMENT_LOOKUP_H

#include "base/suggestion.h"
#include "format/document/document.h"
#include "format/document/field_table.h"

/* Compares `name` with every name of that kind in the map. */
suggestion suggest_name(const hexmap_map *map, hexmap_kind kind, const char *name);

/* If nothing of that kind has the name, this blames `value` and suggests another name. */
bool look_up_name(const read_context *context, const field *value, const char *name,
                  hexmap_kind kind, hexmap_id *id);

/* As look_up_name, where the value is the name. */
bool read_name_on_map(const read_context *context, const field *value, hexmap_kind kind,
                      hexmap_id *id);

bool read_hex_on_map(const read_context *context, const field *value, hexmap_hex *hex);

/* Fails with PROBLEM_TIMED_OUT if going through so many names would be more than `max_work`. */
bool check_work(size_t names, size_t max_work, problem *error);

/* Each sets the problem and gives false. */
bool fail_over_work(problem *error);
bool fail_off_map(const field *value, hexmap_hex hex, hexmap_coords coords);

#endif
