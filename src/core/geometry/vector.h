/* Points as vectors. Left and counter-clockwise are as seen on screen, where y is down. */
#ifndef CORE_GEOMETRY_VECTOR_H
#define CORE_GEOMETRY_VECTOR_H

#include "core/geometry/trigonometry.h"

#include <hexmap/layout.h>

#include <math.h>

#define HALF_TURN_RADIANS 3.14159265358979323846
#define RADIANS_PER_DEGREE (HALF_TURN_RADIANS / 180)

static inline hexmap_point vector_add(hexmap_point a, hexmap_point b)
{
    return (hexmap_point){a.x + b.x, a.y + b.y};
}

static inline hexmap_point vector_between(hexmap_point from, hexmap_point to)
{
    return (hexmap_point){to.x - from.x, to.y - from.y};
}

/* The vector between two centres that are `step` apart. A distant origin costs it no digits. */
static inline hexmap_point vector_of_step(const hexmap_layout *layout, hexmap_hex step)
{
    hexmap_layout at_zero = *layout;
    at_zero.origin = (hexmap_point){0, 0};
    return hexmap_layout_center(&at_zero, step);
}

static inline hexmap_point vector_scale(hexmap_point vector, double factor)
{
    return (hexmap_point){vector.x * factor, vector.y * factor};
}

/* start + vector * distance */
static inline hexmap_point vector_advance(hexmap_point start, hexmap_point vector, double distance)
{
    return vector_add(start, vector_scale(vector, distance));
}

static inline double vector_dot(hexmap_point a, hexmap_point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double vector_length(hexmap_point vector)
{
    return hexmap_hypot(vector.x, vector.y);
}

static inline bool vector_is_zero(hexmap_point vector)
{
    return vector.x == 0 && vector.y == 0;
}

/* The vector must not be zero. It is scaled first, so that its square cannot overflow. */
static inline hexmap_point vector_unit(hexmap_point vector)
{
    double larger = fmax(fabs(vector.x), fabs(vector.y));
    hexmap_point scaled = {vector.x / larger, vector.y / larger};
    return vector_scale(scaled, 1 / sqrt(vector_dot(scaled, scaled)));
}

static inline hexmap_point vector_left(hexmap_point vector)
{
    return (hexmap_point){vector.y, -vector.x};
}

/* Turns counter-clockwise by the angle that has this cosine and sine. */
static inline hexmap_point vector_turn(hexmap_point vector, double cosine, double sine)
{
    return vector_advance(vector_scale(vector, cosine), vector_left(vector), sine);
}

/* Radians counter-clockwise, within a half turn either way. */
static inline double vector_angle(hexmap_point from, hexmap_point to)
{
    return hexmap_atan2(vector_dot(vector_left(from), to), vector_dot(from, to));
}

#endif
