#include "format/tiled/starter.h"

#include "format/document/edit.h"
#include "format/document/write.h"
#include "format/import/file.h"
#include "format/tiled/import.h"

#include <errno.h>
#include <stdlib.h>
#include <unistr.h>

/* The absolute folder that a file is in, with no slash at its end, to free(). NULL on failure. */
static char *folder_of(const char *path)
{
    size_t length = (size_t)(basename(path) - path);
    char *folder = length > 0 ? strndup(path, length) : strdup(".");
    char *absolute = folder ? realpath(folder, NULL) : NULL;
    free(folder);
    if (absolute && strcmp(absolute, "/") == 0)
        absolute[0] = '\0';
    return absolute;
}

/* Writes the steps from one such folder to another, each with a slash after it. */
static void write_steps(writer *out, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; i == 0 || (from[i - 1] == to[i - 1] && from[i - 1]); i++)
        if ((from[i] == '/' || !from[i]) && (to[i] == '/' || !to[i]))
            shared = i;
    for (from += shared; *from; from++)
        if (*from == '/')
            write_format(out, "../");
    if (to[shared])
        write_format(out, "%s/", to + shared + 1);
}

static bool find_import_path(writer *route, const char *path, const char *destination,
                             problem *error)
{
    char *from = folder_of(destination ? destination : path);
    char *to = from ? folder_of(path) : NULL;
    if (to)
        write_steps(route, from, to);
    else
        problem_set(error, PROBLEM_BAD_MAP, NULL, "%s: cannot find its folder: %s",
                    from || !destination ? path : destination, strerror(errno));
    bool found = to != NULL;
    free(from);
    free(to);
    if (!found)
        return false;
    write_bytes(route, basename(path), strlen(basename(path)) + 1);
    if (route->failed)
        return problem_out_of_memory(error);
    return !u8_check((const uint8_t *)route->data, route->length) ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "%s: a document can only name a path that is UTF-8; rename it", path);
}

static void write_wrapper(writer *out, const hexmap_map *map, const char *file)
{
    write_open(out, '{');
    begin_member(out, 1, "format");
    write_string(out, DOCUMENT_FORMAT);
    open_block(out, 1, "import", '{');
    begin_member(out, 2, "file");
    write_string(out, file);
    open_block(out, 2, "rules", '[');
    close_block(out, 2, ']');
    close_block(out, 1, '}');
    write_named(out, map, HEXMAP_TERRAINS, hexmap_map_settings(map)->coords);
    close_block(out, 0, '}');
}

static hexmap_map *load_tiled_only(const map_source *source, problem *error)
{
    arena pool = {0};
    arena_enter(&pool);
    json_t *json = parse_source(source, error);
    hexmap_map *map = NULL;
    if (is_tiled_file(json))
        map = tiled_load(source, json, &pool, error);
    else if (json)
        problem_set(error, PROBLEM_BAD_MAP, NULL, "is not a Tiled map; name a .tmx or .tmj file");
    arena_leave(&pool);
    arena_free(&pool);
    return map;
}

bool tiled_write_starter(writer *out, const char *path, const char *destination, note_sink notes,
                         problem *error)
{
    hexmap_map *map = load_tiled_only(&(map_source){path, read_regular_file, notes}, error);
    if (!map)
        return problem_prefix(error, path);
    writer route = {0};
    bool found = find_import_path(&route, path, destination, error);
    if (found)
        write_wrapper(out, map, route.data);
    writer_free(&route);
    hexmap_map_release(map);
    return found;
}
