/* Growing an extent, and turning it into a box of hexes or a rectangle of points. */
#include "core/storage/extent.h"

#include "core/storage/frame.h"

extent hexmap_extent_empty(void)
{
    extent limits;
    for (int i = 0; i < EXTENT_MEASURES; i++) {
        limits.min[i] = INT32_MAX;
        limits.max[i] = INT32_MIN;
    }
    return limits;
}

static bool is_empty(const extent *limits)
{
    return limits->min[EXTENT_Q] > limits->max[EXTENT_Q];
}

typedef struct measures {
    int32_t of[EXTENT_MEASURES];
} measures;

static measures measure(hexmap_hex hex)
{
    return (measures){{hex.q, hex.r, hex.q + hex.r, 2 * hex.q + hex.r, 2 * hex.r + hex.q}};
}

void hexmap_extent_add(extent *limits, hexmap_hex hex)
{
    measures at = measure(hex);
#pragma GCC unroll 5
    for (int i = 0; i < EXTENT_MEASURES; i++) {
        if (at.of[i] < limits->min[i])
            limits->min[i] = at.of[i];
        if (at.of[i] > limits->max[i])
            limits->max[i] = at.of[i];
    }
}

bool hexmap_extent_touches(const extent *limits, hexmap_hex hex)
{
    measures at = measure(hex);
    for (int i = 0; i < EXTENT_MEASURES; i++)
        if (at.of[i] == limits->min[i] || at.of[i] == limits->max[i])
            return true;
    return false;
}

/* The column and row at one end of the extent. */
static hexmap_position corner(const int32_t end[EXTENT_MEASURES], hexmap_coords coords)
{
    switch (coords) {
    case HEXMAP_CANON:
        return (hexmap_position){end[EXTENT_Q], end[EXTENT_Q_PLUS_R], 0};
    case HEXMAP_ODD_R:
    case HEXMAP_EVEN_R:
        return (hexmap_position){(end[EXTENT_DOUBLED_COLUMN] + (coords != HEXMAP_ODD_R)) >> 1,
                                 end[EXTENT_R], 0};
    case HEXMAP_ODD_Q:
    case HEXMAP_EVEN_Q:
    case HEXMAP_USER:
        return (hexmap_position){end[EXTENT_Q],
                                 (end[EXTENT_DOUBLED_ROW] + (coords != HEXMAP_ODD_Q)) >> 1, 0};
    default:
        return (hexmap_position){end[EXTENT_Q], end[EXTENT_R], 0};
    }
}

hexmap_box hexmap_extent_box(const extent *limits, hexmap_coords coords)
{
    if (is_empty(limits))
        return (hexmap_box){.coords = coords};
    hexmap_position first = corner(limits->min, coords);
    hexmap_position last = corner(limits->max, coords);
    return (hexmap_box){coords, first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
}

hexmap_box hexmap_extent_smallest_box(const extent *limits)
{
    hexmap_box smallest = hexmap_extent_box(limits, HEXMAP_AXIAL);
    for (hexmap_coords coords = HEXMAP_CANON; coords <= HEXMAP_EVEN_Q; coords++) {
        hexmap_box box = hexmap_extent_box(limits, coords);
        if (box_area(box) < box_area(smallest))
            smallest = box;
    }
    return smallest;
}

/* The furthest x and the furthest y of a centre, at one end of the extent. */
static hexmap_point furthest_center(const int32_t end[EXTENT_MEASURES], const hexmap_layout *layout)
{
    int32_t column = end[EXTENT_DOUBLED_COLUMN];
    int32_t row = end[EXTENT_DOUBLED_ROW];
    bool flat = layout->orientation == HEXMAP_FLAT;
    hexmap_hex for_x = flat ? (hexmap_hex){end[EXTENT_Q], 0}
                            : hexmap_hex_at(column, column & 1, HEXMAP_DOUBLED_WIDTH);
    hexmap_hex for_y =
        flat ? hexmap_hex_at(row & 1, row, HEXMAP_DOUBLED_HEIGHT) : (hexmap_hex){0, end[EXTENT_R]};
    return (hexmap_point){hexmap_layout_center(layout, for_x).x,
                          hexmap_layout_center(layout, for_y).y};
}

hexmap_rect hexmap_extent_bounds(const extent *limits, const hexmap_layout *layout)
{
    if (is_empty(limits))
        return (hexmap_rect){{0, 0}, {0, 0}};
    hexmap_point min = furthest_center(limits->min, layout);
    hexmap_point max = furthest_center(limits->max, layout);
    return (hexmap_rect){{min.x - layout->width / 2, min.y - layout->height / 2},
                         {max.x + layout->width / 2, max.y + layout->height / 2}};
}
