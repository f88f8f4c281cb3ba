/* Reading a grid in steps, for a caller that has only one row at a time. */
#ifndef FORMAT_DOCUMENT_GRID_H
#define FORMAT_DOCUMENT_GRID_H

#include "format/document/edit.h"
#include "format/document/symbols.h"

/* Starts zeroed, apart from `edit`. */
typedef struct grid_reader {
    const editor *edit;
    hexmap_box box;
    symbol_table *symbols;
    hexmap_cell *cells; /* the row being read */
} grid_reader;

/* Call this first, with each row of `terrain`. */
bool grid_measure_row(grid_reader *reader, const field *row);

/* Then this reads the grid's `coords`, `corner` and `legend`, and makes room for the rows. */
bool grid_begin(grid_reader *reader, const field *grid);

/* A row's index says where it goes. If the elevations are absent, they are all 0. */
bool grid_place_row(const grid_reader *reader, const field *terrain, const field *elevation);

/* Call this after that row's hexes have been placed. */
bool grid_place_normals(const grid_reader *reader, const field *row);

/* Fails, blaming `rows`, if there are more of them than of terrain. */
bool grid_check_row_count(const grid_reader *reader, const field *rows, size_t count);

void grid_reader_free(grid_reader *reader);

#endif
