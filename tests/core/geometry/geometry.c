/* The helpers of the geometry tests, and their suite. */
#include "core/geometry/geometry.h"

hexmap_layout sample_layout(int index)
{
    hexmap_orientation orientation = index % 2 ? HEXMAP_FLAT : HEXMAP_POINTY;
    const hexmap_layout layouts[SAMPLE_LAYOUTS / 2] = {
        hexmap_layout_regular(orientation, 3),
        hexmap_layout_squashed(orientation, 14, 12, 6),
        hexmap_layout_squashed(orientation, 3, 40, 1),
        hexmap_layout_squashed(orientation, 8, 6, 0),
        hexmap_layout_squashed(orientation, 8, 6, orientation == HEXMAP_FLAT ? 8 : 6),
    };
    hexmap_layout layout = layouts[index / 2];
    layout.origin = (hexmap_point){-7.25, 11.5};
    return layout;
}

hexmap_hex square_hex(int reach, int index)
{
    return (hexmap_hex){index % (2 * reach + 1) - reach, index / (2 * reach + 1) - reach};
}

int square_size(int reach)
{
    return (2 * reach + 1) * (2 * reach + 1);
}

hexmap_hex random_hex(uint64_t *seed, int32_t reach)
{
    int32_t q = random_between(seed, -reach, reach);
    return (hexmap_hex){q, random_between(seed, -reach, reach)};
}

double bearing_of(hexmap_point from, hexmap_point to)
{
    return atan2(from.y - to.y, to.x - from.x);
}

double hex_bearing(hexmap_hex offset)
{
    return atan2(-sqrt(3) * offset.r, 2.0 * offset.q + offset.r);
}

hexmap_point point_towards(hexmap_point from, double bearing, double length)
{
    return (hexmap_point){from.x + length * cos(bearing), from.y - length * sin(bearing)};
}

double angle_gap(double a, double b)
{
    return fabs(remainder(a - b, 2 * M_PI));
}

double distance(hexmap_point a, hexmap_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

double polygon_area(const hexmap_point *corners, size_t count)
{
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        hexmap_point a = {corners[i - 1].x - corners[0].x, corners[i - 1].y - corners[0].y};
        hexmap_point b = {corners[i].x - corners[0].x, corners[i].y - corners[0].y};
        area += (a.y * b.x - a.x * b.y) / 2;
    }
    return area;
}

void add_tests(TCase *tests)
{
    add_hex_tests(tests);
    add_layout_tests(tests);
    add_area_tests(tests);
    add_angle_tests(tests);
    add_outline_tests(tests);
    add_curve_tests(tests);
}
