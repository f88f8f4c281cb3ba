/* Applying the parts of a document or a patch to a draft. A failure fills the field's problem. */
#ifndef FORMAT_DOCUMENT_EDIT_H
#define FORMAT_DOCUMENT_EDIT_H

#include "format/document/fields.h"
#include "format/document/lookup.h"

#define DOCUMENT_FORMAT "hexmap/1"

typedef struct editor {
    hexmap_draft *draft;
    hexmap_coords coords; /* of the hexes in the JSON */
    arena *memory;
    const hexmap_map *original; /* the map before a patch; NULL for a document */
    size_t max_work;            /* as document_patch takes it */
    bool is_new_patch; /* false for one replayed from a store, which skips the stricter checks */
    hexmap_wrap wrap;  /* a document's, which apply_wrap gives to the draft */
} editor;

static inline const hexmap_map *edited_map(const editor *edit)
{
    return hexmap_draft_peek(edit->draft);
}

static inline read_context context_of(const editor *edit)
{
    return (read_context){edited_map(edit), edit->coords, edit->memory, edit->max_work};
}

/* True for HEXMAP_OK. Any other status becomes a problem that names the field. */
bool check_status(const field *value, hexmap_status status);

/* Gives the problem the code PROBLEM_BAD_MAP, unless memory ran out. Returns false. */
bool blame_the_map(problem *error);

/*
 * Sets every definition of that kind in the document. In a document, a terrain that the draft has
 * already changes only in the fields given. In a patch, nulls are left for apply_removals.
 */
bool apply_definitions(const editor *edit, const field *document, hexmap_kind kind);
bool apply_removals(const editor *edit, const field *patch);

/* The record is a hexmap_terrain, a hexmap_barrier and so on, as the kind says. */
hexmap_status set_definition(hexmap_draft *draft, hexmap_kind kind, const void *record);

/* Each of these applies one item. A definition's name is its field's key. */
bool apply_definition(const editor *edit, const field *value, hexmap_kind kind);
bool apply_cell(const editor *edit, const field *item);
bool apply_edge(const editor *edit, const field *item);

bool apply_grid(const editor *edit, const field *grid);

static inline bool is_wrap_set(const hexmap_wrap *wrap)
{
    return wrap->columns != 0 || wrap->rows != 0 || wrap->radius != 0;
}

/* The first checks a document's wrap against its coords, and the second against its hexes. */
bool check_wrap(const field *document, const hexmap_settings *settings);
bool apply_wrap(const editor *edit, const field *document);

/* Applies what comes after the terrains and the grid: cells, edges and the other definitions. */
bool apply_contents(const editor *edit, const field *document);

/* Frees the draft. Gives its map if `valid` is true and nothing that is in use was removed. */
hexmap_map *finish_edit(const editor *edit, bool valid, problem *error);

/*
 * document_read in two halves, so that an importer can fill the draft between them. The first makes
 * the draft; the document's settings override those `imported`, which may be NULL. The second frees
 * the draft.
 */
bool document_begin(const field *document, const hexmap_settings *imported, arena *memory,
                    editor *edit);
hexmap_map *document_end(const editor *edit, const field *document, bool valid);

/* Makes the draft from an object that holds only a document's format and settings. */
bool document_begin_export(const field *document, arena *memory, editor *edit);

/* Checks that the map has the profile that this one extends, and that it extends none itself. */
bool check_extends(const read_context *context, const field *profile, const char *base_name);

#endif
