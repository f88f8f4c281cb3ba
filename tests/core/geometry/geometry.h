/* What the geometry tests share. */
#ifndef TESTS_CORE_GEOMETRY_GEOMETRY_H
#define TESTS_CORE_GEOMETRY_GEOMETRY_H

#include "support/random.h"
#include "support/suite.h"

#include <hexmap.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_LAYOUTS = 10
};

static const hexmap_hex ORIGIN = {0, 0};

/* Both orientations: regular, squashed, stretched, with no side, and all side. */
hexmap_layout sample_layout(int index);

/* Number `index` of the square_size hexes whose q and r are both within `reach` of 0. */
hexmap_hex square_hex(int reach, int index);
int square_size(int reach);

hexmap_hex random_hex(uint64_t *seed, int32_t reach);

/* Radians counter-clockwise on screen from +x. */
double bearing_of(hexmap_point from, hexmap_point to);
double hex_bearing(hexmap_hex offset);
hexmap_point point_towards(hexmap_point from, double bearing, double length);

/* From 0 to pi. */
double angle_gap(double a, double b);

double distance(hexmap_point a, hexmap_point b);

/* Positive if the corners run counter-clockwise on screen. */
double polygon_area(const hexmap_point *corners, size_t count);

void add_hex_tests(TCase *tests);
void add_layout_tests(TCase *tests);
void add_area_tests(TCase *tests);
void add_angle_tests(TCase *tests);
void add_outline_tests(TCase *tests);
void add_curve_tests(TCase *tests);

#endif
