/* Maps to and from files and hexmap/1 documents: what the layers above need. */
#ifndef FORMAT_DOCUMENT_H
#define FORMAT_DOCUMENT_H

#include "base/arena.h"
#include "base/text.h"
#include "json/field.h"
#include "json/write.h"

/* The next two are called inside the arena that holds the JSON. Neither opens a file. */

/* Reads a document that has no `import`. Its `public` is checked, and left to the caller. */
hexmap_map *document_read(const field *document, arena *pool);

/*
 * A new map: `map` with a patch applied whole. Unless `echo` is NULL, writes the patch to it, on
 * one line, with its hexes in the map's own coords; applying that gives the same map. A patch
 * with an echo is a new one, and is refused if it asks for what a patch cannot do.
 *
 * Unless `max_work` is 0, fails with PROBLEM_TIMED_OUT rather than do more than that much work of
 * the kind that follows the map's size. The unit is that of hexmap_draft_limit_work.
 */
hexmap_map *document_patch(hexmap_map *map, const field *patch, arena *pool, size_t max_work,
                           writer *echo);

/*
 * Reads what document_write wrote, with little more memory than the map itself takes. It refuses a
 * document whose members are in another order.
 */
hexmap_map *document_read_export(text_source source, problem *error);

/* The whole map; laid out in lines for people if the writer is `spaced`. */
void document_write(writer *out, const hexmap_map *map, bool is_public);

/* The members terrains, barriers, profiles, roads and markers, into an object that is open. */
void document_write_definitions(writer *out, const hexmap_map *map, hexmap_coords coords);

/* By their enums' values, and then NULL. */
extern const char *const orientation_names[];
extern const char *const shape_names[];

/* `orientation` is the default. */
bool read_layout(const field *value, hexmap_orientation orientation, hexmap_layout *layout);
void write_layout(writer *out, const hexmap_layout *layout);

/* Checks every name against the map. The profile points into the JSON and the arena. */
bool read_profile(const field *value, const hexmap_map *map, arena *pool, hexmap_profile *profile);

/* The id of the terrain, barrier, road or profile that the text names; else suggests one. */
bool read_name(const field *value, const hexmap_map *map, hexmap_kind kind, hexmap_id *id);

#endif
