/* Maps in and out of commands. Any failure exits. */
#ifndef TOOL_MAPS_H
#define TOOL_MAPS_H

#include "format/document.h"

#include <argp.h>

/* For a command's --help. */
#define MAP_HELP                                                                                   \
    "MAP is a map document, a Tiled map, - for standard input, or demo for the built-in island."

#define QUIET_OPTION                                                                               \
    {                                                                                              \
        "quiet", 'q', NULL, 0, "Do not report what loading found or left out", 0                   \
    }

/* The arguments of a command that reads one map and writes one file. */
typedef struct file_arguments {
    const char *map, *output;
    bool quiet;
} file_arguments;

/* For an argp parser to end with: takes MAP, -o and -q. */
error_t parse_file_argument(int key, const char *text, file_arguments *files);

/* Repeats a load's remarks on standard error, unless `quiet`. */
load_listener remarks_listener(bool quiet);

/* A file named "demo" comes before the built-in map. */
hexmap_map *load_map(const char *path, bool quiet);

/* As a document laid out for people or, if `compact`, on one line. */
void output_map(FILE *stream, const hexmap_map *map, bool compact);

#endif
