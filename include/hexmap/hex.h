/*
 * Hexes, their coordinate systems and their six facings.
 *
 * The smallest functions are inline, and are exported as well for other languages.
 */
#ifndef HEXMAP_HEX_H
#define HEXMAP_HEX_H

#include <hexmap/status.h>

HEXMAP_BEGIN_DECLS

/* The largest magnitude of a coordinate that hexmap_from_coords accepts. */
#define HEXMAP_COORD_MAX 1000000

/* Axial coordinates. Arithmetic on hexes is exact for magnitudes up to 16 * HEXMAP_COORD_MAX. */
typedef struct hexmap_hex {
    int32_t q, r;
} hexmap_hex;

typedef enum hexmap_coords {
    HEXMAP_AXIAL,          /* [q, r] */
    HEXMAP_CUBE,           /* [q, r, s], where s = -q - r */
    HEXMAP_XYZ,            /* [q, s, r] */
    HEXMAP_CANON,          /* [q, q + r] */
    HEXMAP_ODD_R,          /* odd rows are shifted right */
    HEXMAP_EVEN_R,         /* even rows are shifted right */
    HEXMAP_ODD_Q,          /* odd columns are shifted down */
    HEXMAP_EVEN_Q,         /* even columns are shifted down */
    HEXMAP_USER,           /* HexGridUtilities' name for even-q */
    HEXMAP_DOUBLED_WIDTH,  /* [2q + r, r] */
    HEXMAP_DOUBLED_HEIGHT, /* [q, 2r + q] */

    /* Those of Godot's tile layouts that are none of the above. */
    HEXMAP_STAIRS_DOWN_POINTY,  /* [2q + r, -q] */
    HEXMAP_DIAMOND_DOWN_POINTY, /* [q + r, -q] */
    HEXMAP_STAIRS_RIGHT_FLAT,   /* [-r, q + 2r] */
    HEXMAP_DIAMOND_RIGHT_FLAT,  /* [-r, q + r] */
    HEXMAP_DIAMOND_DOWN_FLAT,   /* [q + r, r] */
    HEXMAP_COORDS_COUNT
} hexmap_coords;

/* A hex's numbers in some coordinate system. z is 0 in the systems that have two. */
typedef struct hexmap_position {
    int32_t x, y, z;
} hexmap_position;

/*
 * A hextor is one of a hex's six directions. They are numbered 0 to 5, counter-clockwise on screen
 * from the step (1, 0).
 */
#define HEXMAP_HEXTORS 6
#define HEXMAP_NO_HEXTOR (-1)

/* The direction from one hex to another. */
typedef struct hexmap_bearing {
    int hextor; /* the nearest facing; HEXMAP_NO_HEXTOR from a hex to itself */
    int tie;    /* the other facing if it is just as near, else HEXMAP_NO_HEXTOR */
} hexmap_bearing;

/* The cube coordinate that a mirror keeps; the other two swap. */
typedef enum hexmap_axis {
    HEXMAP_AXIS_Q,
    HEXMAP_AXIS_R,
    HEXMAP_AXIS_S
} hexmap_axis;

HEXMAP_API inline bool hexmap_equal(hexmap_hex a, hexmap_hex b)
{
    return a.q == b.q && a.r == b.r;
}

HEXMAP_API inline hexmap_hex hexmap_add(hexmap_hex a, hexmap_hex b)
{
    hexmap_hex sum = {a.q + b.q, a.r + b.r};
    return sum;
}

HEXMAP_API inline hexmap_hex hexmap_subtract(hexmap_hex a, hexmap_hex b)
{
    hexmap_hex difference = {a.q - b.q, a.r - b.r};
    return difference;
}

/* The distance in steps. */
HEXMAP_API inline int32_t hexmap_range(hexmap_hex from, hexmap_hex to)
{
    int32_t q = to.q - from.q;
    int32_t r = to.r - from.r;
    int32_t s = -q - r;
    return ((q < 0 ? -q : q) + (r < 0 ? -r : r) + (s < 0 ? -s : s)) / 2;
}

/* A hex's numbers in a system. It halves by shifting, as division would round negatives up. */
HEXMAP_API inline hexmap_position hexmap_to_coords(hexmap_hex hex, hexmap_coords coords)
{
    hexmap_position position = {hex.q, hex.r, 0};
    switch (coords) {
    case HEXMAP_CUBE:
        position.z = -hex.q - hex.r;
        break;
    case HEXMAP_XYZ:
        position.y = -hex.q - hex.r;
        position.z = hex.r;
        break;
    case HEXMAP_CANON:
        position.y += hex.q;
        break;
    case HEXMAP_ODD_R:
        position.x += hex.r >> 1;
        break;
    case HEXMAP_EVEN_R:
        position.x += (hex.r + 1) >> 1;
        break;
    case HEXMAP_ODD_Q:
        position.y += hex.q >> 1;
        break;
    case HEXMAP_EVEN_Q:
    case HEXMAP_USER:
        position.y += (hex.q + 1) >> 1;
        break;
    case HEXMAP_DOUBLED_WIDTH:
        position.x += hex.q + hex.r;
        break;
    case HEXMAP_DOUBLED_HEIGHT:
        position.y += hex.q + hex.r;
        break;
    case HEXMAP_STAIRS_DOWN_POINTY:
        position.x = 2 * hex.q + hex.r;
        position.y = -hex.q;
        break;
    case HEXMAP_DIAMOND_DOWN_POINTY:
        position.x = hex.q + hex.r;
        position.y = -hex.q;
        break;
    case HEXMAP_STAIRS_RIGHT_FLAT:
        position.x = -hex.r;
        position.y = hex.q + 2 * hex.r;
        break;
    case HEXMAP_DIAMOND_RIGHT_FLAT:
        position.x = -hex.r;
        position.y = hex.q + hex.r;
        break;
    case HEXMAP_DIAMOND_DOWN_FLAT:
        position.x = hex.q + hex.r;
        break;
    default:
        break;
    }
    return position;
}

/* The hex whose first two numbers are x and y, unchecked: see hexmap_from_coords. */
HEXMAP_API inline hexmap_hex hexmap_hex_at(int32_t x, int32_t y, hexmap_coords coords)
{
    hexmap_hex hex = {x, y};
    switch (coords) {
    case HEXMAP_XYZ:
        hex.r = -x - y;
        break;
    case HEXMAP_CANON:
        hex.r -= x;
        break;
    case HEXMAP_ODD_R:
        hex.q -= y >> 1;
        break;
    case HEXMAP_EVEN_R:
        hex.q -= (y + 1) >> 1;
        break;
    case HEXMAP_ODD_Q:
        hex.r -= x >> 1;
        break;
    case HEXMAP_EVEN_Q:
    case HEXMAP_USER:
        hex.r -= (x + 1) >> 1;
        break;
    case HEXMAP_DOUBLED_WIDTH:
        hex.q = (x - y) >> 1;
        break;
    case HEXMAP_DOUBLED_HEIGHT:
        hex.r = (y - x) >> 1;
        break;
    case HEXMAP_STAIRS_DOWN_POINTY:
        hex.q = -y;
        hex.r = x + 2 * y;
        break;
    case HEXMAP_DIAMOND_DOWN_POINTY:
        hex.q = -y;
        hex.r = x + y;
        break;
    case HEXMAP_STAIRS_RIGHT_FLAT:
        hex.q = 2 * x + y;
        hex.r = -x;
        break;
    case HEXMAP_DIAMOND_RIGHT_FLAT:
        hex.q = x + y;
        hex.r = -x;
        break;
    case HEXMAP_DIAMOND_DOWN_FLAT:
        hex.q = x - y;
        break;
    default:
        break;
    }
    return hex;
}

/*
 * Finds the hex that has these numbers. Gives HEXMAP_TOO_LARGE past HEXMAP_COORD_MAX, and
 * HEXMAP_BAD_VALUE for a triple that does not sum to zero, or a doubled pair with an odd sum.
 */
HEXMAP_API hexmap_status hexmap_from_coords(hexmap_position position, hexmap_coords coords,
                                            hexmap_hex *hex);

/* "axial", "odd-r" and so on; NULL if there is no such system. */
HEXMAP_API const char *hexmap_coords_name(hexmap_coords coords);

/* How many numbers name a hex: 2 or 3. */
HEXMAP_API int hexmap_coords_dimensions(hexmap_coords coords);

/* Whether a box can be given in this system, by column and row: axial, canon and the offsets. */
HEXMAP_API bool hexmap_coords_is_grid(hexmap_coords coords);

/* The next three functions accept any integer as a hextor, and take it modulo 6. */
HEXMAP_API hexmap_hex hexmap_neighbor(hexmap_hex hex, int hextor);

/* The hex that is reached by one step towards `hextor` and one towards `hextor` + 1. */
HEXMAP_API hexmap_hex hexmap_diagonal(hexmap_hex hex, int hextor);

/* Turns a hex about `center` by sixths of a turn, counter-clockwise on screen. */
HEXMAP_API hexmap_hex hexmap_rotate(hexmap_hex hex, hexmap_hex center, int hextors);

HEXMAP_API hexmap_hex hexmap_mirror(hexmap_hex hex, hexmap_hex center, hexmap_axis kept);

/*
 * The hextor that points most nearly from one hex to the other. On a tie, 2 and 5 win over 1 and 4,
 * which win over 0 and 3, so swapping the hexes always gives the opposite hextor.
 */
HEXMAP_API hexmap_bearing hexmap_hextor(hexmap_hex from, hexmap_hex to);

HEXMAP_END_DECLS

#endif
