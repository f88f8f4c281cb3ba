/* Converts the text of Godot's values: strings, numbers, vectors and references to resources. */
#include "base/arena.h"
#include "format/godot/text.h"
#include "format/import/property.h"
#include "format/parsing/lines.h"
#include "json/build.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Godot writes other characters as they are, apart from these and the quote and backslash. */
static char unescaped(char letter)
{
    return (char)(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter);
}

const char *godot_string(const json_node *value)
{
    const char *at = value ? strchr(node_text(value), '"') : NULL;
    char *string = at ? arena_allocate(current_arena, strlen(at), 1) : NULL;
    if (!string)
        return NULL;
    size_t length = 0;
    for (at++; *at && *at != '"'; at++)
        string[length++] = (char)(*at == '\\' && at[1] ? unescaped(*++at) : *at);
    string[length] = '\0';
    if (!is_plain_text((text_span){string, length}))
        make_printable(string);
    return string;
}

void godot_vector(const json_node *value, hexmap_point *result)
{
    const char *text = node_text(value);
    const char *opening = text && starts_with(text, "Vector2") ? strchr(text, '(') : NULL;
    if (!opening)
        return;
    char *comma;
    double x = strtod(opening + 1, &comma);
    comma += strspn(comma, " ");
    if (*comma == ',')
        *result = (hexmap_point){x, strtod(comma + 1, NULL)};
}

double godot_number(const json_node *value, double fallback)
{
    double number;
    return value && parse_number(node_text(value), &number) ? number : fallback;
}

json_node *godot_to_json(const json_node *value)
{
    const char *text = node_text(value);
    double number = godot_number(value, NAN);
    if (!isnan(number))
        return number == trunc(number) && fabs(number) < 0x1p53 ? new_integer((int64_t)number)
                                                                : new_real(number);
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return new_boolean(text[0] == 't');
    if (text[0] == '"' || starts_with(text, "&\""))
        return new_text(godot_string(value));
    return is_plain_text(node_span(value)) ? new_text(text) : new_null();
}

const godot_section *godot_reference(const godot_file *file, const json_node *value)
{
    const char *id = godot_string(value);
    if (id && starts_with(node_text(value), "ExtResource"))
        return key_table_item(&file->external, id);
    if (id && starts_with(node_text(value), "SubResource"))
        return key_table_item(&file->internal, id);
    return NULL;
}

json_node *value_at(const json_node *values, const char *format, ...)
{
    char key[64];
    va_list numbers;
    va_start(numbers, format);
    vsnprintf(key, sizeof key, format, numbers);
    va_end(numbers);
    return node_member(values, key);
}
