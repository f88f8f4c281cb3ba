/* Applying the parts of a document or a patch to a draft. A failure fills the field's problem. */
#ifndef FORMAT_DOCUMENT_EDIT_H
#define FORMAT_DOCUMENT_EDIT_H

#include "base/suggestion.h"
#include "format/document.h"

#define DOCUMENT_FORMAT "hexmap/1"

typedef struct editor {
    hexmap_draft *draft;
    hexmap_coords coords; /* of the hexes in the JSON */
    arena *pool;
    const hexmap_map *patched; /* the map before a patch; NULL for a document */
    size_t max_work;           /* as document_patch takes it */
    bool is_new_patch;         /* a stored one must still apply, even if it would now be refused */
} editor;

typedef struct kind_words {
    const char *one;
    const char *many; /* also the kind's key in a document */
} kind_words;

extern const kind_words kind_names[HEXMAP_KIND_COUNT];

static inline const hexmap_map *edited_map(const editor *edit)
{
    return hexmap_draft_peek(edit->draft);
}

/* Has considered every name of that kind. */
suggestion suggest_name(const hexmap_map *map, hexmap_kind kind, const char *name);

/* As read_name, in the draft and within the editor's limit on work. */
bool read_edited_name(const editor *edit, const field *value, hexmap_kind kind, hexmap_id *id);

/* Fails with PROBLEM_TIMED_OUT if going through so many named things is over the limit. */
bool check_work(size_t things, size_t max_work, problem *error);

/* True for HEXMAP_OK; otherwise blames the field. */
bool check_status(const field *value, hexmap_status status);
/* Whatever is wrong with a document, clients see one code. Gives false. */
bool blame_the_map(problem *error);
bool read_hex_on_map(const editor *edit, const field *value, hexmap_hex *hex);

/*
 * Sets every thing of that kind in the document. In a document, a terrain that the draft has
 * already changes only in the fields given. In a patch, nulls are left for apply_removals.
 */
bool apply_named(const editor *edit, const field *document, hexmap_kind kind);
bool apply_removals(const editor *edit, const field *patch);

/* One item each. A thing's name is its field's key. */
bool apply_thing(const editor *edit, const field *thing, hexmap_kind kind);
bool apply_cell(const editor *edit, const field *item);
bool apply_edge(const editor *edit, const field *item);

bool apply_grid(const editor *edit, const field *grid);

/* All that stands on the terrains and the extent: cells, edges and the other named things. */
bool apply_contents(const editor *edit, const field *document);

/* Frees the draft, and gives its map if `valid` and all that it refers to is there. */
hexmap_map *finish_edit(const editor *edit, bool valid, problem *error);

/* Changes only the fields that are given. */
bool read_layout_over(const field *value, hexmap_layout *layout);

/*
 * The two halves of document_read, for an importer to fill the draft between. The first makes the
 * draft, with the document's settings over those `imported`, which may be NULL. The second frees
 * it.
 */
bool document_begin(const field *document, const hexmap_settings *imported, arena *pool,
                    editor *edit);
hexmap_map *document_end(const editor *edit, const field *document, bool valid);

/* Makes the draft from an object that holds only a document's format and settings. */
bool document_begin_export(const field *document, arena *pool, editor *edit);

#endif
