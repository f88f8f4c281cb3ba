/* Makes a grid of tile numbers, and hands it to the model as a layer of one chunk. */
#include "format/parsing/tile_grid.h"

hexmap_box box_round(place_bounds bounds, hexmap_coords coords)
{
    if (bounds.min.x > bounds.max.x)
        return (hexmap_box){.coords = coords};
    return (hexmap_box){coords, bounds.min.x, bounds.min.y, bounds.max.x - bounds.min.x + 1,
                        bounds.max.y - bounds.min.y + 1};
}

bool tile_grid_allocate(tile_grid *grid, problem *error)
{
    size_t count = places_in(grid->box);
    if (count > HEXMAP_BOX_MAX || grid->box.columns > HEXMAP_COORD_MAX ||
        grid->box.rows > HEXMAP_COORD_MAX)
        return fail_too_wide(grid->box, error);
    grid->numbers = allocate_zeroed(count + 1, sizeof *grid->numbers, error);
    return grid->numbers != NULL;
}

hexmap_hex tile_grid_hex(const tile_grid *grid, size_t index)
{
    hexmap_box box = grid->box;
    return hexmap_hex_at(box.column + (int32_t)(index % (size_t)box.columns),
                         box.row + (int32_t)(index / (size_t)box.columns), box.coords);
}

model_layer *model_add_grid(map_model *model, const char *name, const tile_grid *grid)
{
    model_layer *layer = model_add_layer(model, name);
    if (!layer)
        return NULL;
    layer->is_tile_layer = true;
    return model_add_chunk(model, layer, grid->box, grid->numbers) ? layer : NULL;
}

bool tile_grid_decode(const map_model *model, const model_layer *layer, const model_chunk *chunk,
                      uint32_t *numbers)
{
    (void)model, (void)layer;
    memcpy(numbers, chunk->content, places_in(chunk->box) * sizeof *numbers);
    return true;
}
