/* The file that a map is being loaded from, and where notes about it go. */
#ifndef FORMAT_IMPORT_SOURCE_H
#define FORMAT_IMPORT_SOURCE_H

#include "format/import/file.h"

/* Takes notes on what a load found or left out, a line at a time. `say` may be NULL. */
typedef struct note_sink {
    void (*say)(void *context, const char *line);
    void *context;
} note_sink;

typedef struct map_source {
    const char *path;       /* for messages, and to find the files that this one refers to */
    file_reader *read_file; /* the only way that a load reaches another file */
    note_sink notes;
    file_finder *find_above; /* for a project's file, whose name is not known; NULL finds none */
} map_source;

/* Sends the source's sink a note, which begins with the file's name. */
void say_note(const map_source *source, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
