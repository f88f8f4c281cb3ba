/* Finds the maps in a folder, by their extensions and, for JSON, by their members. */
#include "format/document/edit.h"
#include "format/formats.h"
#include "format/load.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    LARGE_FILE = 1024 * 1024
};

typedef struct file_identity {
    dev_t device;
    ino_t inode; /* 0 for no file */
} file_identity;

typedef struct candidate {
    char *path;
    bool is_map;
    bool is_optional; /* as map_files describes it */
    file_identity self, imported;
} candidate;

/* Anything but a regular file counts as no file. */
static file_identity identify(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (file_identity){0, 0};
    return (file_identity){status.st_dev, status.st_ino};
}

static bool mentions(const writer *text, const char *words)
{
    return memmem(text->data, text->length, words, strlen(words)) != NULL;
}

/* False when out of memory. */
static bool examine_json(candidate *file, json_node *json, arena *memory)
{
    const char *format = member_text(json, "format", NULL);
    bool is_document = (format && starts_with(format, "hexmap")) ||
                       node_is(node_member(json, "terrains"), NODE_OBJECT);
    const map_reader *reader = reader_of_json_map(json);
    file->is_map = is_document || reader;
    file->is_optional = !is_document && reader && reader->recognizes;
    const char *imported = member_text(node_member(json, "import"), "file", NULL);
    if (!is_document || !imported)
        return true;
    const char *path = path_beside(file->path, imported, memory);
    file->imported = identify(path);
    return path != NULL;
}

/* A file that cannot be read may be a map, and so may a Git LFS pointer. An empty one is not. */
static bool is_recognized(const map_reader *reader, const char *path, writer *text)
{
    problem ignored;
    if (!read_regular_file(path, MAP_FILE_MAX, text, &ignored))
        return true;
    text_span whole = {text->data, text->length};
    map_source source = {.path = path, .read_file = read_regular_file};
    return check_not_empty(whole, &ignored) ? reader->recognizes(&source, whole) : whole.length > 0;
}

/*
 * JSON that cannot be read or parsed counts as a map, so that loading it says what is wrong. A lack
 * of memory is a failure, or a wrapper's map could be served without the wrapper.
 */
static bool examine(candidate *file, problem *error)
{
    file->self = identify(file->path);
    file->is_map = file->self.inode != 0;
    const map_reader *shared = reader_of_shared_extension(file->path);
    if (!file->is_map || (!shared && !has_extension(file->path, "json")))
        return true;
    writer text = {0};
    problem cause = {0};
    arena memory = {0};
    arena_enter(&memory);
    if (shared) {
        file->is_map = is_recognized(shared, file->path, &text);
        file->is_optional = true;
    } else if (read_regular_file(file->path, MAP_FILE_MAX, &text, &cause)) {
        /* Parsing a large file is slow, and needless if it is a document that imports nothing. */
        bool is_plain = text.length > LARGE_FILE && mentions(&text, "\"" DOCUMENT_FORMAT "\"") &&
                        !mentions(&text, "\"import\"");
        json_node *json = is_plain ? NULL : parse_json(text.data, text.length, &cause);
        if (json && !examine_json(file, json, &memory))
            problem_out_of_memory(&cause);
    }
    arena_leave(&memory);
    arena_free(&memory);
    writer_free(&text);
    return cause.code != PROBLEM_OVERLOADED || problem_out_of_memory(error);
}

static bool is_imported(const candidate *file, const candidate *files, size_t count)
{
    /* A wrapper is never left out: importing one is an error, which loading must report. */
    for (size_t i = 0; i < count && file->imported.inode == 0; i++)
        if (files[i].imported.inode == file->self.inode &&
            files[i].imported.device == file->self.device)
            return true;
    return false;
}

static bool append_maps(const char *folder, struct dirent **entries, size_t count, map_files *found,
                        problem *error)
{
    candidate *files = calloc(count + 1, sizeof *files);
    if (!files)
        return problem_out_of_memory(error);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool valid = true;
    for (size_t i = 0; valid && i < count; i++) {
        if (asprintf(&files[i].path, "%s%s%s", folder, slash, entries[i]->d_name) >= 0) {
            valid = examine(&files[i], error);
        } else {
            files[i].path = NULL;
            problem_out_of_memory(error);
            valid = false;
        }
    }
    for (size_t i = 0; valid && i < count; i++)
        if (files[i].is_map && !is_imported(&files[i], files, count))
            valid = text_list_add(files[i].is_optional ? &found->optional : &found->required,
                                  files[i].path, error);
    for (size_t i = 0; i < count; i++)
        free(files[i].path);
    free(files);
    return valid;
}

static int may_be_map(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && has_map_extension(entry->d_name);
}

static int by_bytes(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

bool map_files_find(const char *path, map_files *found, problem *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return text_list_add(&found->required, path, error);
    struct dirent **entries;
    int count = scandir(path, &entries, may_be_map, by_bytes);
    if (count < 0)
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "%s: cannot be listed: %s; check its permissions", path,
                           strerror(errno));
    bool valid = append_maps(path, entries, (size_t)count, found, error);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return valid;
}

void map_files_free(map_files *found)
{
    text_list_free(&found->required);
    text_list_free(&found->optional);
}
