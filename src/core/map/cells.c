/* Reads many cells in one call, for callers to whom each call is costly, as through an FFI. */
#include <hexmap/map.h>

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

hexmap_status hexmap_map_box_cells(const hexmap_map *map, hexmap_box box, hexmap_cell *cells)
{
    if (!hexmap_coords_is_grid(box.coords) || box.columns < 0 || box.rows < 0)
        return HEXMAP_BAD_VALUE;
    if (!is_within_limit(box.column, box.columns) || !is_within_limit(box.row, box.rows))
        return HEXMAP_TOO_LARGE;
    for (int32_t row = box.row; row < box.row + box.rows; row++)
        for (int32_t column = box.column; column < box.column + box.columns; column++)
            *cells++ = hexmap_map_cell(map, hexmap_hex_at(column, row, box.coords));
    return HEXMAP_OK;
}
