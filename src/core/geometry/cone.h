/* Where a cone's edges are, in twelfths of a full circle counter-clockwise from hextor 0. */
#ifndef CORE_GEOMETRY_CONE_H
#define CORE_GEOMETRY_CONE_H

#include <hexmap/area.h>

enum {
    FULL_ARC = 360,
    DEGREES_PER_TWELFTH = 30
};

static inline int cone_twelfths(const hexmap_area *area)
{
    return area->arc / DEGREES_PER_TWELFTH;
}

/* The clockwise edge. A whole circle is added, to keep it positive. */
static inline int cone_first_twelfth(const hexmap_area *area)
{
    return 2 * (area->facing + HEXMAP_HEXTORS) + area->half_facing - cone_twelfths(area) / 2;
}

#endif
