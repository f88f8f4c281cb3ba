/*
 * Field of view on flat ground, by recursive shadowcasting. Light spreads through a sextant ring by
 * ring, and each gap between opaque hexes is followed by a recursive call.
 */
#include "core/sight/shadow_masks.h"
#include "core/sight/view.h"

#include <stdlib.h>

/* Places along a ring are counted in fixed point here, as that rounds faster than a double. */
#define PLACE_BITS 40
#define PLACE ((int64_t)1 << PLACE_BITS)

/* More than the rounding error at FLAT_RADIUS_MAX, and less than a TINY_ANGLE. */
#define TOLERANCE ((int64_t)1 << 12)

enum {
    RECURSION_RADIUS_MIN = 24 /* below this, the trie is faster among scattered woods */
};

typedef struct caster {
    const hexmap_map *map;
    const sextant *part;
    int32_t ground;
    int32_t clear_height;    /* obstacles up to this block no line */
    int32_t blocking_height; /* and those from this up block all */
    int64_t tie; /* widens the light to take in a centre on its edge, or narrows it if strict */
    hexmap_hex *seen;
} caster;

/* A run of places in one ring: the hexes that a beam crosses, and those whose centres it lights. */
typedef struct stretch {
    int32_t first_crossed, last_crossed;
    int32_t first_lit, last_lit;
} stretch;

static bool cast(caster *at, int32_t ring, double low, double high);

static int64_t to_fixed(double places)
{
    return (int64_t)(places * PLACE);
}

static int32_t round_down(int64_t places)
{
    return (int32_t)(places >> PLACE_BITS);
}

/*
 * Lists the lit hexes, and reads the crossed ones, which may be two more. Returns the bitwise OR of
 * their obstacle heights and of their elevations above the viewer's, which is 0 if all are open and
 * flat. To save a second loop it writes a hex for each one crossed, but counts only those lit.
 */
FOR_ANY_CUTS int32_t list_run_of(caster *at, const plane cells, int32_t ring, stretch places,
                                 sextant_run run)
{
    const int32_t *heights = at->map->obstacle_heights;
    const int32_t ground = at->ground;
    const hexmap_hex along = at->part->along;
    const uint32_t along_step = at->part->along_step;

    uint32_t index = sextant_index(at->part, ring, places.first_crossed) + run.index_shift;
    hexmap_hex hex = hexmap_add(sextant_hex(at->part, ring, places.first_lit), run.shift);
    hexmap_hex *next = at->seen;
    const hexmap_hex *last = next + (places.last_crossed - places.first_crossed);
    at->seen += places.last_lit - places.first_lit + 1;
    int32_t unevenness = 0;
    do {
        const hexmap_cell *cell = plane_at(&cells, index, sizeof *cell);
        unevenness |= (cell->elevation - ground) | heights[cell->terrain];
        *next = hex;
        hex = hexmap_add(hex, along);
        index += along_step;
    } while (next++ < last);
    return unevenness;
}

/* The second call spares each read the test for a page table. */
FOR_ANY_CUTS int32_t list_run(caster *at, int32_t ring, stretch places, sextant_run run)
{
    if (at->map->cells.directory)
        return list_run_of(at, at->map->cells, ring, places, run);
    return list_run_of(at, (plane){.dense = at->map->cells.dense}, ring, places, run);
}

/* As list_run, but divided where seams cross the stretch. */
FOR_ANY_CUTS int32_t list_stretch(caster *at, int cuts, int32_t ring, stretch places)
{
    for (int32_t unevenness = 0;;) {
        sextant_run run =
            sextant_run_from(at->part, cuts, ring, places.first_crossed, places.last_crossed);
        if (run.last == places.last_crossed)
            return unevenness | list_run(at, ring, places, run);
        unevenness |= list_run(
            at, ring, (stretch){places.first_crossed, run.last, places.first_lit, run.last}, run);
        places.first_crossed = places.first_lit = run.last + 1;
    }
}

FOR_ANY_CUTS hexmap_cell cell_at(const caster *at, int cuts, int32_t ring, int32_t place)
{
    uint32_t shift = sextant_run_from(at->part, cuts, ring, place, place).index_shift;
    return map_cell_at(at->map, sextant_index(at->part, ring, place) + shift);
}

/* Takes the hexes that are not on the map out of the last stretch that was listed. */
static void drop_void(caster *at, int32_t ring, stretch places)
{
    at->seen -= places.last_lit - places.first_lit + 1;
    const hexmap_hex *listed = at->seen;
    for (int32_t place = places.first_lit; place <= places.last_lit; place++, listed++)
        if (cell_at(at, at->part->cut_count, ring, place).terrain != HEXMAP_NONE)
            *at->seen++ = *listed;
}

/* Casts on through each gap between the hexes of the stretch that block. */
FOR_ANY_CUTS bool cast_through_gaps(caster *at, int cuts, int32_t ring, stretch places, double low,
                                    double high)
{
    for (int32_t place = places.first_crossed; place <= places.last_crossed; place++) {
        hexmap_cell cell = cell_at(at, cuts, ring, place);
        int32_t height = at->map->obstacle_heights[cell.terrain];
        if (cell.elevation != at->ground && height != OBSTACLE_VOID)
            return false;
        if (height >= 0 && height <= at->clear_height)
            continue;
        double gap_end = lesser(high, overlap_low(ring, place - 1));
        if (height < at->blocking_height || (low < gap_end && !cast(at, ring + 1, low, gap_end)))
            return false;
        low = greater(low, overlap_high(ring, place));
    }
    return low >= high || cast(at, ring + 1, low, high);
}

/* Follows the light between two directions, from this ring out. False if the ground is not flat. */
FOR_ANY_CUTS bool cast_with(caster *at, int cuts, int32_t ring, double low, double high)
{
    int64_t low_step = to_fixed(low);
    int64_t high_step = to_fixed(high);
    int64_t low_width = to_fixed(half_width(low)) - TOLERANCE;
    int64_t high_width = to_fixed(half_width(high)) - TOLERANCE;
    for (; ring <= at->part->radius; ring++) {
        stretch places = {.first_crossed = round_down(low_step * ring - low_width) + 1,
                          .last_crossed = round_down(high_step * ring + high_width),
                          .first_lit = round_down(low_step * ring - at->tie) + 1,
                          .last_lit = round_down(high_step * ring + at->tie)};
        int32_t unevenness = list_stretch(at, cuts, ring, places);
        if (unevenness == 0)
            continue;
        if ((unevenness & OBSTACLE_VOID) == OBSTACLE_VOID)
            drop_void(at, ring, places);
        return cast_through_gaps(at, cuts, ring, places, low, high);
    }
    return true;
}

static bool cast(caster *at, int32_t ring, double low, double high)
{
    int cuts = at->part->cut_count;
    if (cuts == 0)
        return cast_with(at, 0, ring, low, high);
    return cuts == 1 ? cast_with(at, 1, ring, low, high) : cast_with(at, 2, ring, low, high);
}

/*
 * Lists whole rings of a whole sextant for as long as they are open, which needs no geometry.
 * Returns the first ring that is not listed.
 */
FOR_ANY_CUTS int32_t cross_open_rings_with(caster *at, int cuts)
{
    int32_t ring = 1;
    if (at->part->high - at->part->low < 1)
        return ring;
    for (; ring <= at->part->radius; ring++) {
        if (list_stretch(at, cuts, ring, (stretch){0, ring, 0, ring - 1}) != 0) {
            at->seen -= ring;
            break;
        }
    }
    return ring;
}

static int32_t cross_open_rings(caster *at)
{
    int cuts = at->part->cut_count;
    if (cuts == 0)
        return cross_open_rings_with(at, 0);
    return cuts == 1 ? cross_open_rings_with(at, 1) : cross_open_rings_with(at, 2);
}

/*
 * Whether each obstacle blocks every line or none, by its height alone. Elsewhere, passing the low
 * and the high ones would only take the cast further before it gave up.
 */
static bool height_decides(const sight_context *context)
{
    return context->map->elevated_count == 0 && !context->map->settings.void_clear &&
           abs(context->sight->eye - context->sight->target) <= 1;
}

/* Lists what is seen past the open rings. */
static hexmap_status cast_from(caster *at, sight_context *context, int32_t ring, bool *is_flat)
{
    const hexmap_sight *sight = context->sight;
    const int32_t radius = at->part->radius;
    const int32_t higher = sight->eye > sight->target ? sight->eye : sight->target;
    if (radius <= MASKS_RADIUS_MAX && height_decides(context)) {
        shadow_masks **masks = &context->memory->masks;
        if (!*masks && !(*masks = hexmap_masks_new()))
            return HEXMAP_NO_MEMORY;
        at->seen =
            hexmap_masks_cast(*masks, at->map, at->part, ring, higher - 1, sight->strict, at->seen);
        return HEXMAP_OK;
    }
    if (radius >= RECURSION_RADIUS_MIN && height_decides(context)) {
        at->clear_height = higher - 1;
        at->blocking_height = higher;
    }
    *is_flat = cast(at, ring, at->part->low, at->part->high);
    return HEXMAP_OK;
}

hexmap_status hexmap_shadowcast_flat(sight_context *context, const sextant *part, bool *is_flat)
{
    /* The sextant's hexes, and those that are written past the end. */
    size_t radius = (size_t)part->radius;
    hexmap_hex *first = sight_reserve(context, (radius + 1) * (radius + 2) / 2);
    if (!first)
        return HEXMAP_NO_MEMORY;
    caster at = {.map = context->map,
                 .part = part,
                 .blocking_height = OBSTACLE_OPAQUE,
                 .tie = context->sight->strict ? -TOLERANCE : TOLERANCE,
                 .seen = first};
    at.ground = cell_at(&at, part->cut_count, 0, 0).elevation;
    int32_t ring = cross_open_rings(&at);
    *is_flat = true;
    if (ring <= part->radius && cast_from(&at, context, ring, is_flat) != HEXMAP_OK)
        return HEXMAP_NO_MEMORY;
    context->memory->seen.count += (size_t)(at.seen - first);
    return sight_poll(context, (size_t)(at.seen - first));
}
