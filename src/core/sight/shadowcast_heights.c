/*
 * Shadow casting with heights. The horizon gives, for each direction, the steepest obstacle so far,
 * as a slope: levels above the eye, over range. Ring by ring, each span of the horizon lists the
 * hexes that rise above it, and is then raised, split or put out by the hexes that it crosses.
 *
 * Slopes are exact for the same reason that directions are.
 */
#include "core/sight/view.h"

/* More than the rounding error of a fraction times a ring; less than any true part of a whole. */
#define SLACK 0x1p-27

enum {
    PAST_ANY_SIGHT_LINE = 1 << 18, /* levels, up or down */
    NO_PLACE = -1
};

/* The directions between `low` and `high`. A line exactly at an end has one side in the span. */
typedef struct span {
    double low, high, slope;
} span;

/* In rising order. */
typedef struct span_list {
    growing memory;
    size_t count;
} span_list;

typedef struct sweep {
    scene *world;
    const sextant *part;
    int32_t eye;       /* an elevation */
    uint16_t walls[3]; /* the marks of the edges outward, outward and along, and along */
    int32_t ring;
    span_list horizon;   /* up to this ring; the directions in no span are dark for good */
    span_list raised;    /* the same with this ring's hexes */
    span_list shadows;   /* of this ring's barriers */
    int32_t last_walled; /* the latest place whose barriers are in `shadows` */
    int32_t half_seen;   /* the latest place whose centre is seen at the high end of a span */
} sweep;

/* From `first` to `last`. */
typedef struct places {
    int32_t first, last;
} places;

/* These round a number that may be a little off a whole one. */
static int32_t round_down(double value)
{
    return (int32_t)(value + (2 * PAST_ANY_SIGHT_LINE + SLACK)) - 2 * PAST_ANY_SIGHT_LINE;
}

static int32_t round_up(double value)
{
    return round_down(value - 2 * SLACK) + 1;
}

/* Appends a span, unless it is empty, or joins it to the last. make_room has made the room. */
static inline void append(span_list *list, span next)
{
    if (next.low >= next.high)
        return;
    span *end = (span *)list->memory.data + list->count;
    if (list->count > 0 && end[-1].slope == next.slope && end[-1].high == next.low) {
        end[-1].high = next.high;
    } else {
        *end = next;
        list->count++;
    }
}

static void add_shadows(sweep *at, int32_t place, uint16_t marks)
{
    if (place <= at->last_walled)
        return;
    at->last_walled = place;
    int32_t ring = at->ring;
    if (marks & at->walls[0])
        append(&at->shadows, (span){corner(ring, place, 1, -1), corner(ring, place, 2, 1), 0});
    if (marks & at->walls[1])
        append(&at->shadows, (span){corner(ring, place, 2, 1), corner(ring, place, 1, 2), 0});
    if (marks & at->walls[2] && place < ring)
        append(&at->shadows, (span){overlap_low(ring, place), overlap_high(ring, place), 0});
}

/* Moves on a ring. The new horizon is the raised one, less the shadows. */
static void finish_ring(sweep *at)
{
    const span *raised = at->raised.memory.data;
    const span *shadows = at->shadows.memory.data;
    size_t next = 0;
    double dark_until = -1;
    at->horizon.count = 0;
    for (size_t i = 0; i < at->raised.count; i++) {
        span lit = raised[i];
        for (; next < at->shadows.count && shadows[next].low < lit.high; next++) {
            append(&at->horizon,
                   (span){greater(lit.low, dark_until), shadows[next].low, lit.slope});
            dark_until = greater(dark_until, shadows[next].high);
        }
        append(&at->horizon, (span){greater(lit.low, dark_until), lit.high, lit.slope});
    }
    at->raised.count = at->shadows.count = 0;
    at->last_walled = at->half_seen = NO_PLACE;
    at->ring++;
}

/* A clear void stops no light, so this cuts off what has left the map's frame. */
static void trim_to_frame(const sweep *at, span *lit, places *crossed)
{
    const frame *grid = &at->world->map->frame;
    while (crossed->first <= crossed->last &&
           !frame_reaches(grid, sextant_hex(at->part, at->ring, crossed->first)))
        lit->low = overlap_high(at->ring, crossed->first++);
    while (crossed->first <= crossed->last &&
           !frame_reaches(grid, sextant_hex(at->part, at->ring, crossed->last)))
        lit->high = overlap_low(at->ring, --crossed->last);
}

/*
 * Lists the hexes whose centres are in the span, with a target above `level`. A centre that two
 * spans share is listed once: by the first that sees it or, if strict, by the second.
 */
static void list_hexes(sweep *at, span lit, int32_t level)
{
    scene *world = at->world;
    bool strict = world->sight->strict;
    places centers = {round_up(lit.low * at->ring), round_down(lit.high * at->ring)};
    if (centers.first == round_down(lit.low * at->ring) &&
        strict != (at->half_seen == centers.first))
        centers.first++;
    int32_t shared = centers.last == round_up(lit.high * at->ring) ? centers.last : NO_PLACE;

    int32_t hidden = level - world->sight->target;
    hexmap_hex *seen = world->memory->seen.data;
    for (int32_t place = centers.first; place <= centers.last; place++) {
        hexmap_cell cell = map_cell_at(world->map, sextant_index(at->part, at->ring, place));
        if (cell.elevation <= hidden || cell.terrain == HEXMAP_NONE)
            continue;
        if (place == shared)
            at->half_seen = place;
        if (place != shared || !strict)
            seen[world->seen_count++] = sextant_hex(at->part, at->ring, place);
    }
}

/* The elevation of the hex's top, or `level` if that is higher. Notes the hex's barriers too. */
static inline int32_t read_top(sweep *at, int32_t place, int32_t level)
{
    const hexmap_map *map = at->world->map;
    uint32_t index = sextant_index(at->part, at->ring, place);
    uint16_t marks = map_walls_at(map, index);
    if (marks & (at->walls[0] | at->walls[1] | at->walls[2]))
        add_shadows(at, place, marks);
    if (at->world->smoke && bits_has(at->world->smoke, index))
        return OBSTACLE_OPAQUE;
    hexmap_cell cell = map_cell_at(map, index);
    int32_t top = cell.elevation + map->obstacle_heights[cell.terrain];
    return top > level ? top : level;
}

static inline void raise_to(sweep *at, span piece, int32_t top)
{
    piece.slope = greater(piece.slope, (double)(top - at->eye) / at->ring);
    if (top < PAST_ANY_SIGHT_LINE)
        append(&at->raised, piece);
}

/* Each run of hexes of one height makes a piece. Where two runs overlap, the higher one counts. */
static void raise_span(sweep *at, span lit, places crossed, int32_t level)
{
    span piece = lit;
    int32_t top = read_top(at, crossed.first, level);
    for (int32_t place = crossed.first; place < crossed.last; place++) {
        int32_t next = read_top(at, place + 1, level);
        if (next == top)
            continue;
        double edge = next > top ? overlap_low(at->ring, place) : overlap_high(at->ring, place);
        piece.high = lesser(greater(edge, lit.low), lit.high);
        raise_to(at, piece, top);
        piece.low = piece.high;
        top = next;
    }
    piece.high = lit.high;
    raise_to(at, piece, top);
}

static void follow_span(sweep *at, span lit)
{
    places crossed = {round_down(lit.low * at->ring - half_width(lit.low)) + 1,
                      round_up(lit.high * at->ring + half_width(lit.high)) - 1};
    if (at->world->map->settings.void_clear)
        trim_to_frame(at, &lit, &crossed);

    /* The highest elevation that the span hides in this ring. */
    double hidden = greater(lit.slope * at->ring + at->eye, -PAST_ANY_SIGHT_LINE);
    if (lit.low >= lit.high || hidden >= PAST_ANY_SIGHT_LINE)
        return;
    list_hexes(at, lit, round_down(hidden));
    raise_span(at, lit, crossed, round_down(hidden));
}

/* Each hex of a ring adds at most two spans by its outline, and three by its barriers. */
static bool make_room(sweep *at, size_t hexes)
{
    size_t spans = at->horizon.count + 5 * hexes;
    return scene_room(at->world, hexes) &&
           growing_reserve(&at->horizon.memory, spans, sizeof(span)) &&
           growing_reserve(&at->raised.memory, spans, sizeof(span)) &&
           growing_reserve(&at->shadows.memory, spans, sizeof(span));
}

static hexmap_status sweep_rings(sweep *at)
{
    if (!make_room(at, 1))
        return HEXMAP_NO_MEMORY;
    append(&at->raised, (span){at->part->low, at->part->high, -PAST_ANY_SIGHT_LINE});
    add_shadows(at, 0, map_walls_at(at->world->map, at->part->viewer_index));
    finish_ring(at);

    hexmap_status status = HEXMAP_OK;
    while (status == HEXMAP_OK && at->ring <= at->part->radius && at->horizon.count > 0) {
        const span *spans = at->horizon.memory.data;
        size_t count = at->horizon.count;
        size_t hexes = (size_t)((spans[count - 1].high - spans[0].low) * at->ring) + 3;
        if (!make_room(at, hexes))
            return HEXMAP_NO_MEMORY;
        spans = at->horizon.memory.data;
        for (size_t i = 0; i < count; i++)
            follow_span(at, spans[i]);
        finish_ring(at);
        status = scene_poll(at->world, hexes + count);
    }
    return status;
}

hexmap_status hexmap_look_far(scene *world, const sextant *part)
{
    growing *lists = world->memory->spans;
    sweep at = {.world = world,
                .part = part,
                .eye = map_cell_at(world->map, part->viewer_index).elevation + world->sight->eye,
                .horizon.memory = lists[0],
                .raised.memory = lists[1],
                .shadows.memory = lists[2],
                .last_walled = NO_PLACE};
    for (int i = 0; i < 3; i++)
        at.walls[i] = wall_mark(part->hextor + i);
    hexmap_status status = sweep_rings(&at);
    lists[0] = at.horizon.memory;
    lists[1] = at.raised.memory;
    lists[2] = at.shadows.memory;
    return status;
}
