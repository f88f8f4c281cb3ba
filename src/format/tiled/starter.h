/* The starter document that wraps a Tiled map. */
#ifndef FORMAT_TILED_STARTER_H
#define FORMAT_TILED_STARTER_H

#include "format/import/source.h"

/*
 * Loads the Tiled map at `path`, and writes a document that imports it and lists every terrain
 * found. `destination` is the file that the document will be saved as, so that the import's path
 * can be right from there; if NULL, the document is taken to go beside the map.
 */
bool tiled_write_starter(writer *out, const char *path, const char *destination, note_sink notes,
                         problem *error);

#endif
