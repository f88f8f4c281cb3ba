/* Reads, patches and writes maps as hexmap/1 documents, which docs/map-format.md describes. */
#ifndef FORMAT_DOCUMENT_DOCUMENT_H
#define FORMAT_DOCUMENT_DOCUMENT_H

#include "base/arena.h"
#include "base/text.h"
#include "json/field.h"
#include "json/write.h"

/* Call the next two inside the arena that holds the JSON. Neither opens a file. */

/* Reads a document that has no `import`. Its `public` is checked, and left to the caller. */
hexmap_map *document_read(const field *document, arena *memory);

/*
 * Gives a new map, which is `map` with the whole patch applied. Unless `echo` is NULL, the patch is
 * written to it on one line, with its hexes in the map's own coords; applying that gives the same
 * map. Pass NULL to replay a stored patch: fields that could only be ignored are then not refused.
 *
 * `max_work`, unless it is 0, limits the work that grows with the map's size, in the unit of
 * hexmap_draft_limit_work. A patch that needs more fails with PROBLEM_TIMED_OUT.
 */
hexmap_map *document_patch(hexmap_map *map, const field *patch, arena *memory, size_t max_work,
                           writer *echo);

/* Whether any part of the patch has an item in it. */
bool patch_has_edits(const field *patch);

/*
 * Reads what document_write wrote, with little more memory than the map itself takes. It refuses a
 * document whose members are in another order.
 */
hexmap_map *document_read_export(text_source source, problem *error);

/* Writes the whole map, laid out in lines for people if the writer is `spaced`. */
void document_write(writer *out, const hexmap_map *map, bool is_public);

/* Writes the map's settings, bounds and definitions into an open object. */
void document_write_description(writer *out, const hexmap_map *map);

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const orientation_names[];
extern const char *const shape_names[];

/* `orientation` applies if the value gives none. */
bool read_layout(const field *value, hexmap_orientation orientation, hexmap_layout *layout);
void write_layout(writer *out, const hexmap_layout *layout);
void write_wrap(writer *out, const hexmap_wrap *wrap);

/* Checks every name against the map. The profile points into the JSON and the arena. */
bool read_profile(const field *value, const hexmap_map *map, arena *memory,
                  hexmap_profile *profile);

/* A cost that is added to a step's: 0 to HEXMAP_COST_MAX, or null for HEXMAP_IMPASSABLE. */
bool read_added_cost(const field *value, int32_t *cost);

/* Gives the id of the definition that the text names. The error suggests a similar name. */
bool read_name(const field *value, const hexmap_map *map, hexmap_kind kind, hexmap_id *id);

#endif
