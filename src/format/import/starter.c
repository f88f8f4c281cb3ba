/* Works out the relative path from a wrapper to its map, and writes the wrapper. */
#include "format/import/starter.h"

#include "format/document/edit.h"
#include "format/document/write.h"
#include "format/import/file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistr.h>

/* Writes the path from one folder to another, each as absolute_folder_of gave it, and a slash. */
static void write_relative_path(writer *out, const char *from, const char *to)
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

static bool find_import_path(writer *relative, const char *path, const char *destination,
                             problem *error)
{
    char *from = absolute_folder_of(destination ? destination : path);
    char *to = from ? absolute_folder_of(path) : NULL;
    if (to)
        write_relative_path(relative, from, to);
    else if (errno == ENOMEM)
        problem_out_of_memory(error);
    else
        problem_set(error, PROBLEM_BAD_MAP, NULL, "%s: cannot find its folder: %s",
                    from || !destination ? path : destination, strerror(errno));
    bool found = to != NULL;
    free(from);
    free(to);
    if (!found)
        return false;
    write_bytes(relative, basename(path), strlen(basename(path)) + 1);
    if (relative->failed)
        return problem_out_of_memory(error);
    return !u8_check((const uint8_t *)relative->data, relative->length) ||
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

bool write_starter(writer *out, const hexmap_map *map, const char *path, const char *destination,
                   problem *error)
{
    writer relative = {0};
    bool found = find_import_path(&relative, path, destination, error);
    if (found)
        write_wrapper(out, map, relative.data);
    writer_free(&relative);
    return found;
}
