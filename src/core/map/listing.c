/* A map's bounds, and listing or sampling the hexes in a viewport. */
#include "core/map/map.h"

#include "core/geometry/interval.h"
#include "core/geometry/vector.h"

#include <float.h>
#include <math.h>

hexmap_box hexmap_map_box(const hexmap_map *map, hexmap_coords coords)
{
    return hexmap_extent_box(&map->extent, coords);
}

hexmap_coords hexmap_map_grid(const hexmap_map *map)
{
    hexmap_coords own = map->settings.coords;
    if (hexmap_coords_is_grid(own) && box_area(hexmap_map_box(map, own)) <= HEXMAP_BOX_MAX)
        return own;
    return hexmap_extent_smallest_box(&map->extent).coords;
}

hexmap_rect hexmap_map_bounds(const hexmap_map *map, const hexmap_layout *layout)
{
    return hexmap_extent_bounds(&map->extent, layout);
}

/* Narrows the run [*first, *first + *count) to its overlap with another, plus a margin. */
static void narrow(int32_t *first, int32_t *count, int32_t other_first, int32_t other_count)
{
    const int32_t margin = 2; /* a hex reaches into the viewport from outside its corners' box */
    int32_t end = *first + *count;
    if (other_first - margin > *first)
        *first = other_first - margin;
    if (other_first + other_count + margin < end)
        end = other_first + other_count + margin;
    *count = end - *first;
}

static hexmap_box box_in_viewport(const hexmap_map *map, hexmap_box box,
                                  const hexmap_layout *layout, hexmap_rect viewport)
{
    hexmap_rect bounds = hexmap_map_bounds(map, layout);
    extent corners = hexmap_extent_empty();
    for (int i = 0; i < 4; i++) {
        hexmap_point corner = {i % 2 ? viewport.max.x : viewport.min.x,
                               i / 2 ? viewport.max.y : viewport.min.y};
        corner.x = fmin(fmax(corner.x, bounds.min.x), bounds.max.x);
        corner.y = fmin(fmax(corner.y, bounds.min.y), bounds.max.y);
        hexmap_hex hex;
        if (hexmap_layout_locate(layout, corner, &hex) != HEXMAP_OK)
            return box;
        hexmap_extent_add(&corners, hex);
    }
    hexmap_box view = hexmap_extent_box(&corners, box.coords);
    narrow(&box.column, &box.columns, view.column, view.columns);
    narrow(&box.row, &box.rows, view.row, view.rows);
    return box;
}

/*
 * How far a hex can reach from the straight line along its row: half a hex, plus the zigzag of a
 * staggered row, plus the rounding error of a distant origin.
 */
static double reach_from_line(double hex_size, double origin)
{
    return 1.5 * hex_size + 4 * DBL_EPSILON * fabs(origin);
}

/*
 * The part of one of the box's rows that may be in the viewport. Rows can run at a slant, and then
 * most of the box round a thin viewport is outside the viewport.
 */
static hexmap_box row_in_viewport(hexmap_box box, int32_t row, const hexmap_layout *layout,
                                  hexmap_rect viewport)
{
    hexmap_hex first = hexmap_hex_at(box.column, row, box.coords);
    hexmap_hex third = hexmap_hex_at(box.column + 2, row, box.coords);
    hexmap_point two_steps = vector_of_step(layout, hexmap_subtract(third, first));
    hexmap_point start = hexmap_layout_center(layout, first);
    double across = reach_from_line(layout->width, layout->origin.x);
    double down = reach_from_line(layout->height, layout->origin.y);

    interval columns = {0, box.columns - 1};
    columns = interval_clip(columns, start.x, two_steps.x / 2, viewport.min.x - across,
                            viewport.max.x + across);
    columns = interval_clip(columns, start.y, two_steps.y / 2, viewport.min.y - down,
                            viewport.max.y + down);
    if (columns.first > columns.last)
        return (hexmap_box){0};
    box.column += (int32_t)columns.first;
    box.columns = (int32_t)columns.last - (int32_t)columns.first + 1;
    return box;
}

size_t hexmap_map_hexes(const hexmap_map *map, const hexmap_layout *layout,
                        const hexmap_rect *viewport, hexmap_hex *hexes, size_t capacity)
{
    hexmap_box box = hexmap_map_box(map, hexmap_map_grid(map));
    if (viewport)
        box = box_in_viewport(map, box, layout, *viewport);

    size_t count = 0;
    for (int32_t row = box.row; row < box.row + box.rows; row++) {
        hexmap_box part = viewport ? row_in_viewport(box, row, layout, *viewport) : box;
        for (int32_t column = part.column; column < part.column + part.columns; column++) {
            hexmap_hex hex = hexmap_hex_at(column, row, box.coords);
            uint32_t index;
            if (!map_find_hex(map, hex, &index) ||
                (viewport && !hexmap_layout_overlaps(layout, hex, *viewport)))
                continue;
            if (count == capacity)
                return count;
            hexes[count++] = hex;
        }
    }
    return count;
}

static double middle_of_part(double min, double max, size_t part, size_t parts)
{
    return min + (max - min) * ((double)part + 0.5) / (double)parts;
}

void hexmap_map_sample(const hexmap_map *map, const hexmap_layout *layout, hexmap_rect viewport,
                       size_t columns, size_t rows, hexmap_cell *cells)
{
    for (size_t row = 0; row < rows; row++) {
        hexmap_point at = {.y = middle_of_part(viewport.min.y, viewport.max.y, row, rows)};
        for (size_t column = 0; column < columns; column++) {
            at.x = middle_of_part(viewport.min.x, viewport.max.x, column, columns);
            hexmap_hex hex;
            bool is_located = hexmap_layout_locate(layout, at, &hex) == HEXMAP_OK ||
                              hexmap_wrap_locate(map, layout, at, &hex) == HEXMAP_OK;
            *cells++ = is_located ? hexmap_map_cell(map, hex) : (hexmap_cell){HEXMAP_NONE, 0};
        }
    }
}
