/* Writes the wrapper document that `hexmap rules` prints, for the user to start from. */
#ifndef FORMAT_IMPORT_STARTER_H
#define FORMAT_IMPORT_STARTER_H

#include "base/problem.h"
#include "base/writer.h"

#include <hexmap.h>

/*
 * The document imports `path`, from which `map` was loaded, and lists the map's terrains. It names
 * that path relative to `destination`, the file that it will be saved as. If that is NULL, the
 * document is taken to go beside the map.
 */
bool write_starter(writer *out, const hexmap_map *map, const char *path, const char *destination,
                   problem *error);

#endif
