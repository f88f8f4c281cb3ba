/* Takes a map's hexes round, picks among their nearest copies, and unrolls routes. */
#include "core/map/wrap.h"

static const hexmap_hex ORIGIN = {0, 0};

bool hexmap_map_wraps(const hexmap_map *map)
{
    return map->periods.count > 0;
}

size_t hexmap_wrap_periods(const hexmap_map *map, hexmap_hex offsets[2])
{
    offsets[0] = map->periods.shorter;
    offsets[1] = map->periods.longer;
    return (size_t)map->periods.count;
}

hexmap_hex hexmap_wrap_hex(const hexmap_map *map, hexmap_hex hex)
{
    return map_own_hex(map, hex);
}

size_t hexmap_wrap_copies(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                          hexmap_hex copies[HEXMAP_COPIES_MAX])
{
    size_t count = hexmap_periods_shortest(&map->periods, hexmap_subtract(to, from), copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = hexmap_add(from, copies[i]);
    return count;
}

static bool precedes(hexmap_hex a, hexmap_hex b)
{
    return a.r != b.r ? a.r < b.r : a.q < b.q;
}

hexmap_hex hexmap_map_first_copy(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex copies[HEXMAP_COPIES_MAX];
    size_t count = hexmap_wrap_copies(map, from, to, copies);
    hexmap_hex first = copies[0];
    for (size_t i = 1; i < count; i++)
        first = precedes(copies[i], first) ? copies[i] : first;
    return first;
}

/* The same for an offset and its opposite. */
static hexmap_hex without_sign(hexmap_hex offset)
{
    return precedes(offset, ORIGIN) ? hexmap_subtract(ORIGIN, offset) : offset;
}

/*
 * Offsets that tie are ranked without their signs, so the reverse question picks the opposite one.
 * If an offset ties with its own opposite, the way is the one that points as the map's own hexes
 * do.
 */
hexmap_hex hexmap_wrap_nearest(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex ways[HEXMAP_COPIES_MAX];
    size_t count = hexmap_periods_shortest(&map->periods, hexmap_subtract(to, from), ways);
    hexmap_hex best = ways[0];
    for (size_t i = 1; i < count; i++) {
        bool is_better = precedes(without_sign(ways[i]), without_sign(best));
        if (hexmap_equal(without_sign(ways[i]), without_sign(best)))
            is_better =
                precedes(ORIGIN, ways[i]) == precedes(map_own_hex(map, from), map_own_hex(map, to));
        if (is_better)
            best = ways[i];
    }
    return hexmap_add(from, best);
}

int32_t hexmap_wrap_range(const hexmap_map *map, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex ways[HEXMAP_COPIES_MAX];
    hexmap_periods_shortest(&map->periods, hexmap_subtract(to, from), ways);
    return hexmap_range(ORIGIN, ways[0]);
}

bool hexmap_wrap_in_area(const hexmap_map *map, const hexmap_area *area, hexmap_hex hex,
                         hexmap_hex *copy)
{
    hexmap_hex copies[HEXMAP_COPIES_MAX];
    size_t count = hexmap_wrap_copies(map, area->center, hex, copies);
    bool is_in = false;
    for (size_t i = 0; i < count; i++) {
        if (!hexmap_area_contains(area, copies[i]))
            continue;
        if (!is_in ||
            hexmap_area_spiral_index(area, copies[i]) < hexmap_area_spiral_index(area, *copy))
            *copy = copies[i];
        is_in = true;
    }
    return is_in;
}

hexmap_status hexmap_wrap_unroll(const hexmap_map *map, hexmap_hex *hexes, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        hexes[i] = hexmap_wrap_nearest(map, hexes[i - 1], hexes[i]);
        if (hexmap_range(ORIGIN, hexes[i]) > 8 * HEXMAP_COORD_MAX)
            return HEXMAP_TOO_LARGE;
    }
    return HEXMAP_OK;
}
