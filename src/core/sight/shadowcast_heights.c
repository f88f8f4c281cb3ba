/*
 * Field of view over hills and barriers, by shadowcasting with a horizon, as in a viewshed.
 *
 * The horizon gives the steepest obstacle so far in each direction, as a slope: levels above the
 * eye, divided by range. It is a list of spans. In each ring, a span lists the hexes that rise
 * above it, and is then raised, split or removed by the hexes that it crosses.
 *
 * Walls and cover are applied after that, each over the directions of its silhouette. Cover is
 * counted in layers, as in horizons.h. A span's slope is the last layer, and most need no others.
 *
 * Slopes compare exactly, for the same reason that directions do (see sextant.h).
 */
#include "core/sight/view.h"

#include <math.h>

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
    int32_t eye;    /* an elevation */
    unsigned exits; /* the wall bits of the three edges by which light leaves a hex */
    int layers;
    int32_t cover_unit;            /* what a layer stands for; 0 if cover is not counted */
    const screen *terrain_screens; /* NULL if none counts */
    int32_t ring;
    double steepest;       /* the greatest slope that a target beyond this ring can have */
    horizon_lists spans;   /* borrowed from the scratch */
    int32_t last_screened; /* the latest place whose walls and cover are in `screens` */
    int32_t half_seen;     /* the latest place whose centre is on a span's high end, and seen */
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
    if (list->count > 0 && end[-1].slope == next.slope && end[-1].high == next.low &&
        end[-1].cover == next.cover) {
        end[-1].high = next.high;
    } else {
        *end = next;
        list->count++;
    }
}

/*
 * Notes a screen whose top is at an elevation, and which stands so many half steps away. A ring's
 * screens come by their low ends: hex by hex, first its cover and then its walls.
 */
static void add_screen(sweep *at, double low, double high, screen top, int32_t half_steps)
{
    if (top.cover > 0 && at->cover_unit == 0)
        return;
    double slope =
        top.height < ELEVATION_BOUND ? 2.0 * (top.height - at->eye) / half_steps : INFINITY;
    at->spans.screens.items[at->spans.screens.count++] =
        (silhouette){low, high, slope, top.cover > 0 ? top.cover / at->cover_unit : at->layers};
}

static void add_walls(sweep *at, int32_t place, unsigned walls)
{
    const hexmap_map *map = at->context->map;
    const int32_t ring = at->ring;
    const int hextor = at->part->hextor;
    const uint32_t index = sextant_index(at->part, ring, place);
    if (walls & wall_bit(hextor))
        add_screen(at, corner(ring, place, 1, -1), corner(ring, place, 2, 1),
                   wall_screen(map, index, hextor), 2 * ring + 1);
    if (walls & wall_bit(hextor + 1))
        add_screen(at, corner(ring, place, 2, 1), corner(ring, place, 1, 2),
                   wall_screen(map, index, (hextor + 1) % HEXMAP_HEXTORS), 2 * ring + 1);
    if (walls & wall_bit(hextor + 2) && place < ring)
        add_screen(at, overlap_low(ring, place), overlap_high(ring, place),
                   wall_screen(map, index, (hextor + 2) % HEXMAP_HEXTORS), 2 * ring);
}

/* Notes a hex's walls and cover, once for each hex. */
static void add_screens(sweep *at, int32_t place, unsigned walls, hexmap_cell cell)
{
    if (place <= at->last_screened)
        return;
    at->last_screened = place;
    if (at->terrain_screens && at->terrain_screens[cell.terrain].cover > 0) {
        screen top = at->terrain_screens[cell.terrain];
        top.height += cell.elevation;
        add_screen(at, overlap_low(at->ring, place - 1), overlap_high(at->ring, place), top,
                   2 * at->ring);
    }
    if (walls)
        add_walls(at, place, walls);
}

/* All the layers of a span, steepest first. */
typedef struct layer_slopes {
    double of[LAYERS_MAX];
} layer_slopes;

/* Since a span's other layers were stored, its slope may have been raised above them. */
static void read_layers(const sweep *at, const span *lit, layer_slopes *layers)
{
    const int others = at->layers - 1;
    for (int n = 0; n < others; n++)
        layers->of[n] = lit->cover
                            ? greater(at->spans.layers.items[lit->cover + (size_t)n], lit->slope)
                            : lit->slope;
    layers->of[others] = lit->slope;
}

/* Adds some directions to the next horizon, unless nothing more can be seen in them. */
static void keep_lit(sweep *at, double low, double high, const layer_slopes *layers)
{
    const int others = at->layers - 1;
    span lit = {low, high, layers->of[others], 0};
    if (lit.slope >= at->steepest || low >= high)
        return;
    if (layers->of[0] > lit.slope) {
        /* Spans join only if they share their layers, so it takes the latest if those are equal. */
        slope_list *kept = &at->spans.next_layers;
        bool is_new = kept->count == 1;
        for (int n = 0; n < others; n++) {
            kept->items[kept->count + (size_t)n] = layers->of[n];
            is_new = is_new || kept->items[kept->count - (size_t)(others - n)] != layers->of[n];
        }
        kept->count += is_new ? (size_t)others : 0;
        lit.cover = kept->count - (size_t)others;
    }
    append(&at->spans.horizon, lit);
}

/* Splits the directions by the screens from `next` on, and keeps each piece. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as one ray crosses screens in one ring. */
static void pass_screens(sweep *at, double low, double high, const layer_slopes *layers,
                         const silhouette *next)
{
    const silhouette *end = at->spans.screens.items + at->spans.screens.count;
    for (; next < end && next->low < high && low < high; next++) {
        if (next->high <= low || next->slope <= layers->of[at->layers - 1])
            continue;
        keep_lit(at, low, next->low, layers);
        layer_slopes behind = {0};
        for (int n = 0; n < at->layers; n++) {
            double rest = n < next->units ? INFINITY : layers->of[n - next->units];
            behind.of[n] = greater(layers->of[n], lesser(next->slope, rest));
        }
        pass_screens(at, greater(low, next->low), lesser(high, next->high), &behind, next + 1);
        low = next->high;
    }
    keep_lit(at, low, high, layers);
}

/* Moves to the next ring. The new horizon is the raised one, with the screens added. */
static bool finish_ring(sweep *at)
{
    horizon_lists *spans = &at->spans;
    size_t most = spans->raised.count + 2 * spans->screens.count;
    if (!array_reserve(&spans->horizon, most) ||
        !array_reserve(&spans->next_layers, 1 + most * (size_t)(at->layers - 1)))
        return false;
    int32_t rise = at->context->map->elevation_bound + at->context->sight->target - at->eye;
    at->steepest = (double)rise / (rise > 0 ? at->ring + 1 : at->part->radius);
    spans->horizon.count = 0;
    spans->next_layers.count = 1; /* since 0 stands for none */

    const silhouette *next = spans->screens.items;
    const silhouette *end = next + spans->screens.count;
    for (const span *lit = spans->raised.items; lit < spans->raised.items + spans->raised.count;
         lit++) {
        while (next < end && next->high <= lit->low)
            next++;
        if (lit->slope >= at->steepest)
            continue;
        if (!lit->cover && (next == end || next->low >= lit->high)) {
            append(&spans->horizon, *lit);
            continue;
        }
        layer_slopes layers = {0};
        read_layers(at, lit, &layers);
        pass_screens(at, lit->low, lit->high, &layers, next);
    }
    slope_list spare = spans->layers;
    spans->layers = spans->next_layers;
    spans->next_layers = spare;
    spans->raised.count = spans->screens.count = 0;
    at->last_screened = at->half_seen = NO_PLACE;
    at->ring++;
    return true;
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

/* The elevation of the hex's top, or `level` if that is higher. Notes the hex's screens too. */
static inline int32_t read_top(sweep *at, int32_t place, int32_t level)
{
    const hexmap_map *map = at->context->map;
    uint32_t index = sextant_index(at->part, at->ring, place);
    hexmap_cell cell = map_cell_at(map, index);
    unsigned walls = map_walls_at(map, index) & at->exits;
    if (walls || (at->terrain_screens && at->terrain_screens[cell.terrain].cover > 0))
        add_screens(at, place, walls, cell);
    if (at->context->opaque && bits_has(at->context->opaque, index))
        return OBSTACLE_OPAQUE;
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

/* Each hex of a ring adds at most two spans, and has at most three walls and its cover. */
static bool make_room(sweep *at, size_t hexes)
{
    return sight_reserve(at->context, hexes) &&
           array_reserve(&at->spans.raised, at->spans.horizon.count + 2 * hexes) &&
           array_reserve(&at->spans.screens, 4 * hexes);
}

static hexmap_status sweep_rings(sweep *at)
{
    if (!make_room(at, 1))
        return HEXMAP_NO_MEMORY;
    append(&at->spans.raised, (span){at->part->low, at->part->high, -ELEVATION_BOUND, 0});
    add_walls(at, 0, map_walls_at(at->context->map, at->part->viewer_index));

    hexmap_status status = HEXMAP_OK;
    while (status == HEXMAP_OK && at->ring < at->part->radius) {
        if (!finish_ring(at))
            return HEXMAP_NO_MEMORY;
        const span *spans = at->spans.horizon.items;
        size_t count = at->spans.horizon.count;
        if (count == 0)
            break;
        size_t hexes = (size_t)((spans[count - 1].high - spans[0].low) * at->ring) + 3;
        if (!make_room(at, hexes))
            return HEXMAP_NO_MEMORY;
        for (size_t i = 0; i < count; i++)
            follow_span(at, spans[i]);
        status = sight_poll(at->context, hexes + count);
    }
    return status;
}

hexmap_status hexmap_shadowcast_heights(sight_context *context, const sextant *part)
{
    const hexmap_map *map = context->map;
    cover_layers cover = sight_cover_layers(context);
    sweep at = {.context = context,
                .part = part,
                .eye = map_cell_at(map, part->viewer_index).elevation + context->sight->eye,
                .exits = wall_bit(part->hextor) | wall_bit(part->hextor + 1) |
                         wall_bit(part->hextor + 2),
                .layers = cover.count,
                .cover_unit = cover.unit,
                .terrain_screens = cover.unit > 0 ? map->terrain_screens : NULL,
                .spans = context->memory->spans};
    at.spans.horizon.count = at.spans.raised.count = at.spans.screens.count = 0;
    hexmap_status status = sweep_rings(&at);
    context->memory->spans = at.spans;
    return status;
}
