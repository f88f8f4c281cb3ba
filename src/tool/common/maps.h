/* Reads and writes maps for the commands. Any failure exits. */
#ifndef TOOL_COMMON_MAPS_H
#define TOOL_COMMON_MAPS_H

#include "format/document/document.h"
#include "format/load.h"

#include <argp.h>

/* For a command's --help. */
#define MAP_HELP                                                                                   \
    "MAP is a map document, an editor's map, - for standard input, or demo for the built-in "      \
    "island."

/* The arguments of a command that reads one map and writes one file. */
typedef struct file_arguments {
    const char *map, *output;
} file_arguments;

/* Handles MAP and -o. A command's argp parser passes on the keys that it does not know. */
error_t parse_file_argument(int key, const char *text, file_arguments *files);

/* Prints the remarks made while a map is loaded, on standard error. */
note_sink remarks_sink(void);

/* The path "demo" means the built-in map, unless a file has that name. */
hexmap_map *load_map(const char *path);

/* Writes a document laid out for people or, if `compact`, on one line. */
void output_map(FILE *stream, const hexmap_map *map, bool compact);

#endif
