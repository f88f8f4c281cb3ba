/* Finds map files, and loads them whatever their format. */
#ifndef FORMAT_LOAD_H
#define FORMAT_LOAD_H

#include "base/text.h"
#include "format/import/source.h"
#include <hexmap.h>

/*
 * Loads a document or an editor's map; "-" is standard input. Gives NULL on failure, with a problem
 * whose detail names the file, the place in it and the cure.
 */
hexmap_map *map_file_load(const char *path, note_sink notes, problem *error);

/* Likewise from text in memory, which it frees once it is parsed, to keep peak memory low. */
hexmap_map *map_text_load(const map_source *source, writer *text, problem *error);

/*
 * Appends the path or, for a folder, the maps directly in it, sorted. It leaves out tilesets and
 * other files, and any map that a document beside it imports. A note names each other file that
 * may be a map and is left out. The list starts zeroed.
 */
bool map_files_find(const char *path, note_sink notes, text_list *list, problem *error);

/* Loads an editor's map, and writes a wrapper for it, as write_starter in import/starter.h does. */
bool map_file_write_starter(writer *out, const char *path, const char *destination, note_sink notes,
                            problem *error);

#endif
