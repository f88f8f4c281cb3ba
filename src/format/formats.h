/* The table of file formats, and the choice of a reader for a file. */
#ifndef FORMAT_FORMATS_H
#define FORMAT_FORMATS_H

#include "format/import/import.h"

/* Whether a file of that name, found in a folder, may hold a map. */
bool has_map_extension(const char *path);

/* The reader of an extension that files other than maps have too, such as .map; else NULL. */
const map_reader *reader_of_shared_extension(const char *path);

/* The reader of parsed JSON that is some editor's map; else NULL. */
const map_reader *reader_of_json_map(const json_node *json);

/*
 * Chooses the reader, parses the text into the arena that the thread is inside, and frees the text.
 * The caller has set the file's source. The problem does not name the file.
 */
bool parse_map_text(parsed_file *file, writer *text, problem *error);

/* Likewise, but reads the text from the source's path. */
bool parse_map_file(parsed_file *file, problem *error);

#endif
