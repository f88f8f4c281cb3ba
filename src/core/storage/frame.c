/* Works out a frame's strides from its box. */
#include "core/storage/frame.h"

frame hexmap_frame_for(hexmap_box box)
{
    bool by_columns =
        box.coords == HEXMAP_ODD_Q || box.coords == HEXMAP_EVEN_Q || box.coords == HEXMAP_USER;
    bool staggered = box.coords != HEXMAP_AXIAL && box.coords != HEXMAP_CANON;

    frame grid = {.box = box};
    grid.stride = (uint32_t)(by_columns ? box.rows : box.columns) + 2;
    grid.q_stride = by_columns ? grid.stride : box.coords == HEXMAP_CANON ? grid.stride + 1 : 1;
    grid.r_stride = by_columns ? 1 : grid.stride;

    hexmap_hex rim_start = hexmap_hex_at(box.column - 1, box.row - 1, box.coords);
    hexmap_hex rim_end = hexmap_hex_at(box.column + box.columns, box.row + box.rows, box.coords);
    grid.origin = 0 - frame_index(&grid, rim_start);
    grid.size = frame_index(&grid, rim_end) + 1;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexmap_hex step = hexmap_neighbor((hexmap_hex){0, 0}, hextor);
        grid.hex_steps[hextor] = step;
        grid.steps[hextor] = step.q * (int32_t)grid.q_stride + step.r * (int32_t)grid.r_stride;
    }

    grid.first_hex = hexmap_hex_at(box.column, box.row, box.coords);
    grid.first_index = frame_index(&grid, grid.first_hex);
    grid.to_next_line = by_columns ? (hexmap_hex){1, 0} : (hexmap_hex){0, 1};
    grid.along_line = hexmap_subtract(
        hexmap_hex_at(box.column + !by_columns, box.row + by_columns, box.coords), grid.first_hex);
    hexmap_hex second_line =
        hexmap_hex_at(box.column + by_columns, box.row + !by_columns, box.coords);
    grid.parity = grid.first_index + grid.stride - frame_index(&grid, second_line);
    grid.two_lines = 2 * grid.stride - staggered;
    return grid;
}
