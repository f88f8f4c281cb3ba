/* Yaw and pitch. They come from an arctangent table, so they are the same on every machine. */
#ifndef HEXMAP_ANGLE_H
#define HEXMAP_ANGLE_H

#include <hexmap/layout.h>

HEXMAP_BEGIN_DECLS

/* Angles are integers, and a full turn is this many. */
#define HEXMAP_TURN 65536

typedef struct hexmap_point3 {
    double x, y, height;
} hexmap_point3;

/* A direction in space, in units of 1 / HEXMAP_TURN of a turn. */
typedef struct hexmap_angles {
    bool has_yaw;   /* false if the direction is straight up or down */
    bool has_pitch; /* false if the two points are the same */
    int32_t yaw;    /* counter-clockwise on screen from +x: 0 to HEXMAP_TURN - 1 */
    int32_t pitch;  /* above the horizontal: within a quarter turn either way */
} hexmap_angles;

/* The angles are within 0.02 degrees of atan2's. There are none if a point is not finite. */
HEXMAP_API hexmap_angles hexmap_angles_between(hexmap_point3 from, hexmap_point3 to);

HEXMAP_API double hexmap_angle_degrees(int32_t angle);

HEXMAP_END_DECLS

#endif
