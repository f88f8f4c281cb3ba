/* Loading a map from text in memory. */
#ifndef FORMAT_DOCUMENT_LOAD_H
#define FORMAT_DOCUMENT_LOAD_H

#include "format/document.h"
#include "format/document/file.h"

typedef struct map_source {
    const char *path;       /* for messages, and to find what the text refers to */
    file_reader *read_file; /* the only way that a load reaches another file */
    load_listener listener;
} map_source;

/* As map_file_load. Frees the text as soon as it is parsed, to keep the peak of memory low. */
hexmap_map *map_text_load(const map_source *source, writer *text, problem *error);

#endif
