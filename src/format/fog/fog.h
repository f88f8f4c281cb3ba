/*
 * Fog of war, as docs/fog.md describes it. What a team knows is a copy of a source map, which
 * starts blank and is filled in by plain patches.
 */
#ifndef FORMAT_FOG_FOG_H
#define FORMAT_FOG_FOG_H

#include "format/document/document.h"

/* The source's outline and definitions, with every hex hidden under that terrain. */
hexmap_map *fog_blank(const hexmap_map *source, const char *terrain, problem *error);

/* The hexes to copy from a source. Each is taken round, and is listed once. */
typedef struct fog_reveal {
    const hexmap_map *source;
    const hexmap_hex *hexes;
    size_t count;
} fog_reveal;

/*
 * Like document_patch, with the reveal applied first. `rest` holds the other parts of the patch.
 * The echo is one plain patch that does both. If there is nothing to do, the result is
 * another reference to `copy`, and nothing is echoed.
 */
hexmap_map *fog_patch(hexmap_map *copy, const fog_reveal *reveal, const field *rest, arena *memory,
                      size_t max_work, writer *echo);

#endif
