/*
 * Disks, rings and cones of hexes.
 *
 * The ring at range k is a walk of 6k steps. Its corners lie on the facings, and the middles of its
 * sides exactly 30 degrees from them. So a cone of n sixths of a turn reaches nk / 2 steps along
 * the ring to either side of its facing, whether that points at a corner of the ring or a middle.
 */
#include "core/geometry/cone.h"
#include "core/reserved.h"

#include <hexmap/area.h>

enum {
    DEGREES_PER_HEXTOR = 60,
    RADIUS_MAX = 4 * HEXMAP_COORD_MAX
};

static const hexmap_hex ORIGIN = {0, 0};

hexmap_area hexmap_area_disk(hexmap_hex center, int32_t radius)
{
    return (hexmap_area){.center = center, .radius = radius, .arc = FULL_ARC};
}

bool hexmap_area_is_valid(const hexmap_area *area)
{
    return area->min_radius >= 0 && area->min_radius <= area->radius &&
           area->radius <= RADIUS_MAX && area->facing >= 0 && area->facing < HEXMAP_HEXTORS &&
           area->arc > 0 && area->arc <= FULL_ARC && area->arc % DEGREES_PER_HEXTOR == 0 &&
           !HAS_UNKNOWN_FIELD(area);
}

/* The part of a ring that is in a cone: it starts so many steps counter-clockwise of hextor 0. */
typedef struct ring_part {
    int32_t start, count;
} ring_part;

/* For a range above 0. */
static ring_part part_of_ring(const hexmap_area *area, int32_t range)
{
    int sixths = area->arc / DEGREES_PER_HEXTOR;
    int first_twelfth = cone_first_twelfth(area);
    bool has_both_ends = area->arc < FULL_ARC && first_twelfth * range % 2 == 0;
    return (ring_part){(first_twelfth * range + 1) / 2, sixths * range + has_both_ends};
}

/* The steps along its ring from hextor 0 to an offset. */
static int32_t steps_round_ring(hexmap_hex offset, int32_t range)
{
    int32_t s = -offset.q - offset.r;
    if (offset.q == range)
        return -offset.r;
    if (offset.r == -range)
        return range + s;
    if (s == range)
        return 2 * range - offset.q;
    if (offset.q == -range)
        return 3 * range + offset.r;
    return offset.r == range ? 4 * range - s : 5 * range + offset.q;
}

/* How many hexes of the cone come before this one in its ring; -1 if it is outside the cone. */
static int32_t place_in_ring(const hexmap_area *area, hexmap_hex hex, int32_t range)
{
    if (range == 0)
        return 0;
    ring_part part = part_of_ring(area, range);
    int32_t length = HEXMAP_HEXTORS * range;
    int32_t steps = steps_round_ring(hexmap_subtract(hex, area->center), range);
    int32_t place = (steps + 2 * length - part.start) % length;
    return place < part.count ? place : -1;
}

bool hexmap_area_contains(const hexmap_area *area, hexmap_hex hex)
{
    int32_t range = hexmap_range(area->center, hex);
    if (range < area->min_radius || range > area->radius || !hexmap_area_is_valid(area))
        return false;
    return area->arc == FULL_ARC || place_in_ring(area, hex, range) >= 0;
}

/* The hexes of the cone nearer than `range` to its apex. */
static uint64_t size_below(const hexmap_area *area, int32_t range)
{
    if (range == 0)
        return 0;
    uint64_t sixths = (uint64_t)(area->arc / DEGREES_PER_HEXTOR);
    uint64_t rings = (uint64_t)range;
    uint64_t steps = sixths * rings * (rings - 1) / 2;
    if (area->arc == FULL_ARC)
        return steps + 1;

    /* A ring has one hex more than it has steps, unless the cone's edges pass between hexes. */
    return steps + ((sixths + area->half_facing) % 2 == 0 ? rings : (rings + 1) / 2);
}

uint64_t hexmap_area_spiral_index(const hexmap_area *area, hexmap_hex hex)
{
    if (!hexmap_area_contains(area, hex))
        return UINT64_MAX;
    int32_t range = hexmap_range(area->center, hex);
    return size_below(area, range) - size_below(area, area->min_radius) +
           (uint64_t)place_in_ring(area, hex, range);
}

uint64_t hexmap_area_size(const hexmap_area *area)
{
    if (!hexmap_area_is_valid(area))
        return 0;
    return size_below(area, area->radius + 1) - size_below(area, area->min_radius);
}

static void fill_disk(hexmap_hex center, int32_t radius, hexmap_hex *hexes)
{
    for (int32_t r = -radius; r <= radius; r++) {
        int32_t first = center.q - radius - (r < 0 ? r : 0);
        int32_t last = center.q + radius - (r > 0 ? r : 0);
        for (int32_t q = first; q <= last; q++)
            *hexes++ = (hexmap_hex){q, center.r + r};
    }
}

/* Writes the area's hexes at a range above 0, counter-clockwise, and returns their end. */
static hexmap_hex *fill_ring(const hexmap_area *area, int32_t range, hexmap_hex *hexes)
{
    ring_part part = part_of_ring(area, range);
    int32_t remaining = part.count;
    int side = part.start / range;
    int32_t along = part.start % range;

    for (; remaining > 0; side++, along = 0) {
        hexmap_hex outward = hexmap_neighbor(ORIGIN, side);
        hexmap_hex step = hexmap_neighbor(ORIGIN, side + 2);
        hexmap_hex hex = {area->center.q + outward.q * range + step.q * along,
                          area->center.r + outward.r * range + step.r * along};
        int32_t count = range - along < remaining ? range - along : remaining;
        for (int32_t i = 0; i < count; i++) {
            *hexes++ = hex;
            hex = hexmap_add(hex, step);
        }
        remaining -= count;
    }
    return hexes;
}

void hexmap_area_fill(const hexmap_area *area, hexmap_hex *hexes)
{
    if (!hexmap_area_is_valid(area))
        return;
    if (area->arc == FULL_ARC && area->min_radius == 0 && !area->spiral) {
        fill_disk(area->center, area->radius, hexes);
        return;
    }
    int32_t range = area->min_radius;
    if (range == 0) {
        *hexes++ = area->center;
        range++;
    }
    for (; range <= area->radius; range++)
        hexes = fill_ring(area, range, hexes);
}
