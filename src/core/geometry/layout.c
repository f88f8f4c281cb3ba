/*
 * Converts between hexes and points. Each formula is written once, for pointy hexes; flat ones are
 * the same with x and y swapped.
 */
#include <hexmap/layout.h>

#include <math.h>

static const double SQRT_3 = 1.7320508075688772;

/* A hex's measures as if it were pointy. */
typedef struct pointy_shape {
    double width, height, side;
    double row_pitch;
} pointy_shape;

static pointy_shape shape_of(const hexmap_layout *layout)
{
    bool flat = layout->orientation == HEXMAP_FLAT;
    double height = flat ? layout->width : layout->height;
    return (pointy_shape){.width = flat ? layout->height : layout->width,
                          .height = height,
                          .side = layout->side,
                          .row_pitch = (height + layout->side) / 2};
}

static hexmap_point swap_point_if_flat(const hexmap_layout *layout, hexmap_point point)
{
    return layout->orientation == HEXMAP_FLAT ? (hexmap_point){point.y, point.x} : point;
}

static hexmap_hex swap_hex_if_flat(const hexmap_layout *layout, hexmap_hex hex)
{
    return layout->orientation == HEXMAP_FLAT ? (hexmap_hex){hex.r, hex.q} : hex;
}

static hexmap_point place(const hexmap_layout *layout, hexmap_point pointy)
{
    hexmap_point offset = swap_point_if_flat(layout, pointy);
    return (hexmap_point){layout->origin.x + offset.x, layout->origin.y + offset.y};
}

hexmap_layout hexmap_layout_squashed(hexmap_orientation orientation, double width, double height,
                                     double side)
{
    return (hexmap_layout){.orientation = orientation,
                           .width = width,
                           .height = height,
                           .side = side,
                           .level = fmax(width, height) / 4};
}

hexmap_layout hexmap_layout_regular(hexmap_orientation orientation, double size)
{
    hexmap_layout layout = orientation == HEXMAP_FLAT
                               ? hexmap_layout_squashed(orientation, 2 * size, SQRT_3 * size, size)
                               : hexmap_layout_squashed(orientation, SQRT_3 * size, 2 * size, size);
    layout.size = size;
    return layout;
}

/* Lengths derived from one that is in range may be a few times beyond it. */
static bool is_length(double value)
{
    return value >= HEXMAP_LENGTH_MIN / 4 && value <= HEXMAP_LENGTH_MAX * 2;
}

bool hexmap_layout_is_valid(const hexmap_layout *layout)
{
    return (layout->orientation == HEXMAP_POINTY || layout->orientation == HEXMAP_FLAT) &&
           is_length(layout->width) && is_length(layout->height) && is_length(layout->level) &&
           layout->side >= 0 && layout->side <= shape_of(layout).height &&
           fabs(layout->origin.x) <= HEXMAP_POINT_MAX &&
           fabs(layout->origin.y) <= HEXMAP_POINT_MAX && fabs(layout->base) <= HEXMAP_POINT_MAX;
}

hexmap_orientation hexmap_coords_orientation(hexmap_coords coords)
{
    switch (coords) {
    case HEXMAP_ODD_Q:
    case HEXMAP_EVEN_Q:
    case HEXMAP_DOUBLED_HEIGHT:
    case HEXMAP_CANON:
    case HEXMAP_USER:
    case HEXMAP_STAIRS_RIGHT_FLAT:
    case HEXMAP_DIAMOND_RIGHT_FLAT:
    case HEXMAP_DIAMOND_DOWN_FLAT:
        return HEXMAP_FLAT;
    default:
        return HEXMAP_POINTY;
    }
}

const char *hexmap_direction_name(hexmap_orientation orientation, int hextor)
{
    static const char *const pointy[HEXMAP_HEXTORS] = {"E", "NE", "NW", "W", "SW", "SE"};
    static const char *const flat[HEXMAP_HEXTORS] = {"SE", "NE", "N", "NW", "SW", "S"};
    if (hextor < 0 || hextor >= HEXMAP_HEXTORS)
        return NULL;
    return orientation == HEXMAP_FLAT ? flat[hextor] : pointy[hextor];
}

hexmap_point hexmap_layout_center(const hexmap_layout *layout, hexmap_hex hex)
{
    pointy_shape shape = shape_of(layout);
    hexmap_hex at = swap_hex_if_flat(layout, hex);
    return place(layout, (hexmap_point){shape.width * (at.q + at.r / 2.0), shape.row_pitch * at.r});
}

hexmap_point hexmap_layout_corner(const hexmap_layout *layout, hexmap_hex hex, int corner)
{
    /* Two of the three hexes at a corner share a row. It is the tip of the third. */
    hexmap_hex a = swap_hex_if_flat(layout, hex);
    hexmap_hex b = swap_hex_if_flat(layout, hexmap_neighbor(hex, corner));
    hexmap_hex c = swap_hex_if_flat(layout, hexmap_neighbor(hex, corner % HEXMAP_HEXTORS + 1));
    hexmap_hex tip = b.r == c.r ? a : a.r == c.r ? b : c;
    bool points_down = a.r + b.r + c.r > 3 * tip.r;

    pointy_shape shape = shape_of(layout);
    double reach = points_down ? shape.height / 2 : -shape.height / 2;
    return place(layout, (hexmap_point){shape.width * (tip.q + tip.r / 2.0),
                                        shape.row_pitch * tip.r + reach});
}

double hexmap_layout_height(const hexmap_layout *layout, int32_t elevation)
{
    return layout->base + layout->level * elevation;
}

/* How far a hex's outline lies above or below its centre, `across` from its middle. */
static double half_height_at(pointy_shape shape, double across)
{
    return shape.height / 2 - (shape.height - shape.side) * across / shape.width;
}

hexmap_status hexmap_layout_locate(const hexmap_layout *layout, hexmap_point point, hexmap_hex *hex)
{
    pointy_shape shape = shape_of(layout);
    hexmap_point at = swap_point_if_flat(
        layout, (hexmap_point){point.x - layout->origin.x, point.y - layout->origin.y});

    /* The point is in the row of centres above it or, if past that hex's outline, the next. */
    double row = floor(at.y / shape.row_pitch);
    double column = floor(at.x / shape.width - row / 2 + 0.5);
    double across = at.x - shape.width * (column + row / 2);
    if (at.y - row * shape.row_pitch >= half_height_at(shape, fabs(across))) {
        row += 1;
        column -= across < 0 ? 1 : 0;
    }

    const double limit = 4.0 * HEXMAP_COORD_MAX;
    if (!(fabs(row) <= limit && fabs(column) <= limit))
        return HEXMAP_TOO_LARGE;
    *hex = swap_hex_if_flat(layout, (hexmap_hex){(int32_t)column, (int32_t)row});
    return HEXMAP_OK;
}

static double gap(double value, double low, double high)
{
    return value < low ? low - value : value > high ? value - high : 0;
}

bool hexmap_layout_overlaps(const hexmap_layout *layout, hexmap_hex hex, hexmap_rect rect)
{
    /* A hex is symmetric about both axes, so only the rectangle's nearest point matters. */
    pointy_shape shape = shape_of(layout);
    hexmap_point center = hexmap_layout_center(layout, hex);
    hexmap_point nearest =
        swap_point_if_flat(layout, (hexmap_point){gap(center.x, rect.min.x, rect.max.x),
                                                  gap(center.y, rect.min.y, rect.max.y)});
    return nearest.x <= shape.width / 2 && nearest.y <= half_height_at(shape, nearest.x);
}
