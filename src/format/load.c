/* Telling documents, wrappers and Tiled maps apart, and loading each. */
#include "format/load.h"

#include "format/document/document.h"
#include "format/tiled/import.h"

static hexmap_map *load_parsed(const map_source *source, json_t *json, arena *pool, problem *error)
{
    field document = field_root(json, error);
    field import = field_member(&document, "import");
    if (is_tiled_file(json))
        return tiled_load(source, json, pool, error);
    if (!field_is_absent(&import))
        return tiled_load_wrapped(source, &document, pool);
    return document_read(&document, pool);
}

static void name_the_file(const char *path, problem *error)
{
    problem_prefix(error, strcmp(path, "-") == 0 ? "standard input" : path);
}

hexmap_map *map_text_load(const map_source *source, writer *text, problem *error)
{
    arena pool = {0};
    arena_enter(&pool);
    json_t *json = parse_xml_or_json(source->path, text, error);
    hexmap_map *map = json ? load_parsed(source, json, &pool, error) : NULL;
    arena_leave(&pool);
    arena_free(&pool);
    if (!map)
        name_the_file(source->path, error);
    return map;
}

hexmap_map *map_file_load(const char *path, note_sink notes, problem *error)
{
    writer text = {0};
    if (read_named_file(path, &text, error))
        return map_text_load(&(map_source){path, read_regular_file, notes}, &text, error);
    writer_free(&text);
    name_the_file(path, error);
    return NULL;
}
