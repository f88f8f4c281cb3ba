/* A layer that its reader decodes whole, for the formats that are not made of chunks. */
#ifndef FORMAT_PARSING_TILE_GRID_H
#define FORMAT_PARSING_TILE_GRID_H

#include "format/import/model.h"

typedef struct tile_grid {
    hexmap_box box;
    uint32_t *numbers; /* row by row; 0 for no tile */
} tile_grid;

/* The least and the greatest column and row of some places. */
typedef struct place_bounds {
    hexmap_position min, max;
} place_bounds;

static inline place_bounds no_places(void)
{
    return (place_bounds){{INT32_MAX, INT32_MAX, 0}, {INT32_MIN, INT32_MIN, 0}};
}

static inline void include_place(place_bounds *bounds, hexmap_position place)
{
    bounds->min.x = place.x < bounds->min.x ? place.x : bounds->min.x;
    bounds->min.y = place.y < bounds->min.y ? place.y : bounds->min.y;
    bounds->max.x = place.x > bounds->max.x ? place.x : bounds->max.x;
    bounds->max.y = place.y > bounds->max.y ? place.y : bounds->max.y;
}

hexmap_box box_round(place_bounds bounds, hexmap_coords coords);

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
