/*
 * Stands in for the functions of libm whose last bit differs between platforms. These give the same
 * bits everywhere, and nearly always the correctly rounded ones. Angles are in radians.
 */
#ifndef CORE_GEOMETRY_TRIGONOMETRY_H
#define CORE_GEOMETRY_TRIGONOMETRY_H

typedef struct sine_cosine {
    double sine, cosine;
} sine_cosine;

/* These give NaN for an angle beyond a million either way. */
sine_cosine hexmap_sincos(double angle);
double hexmap_tan(double angle);

/* These give NaN unless both arguments are finite. */
double hexmap_atan2(double y, double x);
double hexmap_hypot(double x, double y);

#endif
