/* Walks a tree of nodes, and writes each one. */
#include "json/rewrite.h"

#include <jansson.h>

static void write_members(writer *out, json_node *object)
{
    const char *key;
    json_node *member;
    write_open(out, '{');
    json_object_foreach (object, key, member) {
        write_key(out, key);
        write_json(out, member);
    }
    write_close(out, '}');
}

static void write_elements(writer *out, json_node *array)
{
    write_open(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++)
        write_json(out, json_array_get(array, i));
    write_close(out, ']');
}

void write_json(writer *out, json_node *value)
{
    if (json_is_object(value))
        write_members(out, value);
    else if (json_is_array(value))
        write_elements(out, value);
    else if (json_is_integer(value))
        write_integer(out, json_integer_value(value));
    else if (json_is_real(value))
        write_real(out, json_real_value(value));
    else if (json_is_boolean(value))
        write_boolean(out, json_is_true(value));
    else
        write_string(out, json_string_value(value));
}

const char *json_as_text(json_node *value, arena *memory)
{
    writer out = {.quota = memory->quota};
    write_json(&out, value);
    char *text = out.failed ? NULL : arena_allocate(memory, out.length, 1);
    if (text) {
        memcpy(text, out.data, out.length);
        text[out.length - 1] = '\0'; /* in place of the comma */
    }
    writer_free(&out);
    return text;
}
