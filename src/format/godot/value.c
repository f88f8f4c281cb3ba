/* Converts the text of Godot's values: strings, numbers, vectors and references to resources. */
#include "base/arena.h"
#include "format/godot/text.h"
#include "format/import/property.h"
#include "format/parsing/lines.h"
#include "json/build.h"
#include "json/field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Godot writes other characters as they are, apart from these and the quote and backslash. */
static char unescaped(char letter)
{
    return (char)(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter);
}

text_span godot_quoted(const json_node *value)
{
    const char *quote = value ? strchr(node_text(value), '"') : NULL;
    return quote ? (text_span){quote + 1, (size_t)(strchrnul(quote + 1, '"') - (quote + 1))}
                 : (text_span){0};
}

bool godot_string(const json_node *value, const char **result)
{
    const char *at = godot_quoted(value).start;
    char *string = at ? arena_allocate(current_arena, strlen(at) + 1, 1) : NULL;
    *result = string;
    if (!string)
        return !at;
    size_t length = 0;
    for (; *at && *at != '"'; at++)
        string[length++] = (char)(*at == '\\' && at[1] ? unescaped(*++at) : *at);
    string[length] = '\0';
    if (!is_plain_text((text_span){string, length}))
        make_printable(string);
    return true;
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
        return godot_string(value, &text) ? new_text(text) : NULL;
    return is_plain_text(node_span(value)) ? new_text(text) : new_null();
}

const godot_section *godot_reference(const godot_file *file, const json_node *value)
{
    text_span id = godot_quoted(value);
    if (id.start && starts_with(node_text(value), "ExtResource"))
        return key_table_item_by_span(&file->external, id);
    if (id.start && starts_with(node_text(value), "SubResource"))
        return key_table_item_by_span(&file->internal, id);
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

long count_numbered_keys(json_node *values, const char *prefix, const char *suffix, long limit)
{
    long count = 0;
    field all = field_root(values, NULL);
    FOR_EACH_MEMBER (value, &all) {
        if (!starts_with(value.key, prefix))
            continue;
        char *rest;
        long index = strtol(value.key + strlen(prefix), &rest, 10);
        if (index >= count && strcmp(rest, suffix) == 0)
            count = (index < limit ? index : limit) + 1;
    }
    return count;
}
