/* Here a side is a real segment, moved by a tiny amount, and tested against each edge of a hex. */
#include "reference.h"

enum {
    THIRD = 1 << 16 /* units in a third of a step */
};

typedef struct point {
    int64_t q, r;
} point;

static point center_of(hexmap_hex hex)
{
    return (point){(int64_t)hex.q * 3 * THIRD, (int64_t)hex.r * 3 * THIRD};
}

/* Where the hex meets its neighbours at `hextor` and the next. */
static point corner_of(hexmap_hex hex, int hextor)
{
    hexmap_hex sum =
        hexmap_add(hex, hexmap_add(hexmap_neighbor(hex, hextor), hexmap_neighbor(hex, hextor + 1)));
    return (point){(int64_t)sum.q * THIRD, (int64_t)sum.r * THIRD};
}

static bool is_left_of(point start, hexmap_hex heading, point at)
{
    return heading.r * (at.q - start.q) - heading.q * (at.r - start.r) > 0;
}

static bool is_listed(const hexmap_sight *sight, hexmap_hex hex)
{
    for (size_t i = 0; i < sight->opaque_count; i++)
        if (hexmap_equal(sight->opaque[i], hex))
            return true;
    return false;
}

static hexmap_cause cause_between(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                  const hexmap_sight *sight, hexmap_hex hex)
{
    hexmap_cell cell = hexmap_map_cell(map, hex);
    const hexmap_terrain *terrain = hexmap_map_terrain(map, cell.terrain);
    if (!terrain && !hexmap_map_settings(map)->void_clear)
        return HEXMAP_CAUSE_VOID;
    if (is_listed(sight, hex) || (terrain && terrain->opaque))
        return HEXMAP_CAUSE_OPAQUE;
    int64_t range = hexmap_range(from, to);
    int64_t gone = hexmap_range(from, hex);
    int64_t eye = hexmap_map_cell(map, from).elevation + sight->eye;
    int64_t target = hexmap_map_cell(map, to).elevation + sight->target;
    if (terrain &&
        (cell.elevation + terrain->height) * range >= eye * (range - gone) + target * gone)
        return HEXMAP_CAUSE_HEIGHT;
    return HEXMAP_CAUSE_NONE;
}

/* `turn` is 1 for the left side and -1 for the right. */
static hexmap_obstacle first_obstacle(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                      const hexmap_sight *sight, int turn)
{
    hexmap_hex heading = hexmap_subtract(to, from);
    hexmap_hex shift = hexmap_rotate(heading, (hexmap_hex){0, 0}, turn);
    point start = {center_of(from).q + shift.q, center_of(from).r + shift.r};
    for (hexmap_hex hex = from; !hexmap_equal(hex, to);) {
        int way_out = 0;
        while (!is_left_of(start, heading, corner_of(hex, way_out)) ||
               is_left_of(start, heading, corner_of(hex, way_out - 1)))
            way_out++;
        hexmap_obstacle next = {HEXMAP_CAUSE_NONE, hexmap_neighbor(hex, way_out), hex};
        const hexmap_barrier *barrier = hexmap_map_barrier(map, hexmap_map_edge(map, hex, way_out));
        if (barrier && barrier->opaque)
            next.cause = HEXMAP_CAUSE_BARRIER;
        else if (!hexmap_equal(next.hex, to))
            next.cause = cause_between(map, from, to, sight, next.hex);
        if (next.cause != HEXMAP_CAUSE_NONE)
            return next;
        hex = next.hex;
    }
    return (hexmap_obstacle){0};
}

hexmap_obstacle reference_obstacle(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                   const hexmap_sight *sight)
{
    hexmap_obstacle left = first_obstacle(map, from, to, sight, 1);
    hexmap_obstacle right = first_obstacle(map, from, to, sight, -1);
    if (left.cause && right.cause)
        return hexmap_range(from, left.hex) <= hexmap_range(from, right.hex) ? left : right;
    if (!sight->strict)
        return (hexmap_obstacle){0};
    return left.cause ? left : right;
}
