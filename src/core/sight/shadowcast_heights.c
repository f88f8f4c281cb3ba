/*
 * Field of view over hills and barriers, by shadowcasting with a horizon, as in a viewshed.
 *
 * The horizon gives the steepest obstacle so far in each direction, as a slope: levels above the
 * eye, divided by range. It is a list of spans. In each ring, a span lists the hexes that rise
 * above it, and is then raised, split or removed by the hexes that it crosses.
 *
 * Slopes compare exactly, for the same reason that directions do (see sextant.h).
 */
#include "core/sight/view.h"

/*
 * More than the rounding error in a direction or slope times a ring, and less than the smallest
 * fraction that such a product can really have.
 */
#define TOLERANCE 0x1p-27

enum {
    ELEVATION_BOUND = 1 << 18, /* no line of sight is this many levels high, or low */
    NO_PLACE = -1
};

typedef struct sweep {
    sight_context *context;
    const sextant *part;
    int32_t eye;       /* an elevation */
    uint16_t walls[3]; /* the wall bits of the three edges by which light leaves a hex */
    int32_t ring;
    horizon_lists spans; /* borrowed from the scratch */
    int32_t last_walled; /* the latest place whose barriers are in `shadows` */
    int32_t half_seen;   /* the latest place whose centre is on a span's high end, and seen */
} sweep;

/* From `first` to `last`. */
typedef struct places {
    int32_t first, last;
} places;

/*
 * These two round a product that may be off a whole number by a rounding error. The bias keeps the
 * value positive, so that the cast rounds down.
 */
static int32_t round_down(double value)
{
    return (int32_t)(value + (2 * ELEVATION_BOUND + TOLERANCE)) - 2 * ELEVATION_BOUND;
}

static int32_t round_up(double value)
{
    return round_down(value - 2 * TOLERANCE) + 1;
}

/* Appends a span that is not empty, or extends the last one with it. The list must have room. */
static inline void append(span_list *list, span next)
{
    if (next.low >= next.high)
        return;
    span *end = list->items + list->count;
    if (list->count > 0 && end[-1].slope == next.slope && end[-1].high == next.low) {
        end[-1].high = next.high;
    } else {
        *end = next;
        list->count++;
    }
}

/* Notes the directions that a hex's walls block, once for each hex. */
static void add_shadows(sweep *at, int32_t place, uint16_t walls)
{
    if (place <= at->last_walled)
        return;
    at->last_walled = place;
    int32_t ring = at->ring;
    if (walls & at->walls[0])
        append(&at->spans.shadows,
               (span){corner(ring, place, 1, -1), corner(ring, place, 2, 1), 0});
    if (walls & at->walls[1])
        append(&at->spans.shadows, (span){corner(ring, place, 2, 1), corner(ring, place, 1, 2), 0});
    if (walls & at->walls[2] && place < ring)
        append(&at->spans.shadows, (span){overlap_low(ring, place), overlap_high(ring, place), 0});
}

/* Moves to the next ring. The new horizon is the raised one, with the shadows cut out. */
static void finish_ring(sweep *at)
{
    const span *raised = at->spans.raised.items;
    const span *shadows = at->spans.shadows.items;
    size_t next = 0;
    double dark_until = -1;
    at->spans.horizon.count = 0;
    for (size_t i = 0; i < at->spans.raised.count; i++) {
        span lit = raised[i];
        for (; next < at->spans.shadows.count && shadows[next].low < lit.high; next++) {
            append(&at->spans.horizon,
                   (span){greater(lit.low, dark_until), shadows[next].low, lit.slope});
            dark_until = greater(dark_until, shadows[next].high);
        }
        append(&at->spans.horizon, (span){greater(lit.low, dark_until), lit.high, lit.slope});
    }
    at->spans.raised.count = at->spans.shadows.count = 0;
    at->last_walled = at->half_seen = NO_PLACE;
    at->ring++;
}

/*
 * Where the void does not block sight, nothing else stops a span at the edge of the map. This cuts
 * off the part of the span that has left the frame.
 */
static void trim_to_frame(const sweep *at, span *lit, places *crossed)
{
    const frame *grid = &at->context->map->frame;
    while (crossed->first <= crossed->last &&
           !is_in_frame_or_rim(grid, sextant_hex(at->part, at->ring, crossed->first)))
        lit->low = overlap_high(at->ring, crossed->first++);
    while (crossed->first <= crossed->last &&
           !is_in_frame_or_rim(grid, sextant_hex(at->part, at->ring, crossed->last)))
        lit->high = overlap_low(at->ring, --crossed->last);
}

/*
 * Lists the hexes whose centres are in the span, and on which a target would stand above `level`,
 * the highest elevation that the span hides.
 *
 * A line to a centre on the border of two spans has one side in each. Normally one clear side is
 * enough, so the first span that sees the hex lists it. Strict sight needs both, so the second span
 * lists it, if the first saw it too.
 */
static void list_hexes(sweep *at, span lit, int32_t level)
{
    sight_context *context = at->context;
    bool strict = context->sight->strict;
    places centers = {round_up(lit.low * at->ring), round_down(lit.high * at->ring)};
    if (centers.first == round_down(lit.low * at->ring)) {
        bool other_side_is_clear = at->half_seen == centers.first;
        if (strict ? !other_side_is_clear : other_side_is_clear)
            centers.first++;
    }
    int32_t on_border = centers.last == round_up(lit.high * at->ring) ? centers.last : NO_PLACE;

    int32_t hidden = level - context->sight->target;
    seen_list *seen = &context->memory->seen;
    for (int32_t place = centers.first; place <= centers.last; place++) {
        hexmap_cell cell = map_cell_at(context->map, sextant_index(at->part, at->ring, place));
        if (cell.elevation <= hidden || cell.terrain == HEXMAP_NONE)
            continue;
        if (place == on_border)
            at->half_seen = place;
        if (place != on_border || !strict)
            seen->items[seen->count++] = sextant_hex(at->part, at->ring, place);
    }
}

/* The elevation of the hex's top, or `level` if that is higher. Notes the hex's barriers too. */
static inline int32_t read_top(sweep *at, int32_t place, int32_t level)
{
    const hexmap_map *map = at->context->map;
    uint32_t index = sextant_index(at->part, at->ring, place);
    uint16_t walls = map_walls_at(map, index);
    if (walls & (at->walls[0] | at->walls[1] | at->walls[2]))
        add_shadows(at, place, walls);
    if (at->context->opaque && bits_has(at->context->opaque, index))
        return OBSTACLE_OPAQUE;
    hexmap_cell cell = map_cell_at(map, index);
    int32_t top = cell.elevation + map->obstacle_heights[cell.terrain];
    return top > level ? top : level;
}

static inline void raise_to(sweep *at, span piece, int32_t top)
{
    piece.slope = greater(piece.slope, (double)(top - at->eye) / at->ring);
    if (top < ELEVATION_BOUND)
        append(&at->spans.raised, piece);
}

/*
 * Splits the span into a piece for each run of equally high hexes, and raises each piece to their
 * top. Where two runs overlap, the higher one counts.
 */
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
    if (at->context->map->settings.void_clear)
        trim_to_frame(at, &lit, &crossed);

    /* The highest elevation that the span hides in this ring. */
    double hidden = greater(lit.slope * at->ring + at->eye, -ELEVATION_BOUND);
    if (lit.low >= lit.high || hidden >= ELEVATION_BOUND)
        return;
    list_hexes(at, lit, round_down(hidden));
    raise_span(at, lit, crossed, round_down(hidden));
}

/* Each hex of a ring adds at most two spans by its outline, and three by its barriers. */
static bool make_room(sweep *at, size_t hexes)
{
    size_t spans = at->spans.horizon.count + 5 * hexes;
    return sight_reserve(at->context, hexes) && array_reserve(&at->spans.horizon, spans) &&
           array_reserve(&at->spans.raised, spans) && array_reserve(&at->spans.shadows, spans);
}

static hexmap_status sweep_rings(sweep *at)
{
    if (!make_room(at, 1))
        return HEXMAP_NO_MEMORY;
    append(&at->spans.raised, (span){at->part->low, at->part->high, -ELEVATION_BOUND});
    add_shadows(at, 0, map_walls_at(at->context->map, at->part->viewer_index));
    finish_ring(at);

    hexmap_status status = HEXMAP_OK;
    while (status == HEXMAP_OK && at->ring <= at->part->radius && at->spans.horizon.count > 0) {
        const span *spans = at->spans.horizon.items;
        size_t count = at->spans.horizon.count;
        size_t hexes = (size_t)((spans[count - 1].high - spans[0].low) * at->ring) + 3;
        if (!make_room(at, hexes))
            return HEXMAP_NO_MEMORY;
        spans = at->spans.horizon.items;
        for (size_t i = 0; i < count; i++)
            follow_span(at, spans[i]);
        finish_ring(at);
        status = sight_poll(at->context, hexes + count);
    }
    return status;
}

hexmap_status hexmap_shadowcast_heights(sight_context *context, const sextant *part)
{
    sweep at = {.context = context,
                .part = part,
                .eye =
                    map_cell_at(context->map, part->viewer_index).elevation + context->sight->eye,
                .spans = context->memory->spans,
                .last_walled = NO_PLACE};
    at.spans.horizon.count = at.spans.raised.count = at.spans.shadows.count = 0;
    for (int i = 0; i < 3; i++)
        at.walls[i] = wall_bit(part->hextor + i);
    hexmap_status status = sweep_rings(&at);
    context->memory->spans = at.spans;
    return status;
}
