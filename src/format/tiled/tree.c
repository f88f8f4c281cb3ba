/* Reads side files into trees, finds things in a tree, and points problems back into its file. */
#include "format/tiled/parser.h"

enum {
    SIDE_FILES_MAX = 64 * 1024 * 1024 /* bytes of tilesets and templates, together */
};

static json_node *parse_side_file(const char *path, text_span text, problem *error)
{
    if (!check_not_empty(text, error))
        return NULL;
    char opening = opening_character(text);
    bool is_named_as_xml = has_extension(path, "tsx") || has_extension(path, "tmx");
    if (opening == '<' || (opening != '{' && is_named_as_xml))
        return tiled_parse_xml(text, error);
    return parse_json(text.start, text.length, error);
}

static bool is_within_limit(const tiled_map *map, problem *error)
{
    return map->side_file_bytes <= SIDE_FILES_MAX ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "the map's tilesets and templates together pass the limit of %d MiB; "
                       "remove those that it does not use",
                       SIDE_FILES_MAX >> 20);
}

bool tiled_is_exhausted(const map_model *model)
{
    const tiled_map *map = model->content;
    return model->error->code == PROBLEM_OVERLOADED || map->side_file_bytes > SIDE_FILES_MAX;
}

json_node *tiled_read_side_file(const map_model *model, const char *referrer, const char *name)
{
    tiled_map *map = model->content;
    problem *error = model->error;
    const char *path = path_beside(referrer, name, model->memory);
    if (!path) {
        problem_out_of_memory(error);
        return NULL;
    }
    writer text = {0};
    bool read =
        is_within_limit(map, error) && model->source->read_file(path, SIDE_FILES_MAX, &text, error);
    map->side_file_bytes += text.length;
    json_node *json = NULL;
    if (read && is_within_limit(map, error))
        json = parse_side_file(path, (text_span){text.data, text.length}, error);
    writer_free(&text);
    if (!json)
        problem_prefix(error, path);
    return json;
}

field tiled_element(const field *list, size_t index)
{
    field element = field_element(list, index);
    return node_member(element.json, XML_LINE_KEY) ? field_root(element.json, list->error)
                                                   : element;
}

bool fail_at_line(const field *element)
{
    long long line = member_integer(element->json, XML_LINE_KEY, 0);
    problem *error = element->error;
    if (line > 0 && !starts_with(error->detail, "line "))
        problem_set(error, error->code, error->field, "line %lld: %s", line, error->detail);
    return false;
}

bool fail_at_field(const field *value)
{
    return field_fail(value, value->error->code, "%s", value->error->detail);
}

const char *tiled_text(const json_node *object, const char *key, const char *fallback)
{
    const char *text = member_text(object, key, "");
    return text[0] ? text : fallback;
}

const char *class_of(const json_node *owner)
{
    return tiled_text(owner, "type", tiled_text(owner, "class", NULL));
}
