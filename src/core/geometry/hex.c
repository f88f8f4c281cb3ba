/* Hexes in axial coordinates: other coordinate systems, neighbours, rotation and facings. */
#include <hexmap/hex.h>

#include <stdlib.h>

extern inline bool hexmap_equal(hexmap_hex a, hexmap_hex b);
extern inline hexmap_hex hexmap_add(hexmap_hex a, hexmap_hex b);
extern inline hexmap_hex hexmap_subtract(hexmap_hex a, hexmap_hex b);
extern inline int32_t hexmap_range(hexmap_hex from, hexmap_hex to);
extern inline hexmap_position hexmap_to_coords(hexmap_hex hex, hexmap_coords coords);
extern inline hexmap_hex hexmap_hex_at(int32_t x, int32_t y, hexmap_coords coords);

static const hexmap_hex steps[HEXMAP_HEXTORS] = {{1, 0},  {1, -1}, {0, -1},
                                                 {-1, 0}, {-1, 1}, {0, 1}};

static const char *const coords_names[HEXMAP_COORDS_COUNT] = {
    [HEXMAP_AXIAL] = "axial",
    [HEXMAP_CUBE] = "cube",
    [HEXMAP_XYZ] = "xyz",
    [HEXMAP_CANON] = "canon",
    [HEXMAP_ODD_R] = "odd-r",
    [HEXMAP_EVEN_R] = "even-r",
    [HEXMAP_ODD_Q] = "odd-q",
    [HEXMAP_EVEN_Q] = "even-q",
    [HEXMAP_USER] = "user",
    [HEXMAP_DOUBLED_WIDTH] = "doubled-width",
    [HEXMAP_DOUBLED_HEIGHT] = "doubled-height",
    [HEXMAP_STAIRS_DOWN_POINTY] = "stairs-down-pointy",
    [HEXMAP_DIAMOND_DOWN_POINTY] = "diamond-down-pointy",
    [HEXMAP_STAIRS_RIGHT_FLAT] = "stairs-right-flat",
    [HEXMAP_DIAMOND_RIGHT_FLAT] = "diamond-right-flat",
    [HEXMAP_DIAMOND_DOWN_FLAT] = "diamond-down-flat",
};

const char *hexmap_coords_name(hexmap_coords coords)
{
    return (unsigned)coords < HEXMAP_COORDS_COUNT ? coords_names[coords] : NULL;
}

int hexmap_coords_dimensions(hexmap_coords coords)
{
    return coords == HEXMAP_CUBE || coords == HEXMAP_XYZ ? 3 : 2;
}

bool hexmap_coords_is_grid(hexmap_coords coords)
{
    return coords == HEXMAP_AXIAL || (coords >= HEXMAP_CANON && coords <= HEXMAP_USER);
}

static bool in_range(int32_t coordinate)
{
    return coordinate >= -HEXMAP_COORD_MAX && coordinate <= HEXMAP_COORD_MAX;
}

hexmap_status hexmap_from_coords(hexmap_position position, hexmap_coords coords, hexmap_hex *hex)
{
    if ((unsigned)coords >= HEXMAP_COORDS_COUNT)
        return HEXMAP_BAD_VALUE;
    if (!in_range(position.x) || !in_range(position.y) || !in_range(position.z))
        return HEXMAP_TOO_LARGE;

    /* Numbers that name no hex do not survive the round trip. */
    hexmap_hex nearest = hexmap_hex_at(position.x, position.y, coords);
    hexmap_position back = hexmap_to_coords(nearest, coords);
    if (back.x != position.x || back.y != position.y || back.z != position.z)
        return HEXMAP_BAD_VALUE;
    *hex = nearest;
    return HEXMAP_OK;
}

static int wrap_hextor(int hextor)
{
    return (hextor % HEXMAP_HEXTORS + HEXMAP_HEXTORS) % HEXMAP_HEXTORS;
}

hexmap_hex hexmap_neighbor(hexmap_hex hex, int hextor)
{
    return hexmap_add(hex, steps[wrap_hextor(hextor)]);
}

hexmap_hex hexmap_diagonal(hexmap_hex hex, int hextor)
{
    return hexmap_neighbor(hexmap_neighbor(hex, hextor), wrap_hextor(hextor) + 1);
}

hexmap_hex hexmap_rotate(hexmap_hex hex, hexmap_hex center, int hextors)
{
    /* q counts steps towards hextor 0 and r steps towards hextor 5; turn those two. */
    hexmap_hex offset = hexmap_subtract(hex, center);
    int turn = wrap_hextor(hextors);
    hexmap_hex q_step = steps[turn];
    hexmap_hex r_step = steps[wrap_hextor(turn + 5)];
    return (hexmap_hex){center.q + offset.q * q_step.q + offset.r * r_step.q,
                        center.r + offset.q * q_step.r + offset.r * r_step.r};
}

hexmap_hex hexmap_mirror(hexmap_hex hex, hexmap_hex center, hexmap_axis kept)
{
    hexmap_hex offset = hexmap_subtract(hex, center);
    int32_t s = -offset.q - offset.r;
    if (kept == HEXMAP_AXIS_Q)
        return hexmap_add(center, (hexmap_hex){offset.q, s});
    if (kept == HEXMAP_AXIS_R)
        return hexmap_add(center, (hexmap_hex){s, offset.r});
    return hexmap_add(center, (hexmap_hex){offset.r, offset.q});
}

hexmap_bearing hexmap_hextor(hexmap_hex from, hexmap_hex to)
{
    hexmap_bearing bearing = {HEXMAP_NO_HEXTOR, HEXMAP_NO_HEXTOR};
    hexmap_hex offset = hexmap_subtract(to, from);
    int32_t s = -offset.q - offset.r;

    /* The differences of the cube coordinates are the dot products with steps 0, 1 and 2. */
    const int32_t along[3] = {offset.q - s, offset.q - offset.r, s - offset.r};
    int32_t longest = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int32_t length = abs(along[axis]);
        int hextor = along[axis] > 0 ? axis : axis + 3;
        if (length > longest) {
            bearing = (hexmap_bearing){hextor, HEXMAP_NO_HEXTOR};
            longest = length;
        } else if (length == longest && length > 0) {
            bearing.tie = hextor;
        }
    }
    return bearing;
}
