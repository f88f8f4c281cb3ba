/* Making maps from Tiled's files. All of these are called inside an arena. */
#ifndef FORMAT_TILED_IMPORT_H
#define FORMAT_TILED_IMPORT_H

#include "format/document/document.h"
#include "format/import/source.h"

/* XML comes out in the shape of Tiled's JSON. Frees the text. NULL on failure. */
json_t *parse_xml_or_json(const char *path, writer *text, problem *error);

/* The same, of the file at the source's path. */
json_t *parse_source(const map_source *source, problem *error);

/* Whether it is a map, tileset or the like of Tiled's, rather than a document. */
bool is_tiled_file(const json_t *json);

hexmap_map *tiled_load(const map_source *source, json_t *json, arena *pool, problem *error);

/* For a document that has an `import`. */
hexmap_map *tiled_load_wrapped(const map_source *source, const field *document, arena *pool);

#endif
