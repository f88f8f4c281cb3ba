/*
 * Field of view on flat ground, by recursive shadowcasting. Light spreads through a sextant ring by
 * ring, and each gap between opaque hexes is followed by a recursive call.
 */
#include "core/sight/view.h"

/* Places along a ring are counted in fixed point here, as that rounds faster than a double. */
#define PLACE_BITS 40
#define PLACE ((int64_t)1 << PLACE_BITS)

/* More than the rounding error at FLAT_RADIUS_MAX, and less than a TINY_ANGLE. */
#define TOLERANCE ((int64_t)1 << 12)

typedef struct caster {
    const hexmap_map *map;
    const sextant *part;
    int32_t ground;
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
static inline int32_t list_stretch(caster *at, int32_t ring, stretch places)
{
    const plane cells = at->map->cells;
    const int32_t *heights = at->map->obstacle_heights;
    const int32_t ground = at->ground;
    const hexmap_hex along = at->part->along;
    const uint32_t along_step = at->part->along_step;

    uint32_t index = sextant_index(at->part, ring, places.first_crossed);
    hexmap_hex hex = sextant_hex(at->part, ring, places.first_lit);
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

/* Lists the last stretch again, without the hexes that are not on the map. */
static void drop_void(caster *at, int32_t ring, stretch places)
{
    at->seen -= places.last_lit - places.first_lit + 1;
    for (int32_t place = places.first_lit; place <= places.last_lit; place++)
        if (map_cell_at(at->map, sextant_index(at->part, ring, place)).terrain != HEXMAP_NONE)
            *at->seen++ = sextant_hex(at->part, ring, place);
}

/* Casts on through each gap between the opaque hexes of the stretch. */
static bool cast_through_gaps(caster *at, int32_t ring, stretch places, double low, double high)
{
    for (int32_t place = places.first_crossed; place <= places.last_crossed; place++) {
        hexmap_cell cell = map_cell_at(at->map, sextant_index(at->part, ring, place));
        int32_t height = at->map->obstacle_heights[cell.terrain];
        if (cell.elevation != at->ground && height != OBSTACLE_VOID)
            return false;
        if (height == 0)
            continue;
        double gap_end = lesser(high, overlap_low(ring, place - 1));
        if (height < OBSTACLE_OPAQUE || (low < gap_end && !cast(at, ring + 1, low, gap_end)))
            return false;
        low = greater(low, overlap_high(ring, place));
    }
    return low >= high || cast(at, ring + 1, low, high);
}

/* Follows the light between two directions, from this ring out. False if the ground is not flat. */
static bool cast(caster *at, int32_t ring, double low, double high)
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
        int32_t unevenness = list_stretch(at, ring, places);
        if (unevenness == 0)
            continue;
        if (unevenness != OBSTACLE_OPAQUE)
            drop_void(at, ring, places);
        return cast_through_gaps(at, ring, places, low, high);
    }
    return true;
}

/*
 * Lists whole rings of a whole sextant for as long as they are open, which needs no geometry.
 * Returns the first ring that is not listed.
 */
static int32_t cross_open_rings(caster *at)
{
    int32_t ring = 1;
    if (at->part->high - at->part->low < 1)
        return ring;
    for (; ring <= at->part->radius; ring++) {
        if (list_stretch(at, ring, (stretch){0, ring, 0, ring - 1}) != 0) {
            at->seen -= ring;
            break;
        }
    }
    return ring;
}

hexmap_status hexmap_shadowcast_flat(sight_context *context, const sextant *part, bool *is_flat)
{
    /* The sextant's hexes, and those that list_stretch writes past the end. */
    size_t radius = (size_t)part->radius;
    hexmap_hex *first = sight_reserve(context, (radius + 1) * (radius + 2) / 2);
    if (!first)
        return HEXMAP_NO_MEMORY;
    caster at = {.map = context->map,
                 .part = part,
                 .ground = map_cell_at(context->map, part->viewer_index).elevation,
                 .tie = context->sight->strict ? -TOLERANCE : TOLERANCE,
                 .seen = first};
    *is_flat = cast(&at, cross_open_rings(&at), part->low, part->high);
    context->memory->seen.count += (size_t)(at.seen - first);
    return sight_poll(context, (size_t)(at.seen - first));
}
