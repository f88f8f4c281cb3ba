/* Road curves: chains of lines and circular arcs that meet with common tangents. */
#ifndef HEXMAP_CURVE_H
#define HEXMAP_CURVE_H

#include <hexmap/layout.h>

HEXMAP_BEGIN_DECLS

/*
 * The two ends of a curve, and its direction at each. The curve leaves node1 as if it had come
 * straight from from1, and reaches node2 as if it would go straight on to from2.
 */
typedef struct hexmap_join {
    hexmap_point from1, node1, node2, from2;
} hexmap_join;

typedef enum hexmap_piece_kind {
    HEXMAP_PIECE_LINE,
    HEXMAP_PIECE_ARC
} hexmap_piece_kind;

typedef struct hexmap_piece {
    hexmap_piece_kind kind;
    hexmap_point from, to;
    double length;
    hexmap_point heading; /* the unit vector of travel at `from` */
    hexmap_point center;  /* this and the fields below are only for arcs */
    double radius;
    double sweep; /* degrees, positive counter-clockwise on screen */
} hexmap_piece;

/* A curve of no length has no pieces, and stays at `start`. */
typedef struct hexmap_curve {
    hexmap_point start;
    double length;
    size_t piece_count;
    hexmap_piece *pieces;
} hexmap_curve;

/*
 * Makes the curve for a join. It is one line or arc if that matches both directions to 0.00001
 * radians. Otherwise it is a biarc (two arcs) with equal tangent lengths or, failing that, equal
 * chords. Gives HEXMAP_NO_CURVE if consecutive points coincide, or both directions point straight
 * back from node2 to node1, and HEXMAP_TOO_LARGE if a point is past HEXMAP_POINT_MAX or not finite.
 *
 * On success, this and hexmap_curve_route give a curve to release with hexmap_curve_free.
 */
HEXMAP_API hexmap_status hexmap_curve_join(const hexmap_join *join, hexmap_curve *curve);

/*
 * Makes a curve from the first hex's centre to the last's, through the midpoint of each consecutive
 * pair. The hexes need not be neighbours, and a hex repeated at once counts once. Where the route
 * doubles back (a, b, a) it runs to b's centre and reverses, which is the only kind of sharp
 * corner. Gives HEXMAP_BAD_VALUE if there are no hexes.
 */
HEXMAP_API hexmap_status hexmap_curve_route(const hexmap_layout *layout, const hexmap_hex *hexes,
                                            size_t count, hexmap_curve *curve);

HEXMAP_API void hexmap_curve_free(hexmap_curve *curve);

/*
 * Writes steps + 1 evenly spaced points, of which the first and last are exactly the curve's ends.
 * It also writes to `headings`, unless that is NULL, the unit vector of travel at each point, or +x
 * on a curve of no length. `steps` is at least 1.
 */
HEXMAP_API void hexmap_curve_sample(const hexmap_curve *curve, size_t steps, hexmap_point *points,
                                    hexmap_point *headings);

/* The caller's buffers for a strip of triangles along a curve. */
typedef struct hexmap_ribbon {
    hexmap_point *vertices; /* 2 * (steps + 1): left, then right, of each point */
    hexmap_point *uvs;      /* as many texture coordinates: x across and y along, 0 to 1 */
    uint32_t *triangles;    /* 2 * steps triples of indices, counter-clockwise on screen */
} hexmap_ribbon;

/* Fills the ribbon from what hexmap_curve_sample wrote. `steps` is below 2^31. */
HEXMAP_API void hexmap_ribbon_fill(const hexmap_point *points, const hexmap_point *headings,
                                   size_t steps, double width, const hexmap_ribbon *ribbon);

HEXMAP_END_DECLS

#endif
