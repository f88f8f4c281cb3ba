/* Reads many cells in one call, for callers to whom each call is costly, as through an FFI. */
#include "core/map/map.h"

void hexmap_map_cells(const hexmap_map *map, const hexmap_hex *hexes, size_t count,
                      hexmap_cell *cells)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = hexmap_map_cell(map, hexes[i]);
}

/* Within this limit, converting a column and row to a hex cannot overflow. */
static bool is_within_limit(int32_t first, int32_t count)
{
    const int32_t limit = 4 * HEXMAP_COORD_MAX;
    return first >= -limit && (int64_t)first + count - 1 <= limit;
}

static bool box_holds(hexmap_box outer, hexmap_box inner)
{
    return outer.coords == inner.coords && inner.column >= outer.column && inner.row >= outer.row &&
           inner.column + inner.columns <= outer.column + outer.columns &&
           inner.row + inner.rows <= outer.row + outer.rows;
}

/* For a box within the frame's. Columns may be staggered, so two steps alternate along a row. */
static void read_row_by_index(const hexmap_map *map, hexmap_box box, int32_t row,
                              hexmap_cell *cells)
{
    uint32_t first[3];
    for (int32_t i = 0; i < 3; i++)
        first[i] = frame_index(&map->frame, hexmap_hex_at(box.column + i, row, box.coords));
    const uint32_t steps[2] = {first[1] - first[0], first[2] - first[1]};
    uint32_t index = first[0];
    for (int32_t i = 0; i < box.columns; i++) {
        cells[i] = map_cell_at(map, index);
        index += steps[i & 1];
    }
}

static void read_row_by_hex(const hexmap_map *map, hexmap_box box, int32_t row, hexmap_cell *cells)
{
    for (int32_t i = 0; i < box.columns; i++)
        cells[i] = hexmap_map_cell(map, hexmap_hex_at(box.column + i, row, box.coords));
}

hexmap_status hexmap_map_box_cells(const hexmap_map *map, hexmap_box box, hexmap_cell *cells)
{
    if (!hexmap_coords_is_grid(box.coords) || box.columns < 0 || box.rows < 0)
        return HEXMAP_BAD_VALUE;
    if (!is_within_limit(box.column, box.columns) || !is_within_limit(box.row, box.rows))
        return HEXMAP_TOO_LARGE;
    bool is_in_frame = !map->frame.seam && box_holds(map->frame.box, box);
    for (int32_t row = box.row; row < box.row + box.rows; row++, cells += box.columns) {
        if (is_in_frame)
            read_row_by_index(map, box, row, cells);
        else
            read_row_by_hex(map, box, row, cells);
    }
    return HEXMAP_OK;
}
