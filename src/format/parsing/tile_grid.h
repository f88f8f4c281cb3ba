/* A layer that its reader decodes whole, for the formats that are not made of chunks. */
#ifndef FORMAT_PARSING_TILE_GRID_H
#define FORMAT_PARSING_TILE_GRID_H

#include "format/import/model.h"

typedef struct tile_grid {
    hexmap_box box;
    uint32_t *numbers; /* row by row; 0 for no tile */
} tile_grid;

/* Widens a box, which may be empty, to hold a place. */
static inline void box_include(hexmap_box *box, hexmap_position place)
{
    if (box->columns == 0)
        *box = (hexmap_box){box->coords, place.x, place.y, 1, 1};
    widen_run(&box->column, &box->columns, place.x, 1);
    widen_run(&box->row, &box->rows, place.y, 1);
}

/* Gives the grid a number for each place in its box, all 0. Fails if the box is too large. */
bool tile_grid_allocate(tile_grid *grid, problem *error);

/* The place must be in the box. */
static inline size_t tile_grid_index(const tile_grid *grid, hexmap_position place)
{
    return (size_t)(place.y - grid->box.row) * (size_t)grid->box.columns +
           (size_t)(place.x - grid->box.column);
}

hexmap_hex tile_grid_hex(const tile_grid *grid, size_t index);

/* Adds the grid above the model's other layers. NULL on failure. */
model_layer *model_add_grid(map_model *model, const char *name, const tile_grid *grid);

/* The reader's decode_chunk, for such layers. */
bool tile_grid_decode(const map_model *model, const model_layer *layer, const model_chunk *chunk,
                      uint32_t *numbers);

#endif
