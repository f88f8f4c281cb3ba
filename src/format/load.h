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

/* Paths of maps. It starts zeroed. */
typedef struct map_files {
    text_list required;
    text_list optional; /* in a folder, and of a format that folders hold for other ends too */
} map_files;

/*
 * Appends the path or, for a folder, the maps directly in it, sorted. It leaves out tilesets and
 * other files, and any map that a document beside it imports.
 */
bool map_files_find(const char *path, map_files *found, problem *error);
void map_files_free(map_files *found);

/* Loads an editor's map, and writes a wrapper for it, as write_starter in import/starter.h does. */
bool map_file_write_starter(writer *out, const char *path, const char *destination, note_sink notes,
                            problem *error);

#endif
