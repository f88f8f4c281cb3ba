/* Where a Tiled map's text comes from, and how messages point back into it. */
#include "format/tiled/import.h"
#include "format/tiled/model.h"
#include "format/tiled/xml.h"

#include <stdio.h>

/* Standard input has no extension to go by. */
static bool is_xml(const char *path, const writer *text)
{
    text_span content =
        span_trimmed(span_without_byte_order_mark((text_span){text->data, text->length}));
    if (content.length > 0 && (content.start[0] == '<' || content.start[0] == '{'))
        return content.start[0] == '<';
    return has_extension(path, "tmx") || has_extension(path, "tsx");
}

json_t *parse_xml_or_json(const char *path, writer *text, problem *error)
{
    json_t *json = NULL;
    if (text->length == 0)
        problem_set(error, PROBLEM_BAD_MAP, NULL, "the file is empty; save it again");
    else if (is_xml(path, text))
        json = parse_tiled_xml(text->data, text->length, error);
    else
        json = parse_json(text->data, text->length, error);
    writer_free(text);
    return json;
}

bool is_tiled_file(const json_t *json)
{
    static const char *const signs[] = {XML_LINE_KEY, "tiledversion", "tilewidth", "tilesets",
                                        "layers"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (json_object_get(json, signs[i]))
            return !json_object_get(json, "format");
    return false;
}

json_t *parse_source(const map_source *source, problem *error)
{
    writer text = {0};
    bool read = source->read_file(source->path, MAP_FILE_MAX, &text, error);
    json_t *json = read ? parse_xml_or_json(source->path, &text, error) : NULL;
    writer_free(&text);
    return json;
}

static bool is_within_limit(const tiled_map *map)
{
    return map->side_file_bytes <= SIDE_FILES_MAX ||
           problem_set(map->error, PROBLEM_BAD_MAP, NULL,
                       "the map's tilesets and templates together pass the limit of %d MiB; "
                       "remove those that it does not use",
                       SIDE_FILES_MAX >> 20);
}

json_t *tiled_read_side_file(tiled_map *map, const char *name)
{
    const char *path = path_beside(map->source->path, name, map->pool);
    if (!path) {
        problem_out_of_memory(map->error);
        return NULL;
    }
    writer text = {0};
    bool read =
        is_within_limit(map) && map->source->read_file(path, SIDE_FILES_MAX, &text, map->error);
    map->side_file_bytes += text.length;
    json_t *json = read && is_within_limit(map) ? parse_xml_or_json(path, &text, map->error) : NULL;
    writer_free(&text);
    if (!json)
        problem_prefix(map->error, path);
    return json;
}

field tiled_element(const field *list, size_t index)
{
    field element = field_element(list, index);
    return json_object_get(element.json, XML_LINE_KEY) ? field_root(element.json, list->error)
                                                       : element;
}

bool fail_at_line(const field *element)
{
    json_t *line = json_object_get(element->json, XML_LINE_KEY);
    problem *error = element->error;
    if (line && !starts_with(error->detail, "line "))
        problem_set(error, error->code, error->field, "line %" JSON_INTEGER_FORMAT ": %s",
                    json_integer_value(line), error->detail);
    return false;
}

void *tiled_allocate(const tiled_map *map, size_t count, size_t size)
{
    void *memory = arena_allocate(map->pool, count, size);
    if (memory)
        return memset(memory, 0, count * size);
    problem_out_of_memory(map->error);
    return NULL;
}

void tiled_say(const map_source *source, const char *format, ...)
{
    if (!source->notes.say)
        return;
    char line[2048];
    size_t length = (size_t)snprintf(line, sizeof line, "%.1000s: ", source->path);
    va_list values;
    va_start(values, format);
    vsnprintf(line + length, sizeof line - length, format, values);
    va_end(values);
    make_printable(line);
    source->notes.say(source->notes.context, line);
}
