/* Yaw and pitch from an arctangent table: the same on every machine. */
#ifndef HEXMAP_ANGLE_H
#define HEXMAP_ANGLE_H

#include <hexmap/layout.h>

HEXMAP_BEGIN_DECLS

/* The table's unit: a full turn. */
#define HEXMAP_TURN 65536

typedef struct hexmap_point3 {
    double x, y, height;
} hexmap_point3;

/* In 1 / HEXMAP_TURN of a turn. */
typedef struct hexmap_angles {
    bool has_yaw;   /* false straight up or down */
    bool has_pitch; /* false from a point to itself */
    int32_t yaw;    /* counter-clockwise on screen from +x: 0 to HEXMAP_TURN - 1 */
    int32_t pitch;  /* above the horizontal: within a quarter turn either way */
} hexmap_angles;

/* Within 0.02 degrees of atan2. Neither angle is defined if a point is not finite. */
HEXMAP_API hexmap_angles hexmap_angles_between(hexmap_point3 from, hexmap_point3 to);

HEXMAP_API double hexmap_angle_degrees(int32_t angle);

HEXMAP_END_DECLS

#endif
