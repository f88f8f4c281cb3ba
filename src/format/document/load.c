/* Loading a map from a file. */
#include "format/document.h"
#include "format/document/file.h"

hexmap_map *map_file_load(const char *path, load_listener listener, problem *error)
{
    (void)listener;
    writer text = {0};
    arena pool = {0};
    arena_enter(&pool);
    json_t *json =
        read_named_file(path, &text, error) ? parse_json(text.data, text.length, error) : NULL;
    writer_free(&text);
    field document = field_root(json, error);
    hexmap_map *map = json ? document_read(&document, &pool) : NULL;
    arena_leave(&pool);
    arena_free(&pool);
    if (!map)
        problem_prefix(error, path);
    return map;
}
