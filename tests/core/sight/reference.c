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

static bool is_listed(const hexmap_map *map, const hexmap_sight *sight, hexmap_hex hex)
{
    for (size_t i = 0; i < sight->opaque_count; i++)
        if (hexmap_equal(hexmap_wrap_hex(map, sight->opaque[i]), hexmap_wrap_hex(map, hex)))
            return true;
    return false;
}

hexmap_hex reference_next(hexmap_hex from, hexmap_hex to, int turn, hexmap_hex hex)
{
    hexmap_hex heading = hexmap_subtract(to, from);
    hexmap_hex shift = hexmap_rotate(heading, (hexmap_hex){0, 0}, turn);
    point start = {center_of(from).q + shift.q, center_of(from).r + shift.r};
    int way_out = 0;
    while (!is_left_of(start, heading, corner_of(hex, way_out)) ||
           is_left_of(start, heading, corner_of(hex, way_out - 1)))
        way_out++;
    return hexmap_neighbor(hex, way_out);
}

/* One side of a line, and the cover that it has met. */
typedef struct side {
    const hexmap_map *map;
    hexmap_hex from, to;
    const hexmap_sight *sight;
    int64_t cover;
} side;

/* Doubles hold these sums of halves exactly. */
static bool reaches(const side *line, int32_t top, double gone)
{
    double range = hexmap_range(line->from, line->to);
    double eye = hexmap_map_cell(line->map, line->from).elevation + line->sight->eye;
    double target = hexmap_map_cell(line->map, line->to).elevation + line->sight->target;
    return top * range >= eye * (range - gone) + target * gone;
}

static hexmap_cause add_cover(side *line, int32_t cover)
{
    line->cover += cover;
    if (line->sight->has_max_cover && line->cover > line->sight->max_cover)
        return HEXMAP_CAUSE_COVER;
    return HEXMAP_CAUSE_NONE;
}

static hexmap_cause cause_in_hex(side *line, hexmap_hex hex)
{
    hexmap_cell cell = hexmap_map_cell(line->map, hex);
    const hexmap_terrain *terrain = hexmap_map_terrain(line->map, cell.terrain);
    if (!terrain && !hexmap_map_settings(line->map)->void_clear)
        return HEXMAP_CAUSE_VOID;
    if (is_listed(line->map, line->sight, hex) || (terrain && terrain->opaque))
        return HEXMAP_CAUSE_OPAQUE;
    if (!terrain)
        return HEXMAP_CAUSE_NONE;
    int32_t gone = hexmap_range(line->from, hex);
    bool top_reaches = reaches(line, cell.elevation + terrain->height, gone);
    if (reaches(line, cell.elevation, gone) || (terrain->cover == 0 && top_reaches))
        return HEXMAP_CAUSE_HEIGHT;
    return add_cover(line, terrain->height == 0 || top_reaches ? terrain->cover : 0);
}

static hexmap_cause cause_on_edge(side *line, hexmap_hex a, hexmap_hex b)
{
    hexmap_id id = hexmap_map_edge(line->map, a, hexmap_hextor(a, b).hextor);
    const hexmap_barrier *barrier = hexmap_map_barrier(line->map, id);
    if (!barrier)
        return HEXMAP_CAUSE_NONE;
    int32_t ground = hexmap_map_cell(line->map, a).elevation;
    if (ground < hexmap_map_cell(line->map, b).elevation)
        ground = hexmap_map_cell(line->map, b).elevation;
    double gone = (hexmap_range(line->from, a) + hexmap_range(line->from, b)) / 2.0;
    bool top_reaches = barrier->height > 0 && reaches(line, ground + barrier->height, gone);
    if (barrier->opaque || (barrier->cover == 0 && top_reaches))
        return HEXMAP_CAUSE_BARRIER;
    return add_cover(line, barrier->height == 0 || top_reaches ? barrier->cover : 0);
}

static hexmap_shot follow_side(side line, int turn)
{
    for (hexmap_hex hex = line.from; !hexmap_equal(hex, line.to);) {
        hexmap_hex next = reference_next(line.from, line.to, turn, hex);
        hexmap_cause cause = cause_on_edge(&line, hex, next);
        if (!cause && !hexmap_equal(next, line.to))
            cause = cause_in_hex(&line, next);
        if (cause)
            return (hexmap_shot){.blocked_by = {cause, next, hex}};
        hex = next;
    }
    return (hexmap_shot){.clear = true, .cover = line.cover};
}

hexmap_shot reference_shot(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                           const hexmap_sight *sight)
{
    hexmap_shot left = follow_side((side){map, from, to, sight, 0}, 1);
    hexmap_shot right = follow_side((side){map, from, to, sight, 0}, -1);
    if (!left.clear && !right.clear) {
        int32_t left_range = hexmap_range(from, left.blocked_by.hex);
        return left_range <= hexmap_range(from, right.blocked_by.hex) ? left : right;
    }
    if (sight->strict)
        return !left.clear || (right.clear && left.cover > right.cover) ? left : right;
    return !right.clear || (left.clear && left.cover < right.cover) ? left : right;
}
