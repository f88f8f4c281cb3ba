/* Makes a map from an editor's file, whatever its format. */
#ifndef FORMAT_IMPORT_IMPORT_H
#define FORMAT_IMPORT_IMPORT_H

#include "format/import/model.h"
#include "json/field.h"

typedef struct parsed_file {
    const map_source *source;
    const map_reader *reader; /* NULL for JSON that is no editor's, such as a document */
    void *content;            /* what the reader's `parse` gave, or else the json_node */
} parsed_file;

/* These are called inside the arena that holds the parsed file, and give NULL on failure. */
hexmap_map *import_bare(const parsed_file *file, arena *memory, problem *error);

/*
 * Gives a map whose terrains are those that a new wrapper should list. They include tiles whose
 * tileset cannot be read, and have their images as descriptions.
 */
hexmap_map *import_for_starter(const parsed_file *file, arena *memory, problem *error);

/* Applies a wrapper, which is a document that has an `import`, over the file that it names. */
hexmap_map *import_wrapped(const parsed_file *file, const map_source *wrapper,
                           const field *document, arena *memory);

#endif
