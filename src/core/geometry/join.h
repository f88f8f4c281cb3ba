/* Adding lines and arcs to a curve, for joins and routes. */
#ifndef CORE_GEOMETRY_JOIN_H
#define CORE_GEOMETRY_JOIN_H

#include <hexmap/curve.h>

enum {
    JOIN_PIECES_MAX = 2
};

/* `offset` is to - from. It is stored because far from the origin the subtraction loses digits. */
typedef struct curve_chord {
    hexmap_point from, to, offset;
} curve_chord;

/* These append to a curve that has room for the pieces. The offset must not be zero. */
void hexmap_curve_add_line(hexmap_curve *curve, curve_chord chord);

/* `leaving` and `arriving` are the unit vectors of travel at the ends. */
hexmap_status hexmap_curve_add_join(hexmap_curve *curve, curve_chord chord, hexmap_point leaving,
                                    hexmap_point arriving);

#endif
