/*
 * Maps that wrap: cylinders, tori and the wrapped hexagon. See hexmap_wrap in hexmap/map.h.
 *
 * Such a map repeats over the plane, so each of its own hexes has many copies. On a map that does
 * not wrap, a hex is its own only copy, so these functions serve any map.
 */
#ifndef HEXMAP_WRAP_H
#define HEXMAP_WRAP_H

#include <hexmap/area.h>
#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS

#define HEXMAP_PERIOD_MIN 3 /* columns or rows */
#define HEXMAP_COPIES_MAX 4 /* that can tie for nearest */
#define HEXMAP_VIEWPORT_PARTS_MAX 4096

/* What is wrong with a wrap. */
typedef enum hexmap_wrap_fault {
    HEXMAP_WRAP_OK,
    HEXMAP_WRAP_MIXED,       /* it has a radius as well as columns or rows */
    HEXMAP_WRAP_NOT_A_GRID,  /* columns and rows need a grid system: see hexmap_coords_is_grid */
    HEXMAP_WRAP_TOO_SMALL,   /* a period is below HEXMAP_PERIOD_MIN, or the radius is negative */
    HEXMAP_WRAP_ODD_COLUMNS, /* the system staggers its columns, so their number must be even */
    HEXMAP_WRAP_ODD_ROWS,    /* likewise */
    HEXMAP_WRAP_TOO_LARGE    /* its box passes HEXMAP_BOX_MAX, or a number HEXMAP_COORD_MAX */
} hexmap_wrap_fault;

HEXMAP_API hexmap_wrap_fault hexmap_wrap_check(hexmap_wrap wrap, hexmap_coords coords);

HEXMAP_API bool hexmap_map_wraps(const hexmap_map *map);

/* Writes the axial offsets at which the map repeats, the shorter first. Returns 0, 1 or 2. */
HEXMAP_API size_t hexmap_wrap_periods(const hexmap_map *map, hexmap_hex offsets[2]);

/* Takes a hex round: gives the copy of it that is within the map's wrap, which may be a hole. */
HEXMAP_API hexmap_hex hexmap_wrap_hex(const hexmap_map *map, hexmap_hex hex);

/*
 * Writes the copies of `to` that are nearest to `from`, and returns how many tie. They have the
 * least range, and of those the least straight distance on a regular grid.
 */
HEXMAP_API size_t hexmap_wrap_copies(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                     hexmap_hex copies[HEXMAP_COPIES_MAX]);

/*
 * One of those copies, to pass with `from` to hexmap_hextor or hexmap_line_fill. Swapping the hexes
 * gives the opposite way. Moving both alike gives the same way, unless they are half a period
 * apart, where no rule could do both.
 */
HEXMAP_API hexmap_hex hexmap_wrap_nearest(const hexmap_map *map, hexmap_hex from, hexmap_hex to);

/* The range to the nearest copy. */
HEXMAP_API int32_t hexmap_wrap_range(const hexmap_map *map, hexmap_hex from, hexmap_hex to);

/*
 * Whether any of the copies of `hex` that are nearest to the area's centre is in the area. If so,
 * writes the one that comes first in its spiral.
 */
HEXMAP_API bool hexmap_wrap_in_area(const hexmap_map *map, const hexmap_area *area, hexmap_hex hex,
                                    hexmap_hex *copy);

/*
 * Moves each hex of a route to its copy nearest the one before, so that a curve through them is
 * unbroken. Gives HEXMAP_TOO_LARGE if that leads further than 8 * HEXMAP_COORD_MAX from (0, 0).
 */
HEXMAP_API hexmap_status hexmap_wrap_unroll(const hexmap_map *map, hexmap_hex *hexes, size_t count);

/* As hexmap_layout_locate, but it takes the point round, however far away that is. */
HEXMAP_API hexmap_status hexmap_wrap_locate(const hexmap_map *map, const hexmap_layout *layout,
                                            hexmap_point point, hexmap_hex *hex);

/*
 * Cuts a viewport into parts within the map's bounds, which between them show the same hexes, for
 * hexmap_map_hexes. A hex can be in several. Writes at most `capacity` parts, and returns how many
 * there are, or SIZE_MAX if a long, thin viewport would need more than HEXMAP_VIEWPORT_PARTS_MAX.
 */
HEXMAP_API size_t hexmap_wrap_viewport(const hexmap_map *map, const hexmap_layout *layout,
                                       hexmap_rect viewport, hexmap_rect *parts, size_t capacity);

HEXMAP_END_DECLS

#endif
