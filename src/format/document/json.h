/* Parsed JSON back to text, in the writer's own spelling of numbers and strings. */
#ifndef FORMAT_DOCUMENT_JSON_H
#define FORMAT_DOCUMENT_JSON_H

#include "format/arena.h"

void write_json(writer *out, json_t *value);

/* Compact text in the arena; NULL when out of memory. */
const char *json_as_text(json_t *value, arena *pool);

#endif
