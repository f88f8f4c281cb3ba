/* What the writers of an export share: its indentation, its order, and its larger parts. */
#ifndef FORMAT_DOCUMENT_WRITE_H
#define FORMAT_DOCUMENT_WRITE_H

#include "format/document/document.h"
#include "format/document/field_table.h"

enum {
    INDENT = 2 /* spaces for each level of nesting */
};

/* If the writer is `spaced`, starts a line that is `depth` containers deep. */
static inline void begin_line(writer *out, size_t depth)
{
    if (out->spaced)
        write_line_break(out, INDENT * depth);
}

static inline void begin_member(writer *out, size_t depth, const char *key)
{
    begin_line(out, depth);
    write_key(out, key);
}

/* Opens a member whose items take a line each. Close it with the same depth. */
static inline void open_block(writer *out, size_t depth, const char *key, char bracket)
{
    begin_member(out, depth, key);
    write_open(out, bracket);
}

static inline void close_block(writer *out, size_t depth, char bracket)
{
    if (out->spaced)
        write_close_on_new_line(out, bracket, INDENT * depth);
    else
        write_close(out, bracket);
}

/*
 * Sorts the definitions of one kind by name, because their ids depend on the order of past edits.
 * The list ends in NULL, and the caller frees it. NULL when out of memory.
 */
const hexmap_label **sort_by_name(const hexmap_map *map, hexmap_kind kind);

/* Each of these writes one object. An edge with no barrier is written as a patch clears it. */
void write_definition(writer *out, hexmap_kind kind, const void *record, write_options options);
void write_edge(writer *out, const hexmap_map *map, hexmap_edge edge, hexmap_coords coords);

/* Writes the member that lists the definitions of one kind. */
void write_named(writer *out, const hexmap_map *map, hexmap_kind kind, hexmap_coords coords);

/* Writes the members `grid` and `cells`, as the map needs them. */
void write_grid_and_cells(writer *out, const hexmap_map *map);

#endif
