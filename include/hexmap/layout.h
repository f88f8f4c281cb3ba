/* Where hexes lie in space. On screen x runs to the right and y down. Height is a third axis. */
#ifndef HEXMAP_LAYOUT_H
#define HEXMAP_LAYOUT_H

#include <hexmap/hex.h>

HEXMAP_BEGIN_DECLS

/* Bounds on a layout's lengths and on points, which keep every result finite. */
#define HEXMAP_LENGTH_MIN 1e-9
#define HEXMAP_LENGTH_MAX 1e9
#define HEXMAP_POINT_MAX 1e18

typedef enum hexmap_orientation {
    HEXMAP_POINTY,
    HEXMAP_FLAT
} hexmap_orientation;

typedef struct hexmap_point {
    double x, y;
} hexmap_point;

typedef struct hexmap_rect {
    hexmap_point min, max;
} hexmap_rect;

/* Start from hexmap_layout_regular or hexmap_layout_squashed, then set origin, level and base. */
typedef struct hexmap_layout {
    hexmap_orientation orientation;
    double size;          /* centre to corner of a regular hex; 0 if the hexes are squashed */
    double width, height; /* of one hex */
    double side;          /* the length of the two edges that lie along an axis */
    hexmap_point origin;  /* the centre of axial (0, 0) */
    double level;         /* the height of one step of elevation */
    double base;          /* the height of elevation 0 */
} hexmap_layout;

/* Both set `level` to a quarter of the hex's larger extent. */
HEXMAP_API hexmap_layout hexmap_layout_regular(hexmap_orientation orientation, double size);
HEXMAP_API hexmap_layout hexmap_layout_squashed(hexmap_orientation orientation, double width,
                                                double height, double side);

/*
 * Whether width, height and level are positive lengths in range, side is from 0 to the extent
 * that it lies along, and origin and base are in range. The functions below expect this.
 */
HEXMAP_API bool hexmap_layout_is_valid(const hexmap_layout *layout);

/* The orientation that a coordinate system is usually drawn in. */
HEXMAP_API hexmap_orientation hexmap_coords_orientation(hexmap_coords coords);

/* A hextor's compass name, such as "NE"; NULL unless it is 0 to 5. */
HEXMAP_API const char *hexmap_direction_name(hexmap_orientation orientation, int hextor);

HEXMAP_API hexmap_point hexmap_layout_center(const hexmap_layout *layout, hexmap_hex hex);

/*
 * Corner k lies between the edges that face hextors k and k + 1. The three hexes that share a
 * corner get exactly the same point.
 */
HEXMAP_API hexmap_point hexmap_layout_corner(const hexmap_layout *layout, hexmap_hex hex,
                                             int corner);

/* The height of an elevation: base + level * elevation. */
HEXMAP_API double hexmap_layout_height(const hexmap_layout *layout, int32_t elevation);

/*
 * Finds the hex whose outline holds the point. Gives HEXMAP_TOO_LARGE if its axial coordinates
 * would pass 4 * HEXMAP_COORD_MAX, or the point is not finite.
 */
HEXMAP_API hexmap_status hexmap_layout_locate(const hexmap_layout *layout, hexmap_point point,
                                              hexmap_hex *hex);

/* Whether the hex's outline and the rectangle have any point in common. */
HEXMAP_API bool hexmap_layout_overlaps(const hexmap_layout *layout, hexmap_hex hex,
                                       hexmap_rect rect);

HEXMAP_END_DECLS

#endif
