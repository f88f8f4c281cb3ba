/* Writes a tree of JSON nodes as text, with numbers and strings spelt as in any other reply. */
#ifndef JSON_REWRITE_H
#define JSON_REWRITE_H

#include "base/arena.h"
#include "json/node.h"
#include "json/write.h"

void write_json(writer *out, json_node *value);

/* Compact text in the arena; NULL when out of memory. */
const char *json_as_text(json_node *value, arena *memory);

#endif
