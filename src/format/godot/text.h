/*
 * Godot's text format, of .tscn and .tres files: sections of "key = value" lines. Values are kept
 * as the text that the file has, and only those that are needed are converted.
 */
#ifndef FORMAT_GODOT_TEXT_H
#define FORMAT_GODOT_TEXT_H

#include "format/parsing/key_table.h"

#include <hexmap.h>

typedef struct godot_section {
    struct godot_section *next;
    struct godot_file *file;
    const char *tag;       /* such as "node" */
    json_node *attributes; /* those in its heading */
    json_node *values;
    size_t length; /* of its text */

    /* The attributes that are strings; each NULL if the heading lacks it. */
    const char *name, *parent, *type, *path;
} godot_section;

typedef struct godot_file {
    const char *path;
    godot_section *first;         /* gd_scene or gd_resource */
    godot_section *resource;      /* the main one of a .tres file */
    key_table external, internal; /* of the ext_resource and sub_resource sections, by id */
} godot_file;

/* text.c */
bool is_godot_text(text_span text);

/* Parses into the arena that the thread is inside. The caller sets the path. NULL on failure. */
godot_file *godot_parse(text_span text, problem *error);

/* value.c. Each takes NULL, for a value that is missing. */

/* The value whose key the format gives. NULL if there is none. */
json_node *value_at(const json_node *values, const char *format, ...) PRINTF_LIKE(2, 3);

/* One more than the highest N in a key PREFIX N SUFFIX, but at most one more than the limit. */
long count_numbered_keys(json_node *values, const char *prefix, const char *suffix, long limit);

/* What is between a value's first two quotes, still escaped. Without any, it starts at NULL. */
text_span godot_quoted(const json_node *value);

/* Gives a value's first string, or NULL if it has none. False when out of memory. */
bool godot_string(const json_node *value, const char **result);

/* The result is left as it is unless the value is a Vector2 or a Vector2i. */
void godot_vector(const json_node *value, hexmap_point *result);

/* The fallback, unless the value is a number. */
double godot_number(const json_node *value, double fallback);

/* Booleans, numbers and strings become their like, and anything else its text. */
json_node *godot_to_json(const json_node *value);

/* The section that ExtResource("id") or SubResource("id") names. NULL if there is none. */
const godot_section *godot_reference(const godot_file *file, const json_node *value);

#endif
