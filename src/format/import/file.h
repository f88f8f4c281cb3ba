/* Reads whole files into memory, up to a limit on their size, and works with their paths. */
#ifndef FORMAT_IMPORT_FILE_H
#define FORMAT_IMPORT_FILE_H

#include "base/arena.h"
#include "base/text.h"
#include "base/writer.h"

enum {
    MAP_FILE_MAX = 1024 * 1024 * 1024
};

/* Each appends to `text`, which the caller frees. The problem does not name the file. */

/* For a path that the user typed, which may be a pipe; "-" is standard input. */
bool read_named_file(const char *path, writer *text, problem *error);

/* For a path that another file gave: a device or a pipe is refused, and not opened. */
bool read_regular_file(const char *path, size_t limit, writer *text, problem *error);

typedef bool file_reader(const char *path, size_t limit, writer *text, problem *error);

/*
 * Lists the files with that extension in the folder of `path` or, if it has none, in the
 * nearest folder above that has any. Folders that cannot be listed count as empty.
 */
bool find_files_above(const char *path, const char *extension, text_list *found, problem *error);

typedef bool file_finder(const char *path, const char *extension, text_list *found, problem *error);

/* A file's absolute folder, with no slash at its end. The caller frees it. NULL on failure. */
char *absolute_folder_of(const char *path);

/* Resolves a path that the file `referrer` gives, from its folder. NULL when out of memory. */
const char *path_beside(const char *referrer, const char *path, arena *memory);

bool has_extension(const char *path, const char *extension);

/* A file's name, without its folder or its last extension. */
text_span stem_of(const char *path);

/* The first character after any byte-order mark and white space; 0 if there is none. */
char opening_character(text_span text);

/* A Git LFS pointer holds nothing either. */
bool check_not_empty(text_span text, problem *error);

#endif
