/* Loads a file as what it turns out to be: an editor's map, a wrapper round one, or a document. */
#include "format/load.h"

#include "format/document/document.h"
#include "format/formats.h"
#include "format/import/starter.h"

/* Parses the file that a wrapper's field names, and blames that field for a failure. */
static bool parse_imported(parsed_file *file, const field *name)
{
    problem *error = name->error;
    const char *path = file->source->path;
    if (!parse_map_file(file, error))
        return field_fail(name, error->code == PROBLEM_OVERLOADED ? error->code : PROBLEM_BAD_MAP,
                          "%s: %s", path, error->detail);
    return file->reader ||
           field_fail(name, PROBLEM_BAD_MAP,
                      "%s: is not an editor's map, and only those can be imported", path);
}

static hexmap_map *load_wrapper(const map_source *wrapper, const field *document, arena *memory)
{
    static const char *const known[] = {"file", "layer", "rules", NULL};
    field import = field_member(document, "import");
    field name = field_member(&import, "file");
    const char *relative_path;
    if (!read_object(&import, known) || !read_text(&name, &relative_path))
        return NULL;
    map_source source = *wrapper;
    source.path = path_beside(wrapper->path, relative_path, memory);
    parsed_file file = {.source = &source};
    bool parsed = source.path ? parse_imported(&file, &name) : problem_out_of_memory(name.error);
    return parsed ? import_wrapped(&file, wrapper, document, memory) : NULL;
}

static hexmap_map *load_parsed(const parsed_file *file, arena *memory, problem *error)
{
    if (file->reader)
        return import_bare(file, memory, error);
    field document = field_root(file->content, error);
    field import = field_member(&document, "import");
    return field_is_absent(&import) ? document_read(&document, memory)
                                    : load_wrapper(file->source, &document, memory);
}

static void name_the_file(const char *path, problem *error)
{
    problem_prefix(error, strcmp(path, "-") == 0 ? "standard input" : path);
}

hexmap_map *map_text_load(const map_source *source, writer *text, problem *error)
{
    arena memory = {0};
    arena_enter(&memory);
    parsed_file file = {.source = source};
    hexmap_map *map =
        parse_map_text(&file, text, error) ? load_parsed(&file, &memory, error) : NULL;
    arena_leave(&memory);
    arena_free(&memory);
    if (!map)
        name_the_file(source->path, error);
    return map;
}

hexmap_map *map_file_load(const char *path, note_sink notes, problem *error)
{
    writer text = {0};
    if (read_named_file(path, &text, error))
        return map_text_load(&(map_source){path, read_regular_file, notes, find_files_above}, &text,
                             error);
    writer_free(&text);
    name_the_file(path, error);
    return NULL;
}

bool map_file_write_starter(writer *out, const char *path, const char *destination, note_sink notes,
                            problem *error)
{
    arena memory = {0};
    arena_enter(&memory);
    parsed_file file = {.source = &(map_source){path, read_regular_file, notes, find_files_above}};
    bool is_importable =
        parse_map_file(&file, error) &&
        (file.reader ||
         problem_set(error, PROBLEM_BAD_MAP, NULL,
                     "is not an editor's map; name one, such as a .tmx or .tscn file"));
    hexmap_map *map = is_importable ? import_for_starter(&file, &memory, error) : NULL;
    arena_leave(&memory);
    arena_free(&memory);
    if (!map)
        return problem_prefix(error, path);
    bool written = write_starter(out, map, path, destination, error);
    hexmap_map_release(map);
    return written;
}
