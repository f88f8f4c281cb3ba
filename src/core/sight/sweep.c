/*
 * Shadow casting with heights. Ring by ring, each span of the horizon lists the hexes that rise
 * above it, and is then raised, split or put out by the hexes that it crosses.
 */
#include "core/sight/sweep.h"

#include "core/sight/horizon.h"

typedef struct sweep {
    scene *world;
    hexmap_hex outward, along; /* steps to the next ring, and to the next place */
    uint32_t outward_step, along_step;
    uint16_t walls[3]; /* the marks of the edges outward, outward and along, and along */
    int32_t eye;       /* an elevation */

    int32_t ring;
    hexmap_hex start; /* place 0 */
    uint32_t start_index;
    horizon sky, next, shadows;
    int32_t half_seen;
    int32_t last_walled;
    size_t seen_count;
} sweep;

static hexmap_hex hex_at(const sweep *at, int32_t place)
{
    return (hexmap_hex){at->start.q + place * at->along.q, at->start.r + place * at->along.r};
}

static uint32_t index_at(const sweep *at, int32_t place)
{
    return at->start_index + (uint32_t)place * at->along_step;
}

static void add_shadows(sweep *at, int32_t place, uint16_t marks)
{
    int32_t ring = at->ring;
    if (place <= at->last_walled)
        return;
    at->last_walled = place;
    double tip = corner(ring, place, 2, 1);
    if (marks & at->walls[0])
        horizon_add(&at->shadows, (span){corner(ring, place, 1, -1), tip, 0});
    if (marks & at->walls[1])
        horizon_add(&at->shadows, (span){tip, corner(ring, place, 1, 2), 0});
    if (marks & at->walls[2] && place < ring)
        horizon_add(&at->shadows, (span){overlap_low(ring, place), overlap_high(ring, place), 0});
}

static void cut_shadows(sweep *at)
{
    const span *shadow = at->shadows.spans;
    const span *end = shadow + at->shadows.count;
    double dark_until = 0;
    at->sky.count = 0;
    for (size_t i = 0; i < at->next.count; i++) {
        span lit = at->next.spans[i];
        for (; shadow < end && shadow->low < lit.high; shadow++) {
            horizon_add(&at->sky, (span){greater(lit.low, dark_until), shadow->low, lit.slope});
            dark_until = greater(dark_until, shadow->high);
        }
        horizon_add(&at->sky, (span){greater(lit.low, dark_until), lit.high, lit.slope});
    }
}

static inline void add_run(sweep *at, span piece, int32_t top, int32_t level)
{
    if (top >= OBSTACLE_OPAQUE / 2)
        return;
    if (top > level)
        piece.slope = (double)(top - at->eye) / at->ring;
    horizon_add(&at->next, piece);
}

static void scan_span(sweep *at, span lit)
{
    const hexmap_map *map = at->world->map;
    const hexmap_sight *sight = at->world->sight;
    int32_t ring = at->ring;
    int32_t first = round_down(lit.low * ring - half_width(lit.low)) + 1;
    int32_t last = round_up(lit.high * ring + half_width(lit.high)) - 1;
    if (map->settings.void_clear) {
        for (; first <= last && !frame_reaches(&map->frame, hex_at(at, first)); first++)
            lit.low = overlap_high(ring, first);
        for (; first <= last && !frame_reaches(&map->frame, hex_at(at, last)); last--)
            lit.high = overlap_low(ring, last - 1);
        if (first > last || lit.low >= lit.high)
            return;
    }
    double height = lesser(greater(lit.slope * ring + at->eye, -0x1p18), 0x1p18);
    int32_t level = round_down(height + 0x1p18) - (1 << 18);

    int32_t first_target = round_up(lit.low * ring);
    int32_t last_target = round_down(lit.high * ring);
    if (first_target == round_down(lit.low * ring) &&
        sight->strict != (at->half_seen == first_target))
        first_target++;
    if (last_target == round_up(lit.high * ring)) {
        if (map_cell_at(map, index_at(at, last_target)).elevation + sight->target > level)
            at->half_seen = last_target;
        last_target -= sight->strict;
    }

    hexmap_hex *seen = at->world->memory->seen.data;
    span piece = lit;
    int32_t run_top = 0;
    for (int32_t place = first; place <= last; place++) {
        uint32_t index = index_at(at, place);
        hexmap_cell cell = map_cell_at(map, index);
        seen[at->seen_count] = hex_at(at, place);
        at->seen_count += (place >= first_target) & (place <= last_target) &
                          (cell.terrain != HEXMAP_NONE) & (cell.elevation + sight->target > level);
        uint16_t marks = map_marks_at(map, index);
        if (marks & (at->walls[0] | at->walls[1] | at->walls[2]))
            add_shadows(at, place, marks);
        int32_t top = cell.elevation + map->obstacle_heights[cell.terrain];
        if (at->world->smoke && bits_has(at->world->smoke, index))
            top = OBSTACLE_OPAQUE;
        top = top > level ? top : level;
        if (place > first && top != run_top) {
            double edge =
                top > run_top ? overlap_low(ring, place - 1) : overlap_high(ring, place - 1);
            piece.high = lesser(greater(edge, lit.low), lit.high);
            add_run(at, piece, run_top, level);
            piece.low = piece.high;
        }
        run_top = top;
    }
    piece.high = lit.high;
    add_run(at, piece, run_top, level);
}

static bool make_room(sweep *at, size_t hexes)
{
    sight_memory *memory = at->world->memory;
    size_t spans = at->sky.count + 5 * hexes;
    bool swapped = at->sky.spans != memory->spans[0].data;
    if (!growing_reserve(&memory->seen, at->seen_count + hexes + 1, sizeof(hexmap_hex)) ||
        !growing_reserve(&memory->spans[0], spans, sizeof(span)) ||
        !growing_reserve(&memory->spans[1], spans, sizeof(span)) ||
        !growing_reserve(&memory->shadows, spans, sizeof(span)))
        return false;
    at->sky.spans = memory->spans[swapped].data;
    at->next = (horizon){memory->spans[!swapped].data, 0};
    at->shadows = (horizon){memory->shadows.data, 0};
    return true;
}

static void finish_ring(sweep *at)
{
    if (at->shadows.count > 0) {
        cut_shadows(at);
    } else {
        horizon old = at->sky;
        at->sky = at->next;
        at->next = old;
    }
    at->ring++;
    at->start = hexmap_add(at->start, at->outward);
    at->start_index += at->outward_step;
    at->last_walled = -1;
    at->half_seen = at->world->sight->strict ? 0 : -1;
}

hexmap_status hexmap_sweep(scene *world, const sector *part, size_t *count)
{
    const frame *grid = &world->map->frame;
    int sideways = (part->hextor + 2) % HEXMAP_HEXTORS;
    sweep at = {.world = world,
                .outward = hexmap_neighbor((hexmap_hex){0, 0}, part->hextor),
                .along = hexmap_neighbor((hexmap_hex){0, 0}, sideways),
                .outward_step = (uint32_t)grid->steps[part->hextor],
                .along_step = (uint32_t)grid->steps[sideways],
                .start = part->viewer,
                .start_index = frame_index(grid, part->viewer),
                .last_walled = -1,
                .seen_count = *count};
    for (int i = 0; i < 3; i++)
        at.walls[i] = (uint16_t)(MARK_OPAQUE_BARRIER << (part->hextor + i) % HEXMAP_HEXTORS);
    at.eye = map_cell_at(world->map, at.start_index).elevation + world->sight->eye;
    if (!make_room(&at, 1))
        return HEXMAP_NO_MEMORY;
    horizon_add(&at.next, (span){part->low, part->high, SLOPE_NONE});
    add_shadows(&at, 0, map_marks_at(world->map, at.start_index));
    finish_ring(&at);

    while (at.ring <= part->radius && at.sky.count > 0) {
        double width = at.sky.spans[at.sky.count - 1].high - at.sky.spans[0].low;
        size_t hexes = (size_t)(int32_t)(width * at.ring) + 3;
        if (!make_room(&at, hexes))
            return HEXMAP_NO_MEMORY;
        if (scene_is_interrupted(world, hexes + at.sky.count))
            return HEXMAP_INTERRUPTED;
        for (size_t i = 0; i < at.sky.count; i++)
            scan_span(&at, at.sky.spans[i]);
        finish_ring(&at);
    }
    *count = at.seen_count;
    return HEXMAP_OK;
}
