/*
 * Disks, rings and cones of hexes.
 *
 * The ring at range k is a walk of 6k steps. Its corners lie on the facings, and the middles of its
 * sides exactly 30 degrees from them. So a cone of n sixths of a turn reaches nk / 2 steps along
 * the ring to either side of its facing.
 */
#include "core/reserved.h"

#include <hexmap/area.h>

enum {
    DEGREES_PER_HEXTOR = 60,
    FULL_ARC = 360,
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

bool hexmap_area_contains(const hexmap_area *area, hexmap_hex hex)
{
    /* How far ahead a cone's edge is at range 1, in quarters of a step, for each arc. */
    static const int32_t edge_ahead[HEXMAP_HEXTORS] = {3, 2, 0, -2, -3, -4};

    int32_t range = hexmap_range(area->center, hex);
    if (range < area->min_radius || range > area->radius || !hexmap_area_is_valid(area))
        return false;
    if (area->arc == FULL_ARC)
        return true;
    hexmap_hex offset = hexmap_rotate(hexmap_subtract(hex, area->center), ORIGIN, -area->facing);
    int32_t ahead = 4 * offset.q + 2 * offset.r;
    return ahead >= edge_ahead[area->arc / DEGREES_PER_HEXTOR - 1] * range;
}

/* The hexes of the cone nearer than `range` to its apex. */
static uint64_t size_below(int arc, int32_t range)
{
    if (range == 0)
        return 0;
    uint64_t sixths = (uint64_t)(arc / DEGREES_PER_HEXTOR);
    uint64_t rings = (uint64_t)range;
    uint64_t steps = sixths * rings * (rings - 1) / 2;
    if (arc == FULL_ARC)
        return steps + 1;

    /* A ring has one hex more than it has steps, unless the cone's edges pass between hexes. */
    return steps + (sixths % 2 == 0 ? rings : (rings + 1) / 2);
}

uint64_t hexmap_area_size(const hexmap_area *area)
{
    if (!hexmap_area_is_valid(area))
        return 0;
    return size_below(area->arc, area->radius + 1) - size_below(area->arc, area->min_radius);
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
    int32_t reach = area->arc / DEGREES_PER_HEXTOR * range / 2;
    int32_t remaining = area->arc == FULL_ARC ? 2 * reach : 2 * reach + 1;
    int32_t start = (area->facing + HEXMAP_HEXTORS) * range - reach;
    int side = start / range;
    int32_t along = start % range;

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
    if (area->arc == FULL_ARC && area->min_radius == 0) {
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
