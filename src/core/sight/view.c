/* Field of view: picks a method for each viewer, and joins a team's views into one list. */
#include "core/sight/view.h"

#include "core/geometry/cone.h"
#include "core/map/wrap.h"
#include "core/reserved.h"
#include "core/sight/straight_seams.h"
#include "core/sight/window.h"

/* A cone's edges in twelfths of a circle, and so the sextants that it touches. */
typedef struct cone_edges {
    int first, last;
} cone_edges;

static cone_edges edges_of(const hexmap_area *area)
{
    int first = area->arc == FULL_ARC ? 0 : cone_first_twelfth(area);
    return (cone_edges){first, first + cone_twelfths(area)};
}

static int sextant_count(cone_edges edges)
{
    int count = edges.last / 2 - edges.first / 2 + 1;
    return count < HEXMAP_HEXTORS ? count : HEXMAP_HEXTORS;
}

/*
 * The cone's part of a sextant, counting counter-clockwise. The cone is widened a little, since a
 * line along its edge has one side outside it.
 */
static inline sextant sextant_of(const frame *grid, const hexmap_area *area, cone_edges edges,
                                 int number)
{
    int sixths = edges.first / 2 + number;
    int hextor = sixths % HEXMAP_HEXTORS;
    int sideways = (sixths + 2) % HEXMAP_HEXTORS;
    return (sextant){.hextor = hextor,
                     .radius = area->radius,
                     .low = greater(edges.first / 2.0 - sixths, 0) - TINY_ANGLE,
                     .high = lesser(edges.last / 2.0 - sixths + TINY_ANGLE, 1 - TINY_ANGLE),
                     .viewer = area->center,
                     .outward = grid->hex_steps[hextor],
                     .along = grid->hex_steps[sideways],
                     .viewer_index = frame_index(grid, area->center),
                     .outward_step = (uint32_t)grid->steps[hextor],
                     .along_step = (uint32_t)grid->steps[sideways]};
}

/* Of the hexes from `kept` on, keeps those to which the viewer's line of fire is clear. */
static hexmap_status keep_clear(sight_context *context, hexmap_hex viewer, size_t kept)
{
    seen_list *seen = &context->memory->seen;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = kept; i < seen->count && status == HEXMAP_OK; i++) {
        bool clear;
        status = hexmap_sight_is_clear(context, viewer, seen->items[i], &clear);
        seen->items[kept] = seen->items[i];
        kept += clear;
    }
    seen->count = kept;
    return status;
}

static bool may_be_flat(const sight_context *context, const hexmap_area *area)
{
    return area->radius <= FLAT_RADIUS_MAX && !context->opaque &&
           !(sight_counts_cover(context) && context->map->terrain_screens);
}

/* Appends what is seen if the ground proves flat, or else nothing. `seams` may be NULL. */
static inline hexmap_status look_over_flat(sight_context *context, const hexmap_area *area,
                                           const straight_seams *seams, bool *is_flat)
{
    const frame *grid = &context->map->frame;
    const cone_edges edges = edges_of(area);
    const size_t start = context->memory->seen.count;
    hexmap_status status = HEXMAP_OK;
    *is_flat = true;
    for (int i = 0; i < sextant_count(edges) && *is_flat && status == HEXMAP_OK; i++) {
        sextant part = sextant_of(grid, area, edges, i);
        sextant_cut cuts[2];
        if (seams)
            hexmap_cut_sextant(&part, grid, seams, cuts);
        status = hexmap_shadowcast_flat(context, &part, is_flat);
    }
    if (!*is_flat)
        context->memory->seen.count = start;
    return status;
}

static hexmap_status look_over_uneven(sight_context *context, const hexmap_area *area,
                                      bool has_walls)
{
    const size_t start = context->memory->seen.count;
    hexmap_status status = HEXMAP_OK;
    bool missed_screen = false;
    if (area->radius <= TRIE_RADIUS_MAX) {
        status = hexmap_trie_view(context, area, has_walls, &missed_screen);
    } else {
        cone_edges edges = edges_of(area);
        for (int i = 0; i < sextant_count(edges) && status == HEXMAP_OK; i++) {
            sextant part = sextant_of(&context->map->frame, area, edges, i);
            status = hexmap_shadowcast_heights(context, &part);
        }
    }
    if (sight_counts_cover(context) && sight_cover_layers(context).unit == 0)
        missed_screen |= has_walls || context->map->terrain_screens;
    return missed_screen && status == HEXMAP_OK ? keep_clear(context, area->center, start) : status;
}

static bool list_viewer(const sight_context *context, hexmap_hex viewer)
{
    hexmap_hex *own = sight_reserve(context, 1);
    if (own) {
        *own = viewer;
        context->memory->seen.count++;
    }
    return own != NULL;
}

/*
 * Appends what one viewer sees, other than its own hex. The methods list it in different orders, so
 * the choice between them rests only on the arguments and on the map's content, never on how the
 * map is stored.
 */
static hexmap_status look_over(sight_context *context, const hexmap_area *area)
{
    bool has_walls = hexmap_has_walls_near(context->map, area->center, area->radius);
    bool is_flat = false;
    hexmap_status status = HEXMAP_OK;
    if (!has_walls && may_be_flat(context, area))
        status = look_over_flat(context, area, NULL, &is_flat);
    return is_flat || status != HEXMAP_OK ? status : look_over_uneven(context, area, has_walls);
}

/* No hex's nearest copy is further than this from any other hex. */
static int32_t greatest_range(const hexmap_map *map)
{
    const hexmap_wrap *wrap = &map->periods.wrap;
    if (wrap->radius > 0)
        return wrap->radius;
    hexmap_box box = hexmap_map_box(map, map->periods.coords);
    return (wrap->columns > 0 ? wrap->columns / 2 : box.columns) +
           (wrap->rows > 0 ? wrap->rows / 2 : box.rows);
}

/* For a view too large for a window: walks the line to every hex of the map that is in the area. */
static hexmap_status look_along_lines(sight_context *context, const hexmap_area *area)
{
    const hexmap_map *map = context->map;
    hexmap_hex *hexes = sight_reserve(context, map->hex_count);
    if (!hexes)
        return HEXMAP_NO_MEMORY;
    size_t count = hexmap_map_hexes(map, &map->settings.layout, NULL, hexes, map->hex_count);
    seen_list *seen = &context->memory->seen;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < count && status == HEXMAP_OK; i++) {
        bool clear;
        status = hexmap_sight_is_clear_in(context, area, hexes[i], &clear);
        if (clear && !hexmap_equal(hexes[i], area->center))
            seen->items[seen->count++] = hexes[i];
        if (status == HEXMAP_OK)
            status = sight_poll(context, 0);
    }
    return status;
}

/* Copying a window would cost as much as a view on flat ground, so this reads across the seams. */
static hexmap_status look_over_flat_seam(sight_context *context, const hexmap_area *area,
                                         bool *is_flat)
{
    *is_flat = false;
    if (!may_be_flat(context, area))
        return HEXMAP_OK;
    straight_seams seams;
    hexmap_find_straight_seams(&context->map->periods, area, &seams);
    if (seams.count == 0 || hexmap_has_walls_across(context->map, area, &seams))
        return HEXMAP_OK;
    return look_over_flat(context, area, &seams, is_flat);
}

static hexmap_status look_through_window(sight_context *context, const hexmap_area *area)
{
    window unrolled;
    hexmap_status status = hexmap_window_open(&unrolled, context, area);
    if (status != HEXMAP_OK)
        return status == HEXMAP_TOO_LARGE ? look_along_lines(context, area) : status;
    seen_list *seen = &context->memory->seen;
    size_t start = seen->count;
    sight_context inside = *context;
    inside.map = &unrolled.map;
    inside.opaque = unrolled.opaque;
    status = look_over(&inside, area);
    context->work = inside.work;
    if (status != HEXMAP_OK) {
        seen->count = start;
        return status;
    }
    seen->count = start + hexmap_window_take_round(context->map, area, seen->items + start,
                                                   seen->count - start);
    return sight_poll(context, unrolled.map.frame.size);
}

/* As look_over, on a map that wraps. Past periods_unique_radius, it may list a hex again. */
static hexmap_status look_over_seam(sight_context *context, hexmap_area *area)
{
    const hexmap_map *map = context->map;
    if (area->radius <= hexmap_periods_clearance(&map->periods, area->center))
        return look_over(context, area);
    if (area->radius > periods_unique_radius(&map->periods) && area->radius > greatest_range(map))
        area->radius = greatest_range(map);
    bool is_flat;
    hexmap_status status = look_over_flat_seam(context, area, &is_flat);
    return is_flat || status != HEXMAP_OK ? status : look_through_window(context, area);
}

/* The area that one of the viewers looks over. It is not valid if the viewer's facing is not. */
static hexmap_area area_of(const hexmap_viewers *viewers, size_t number)
{
    hexmap_area area = {.center = viewers->hexes[number],
                        .radius = viewers->radii ? viewers->radii[number] : viewers->radius,
                        .facing = viewers->facing,
                        .arc = viewers->arc,
                        .half_facing = viewers->half_facing};
    if (viewers->facings) {
        double halves = 2 * viewers->facings[number];
        bool is_valid = halves >= 0 && halves < 2 * HEXMAP_HEXTORS && halves == (int)halves;
        area.facing = is_valid ? (int)halves / 2 : -1;
        area.half_facing = is_valid && (int)halves % 2 == 1;
    }
    return area;
}

static hexmap_status look_from(sight_context *context, const hexmap_viewers *viewers, size_t number)
{
    hexmap_area area = area_of(viewers, number);
    area.center = map_own_hex(context->map, area.center);
    if (!list_viewer(context, area.center))
        return HEXMAP_NO_MEMORY;
    const hexmap_sight *shared = context->sight;
    hexmap_sight own;
    if (viewers->eyes) {
        own = *shared;
        own.eye = viewers->eyes[number];
        context->sight = &own;
    }
    hexmap_status status =
        context->map->frame.seam ? look_over_seam(context, &area) : look_over(context, &area);
    context->sight = shared;
    return status;
}

/* Of the hexes from `kept` on, keeps those that are not in `listed`, and adds them to it. */
static void keep_new(sight_context *context, uint64_t *listed, size_t kept)
{
    hexmap_hex *hexes = context->memory->seen.items;
    size_t count = context->memory->seen.count;
    for (size_t i = kept; i < count; i++) {
        uint32_t index = frame_index(&context->map->frame, hexes[i]);
        hexes[kept] = hexes[i];
        kept += !bits_has(listed, index);
        bits_add(listed, index);
    }
    context->memory->seen.count = kept;
}

static hexmap_status look_from_each(sight_context *context, const hexmap_viewers *viewers)
{
    uint64_t *listed = hexmap_bits_reserve(&context->memory->listed, context->map);
    if (!listed)
        return HEXMAP_NO_MEMORY;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < viewers->count && status == HEXMAP_OK; i++) {
        size_t kept = context->memory->seen.count;
        status = look_from(context, viewers, i);
        keep_new(context, listed, kept);
    }
    hexmap_bits_clear(listed, context->map, context->memory->seen.items,
                      context->memory->seen.count);
    return status;
}

static hexmap_status check_viewers(const hexmap_map *map, const hexmap_viewers *viewers,
                                   const hexmap_sight *sight)
{
    hexmap_area shared = {
        .radius = viewers->radius, .facing = viewers->facing, .arc = viewers->arc};
    if (!hexmap_area_is_valid(&shared))
        return HEXMAP_BAD_VALUE;
    for (size_t i = 0; i < viewers->count; i++) {
        if (viewers->radii || viewers->facings) {
            hexmap_area own = area_of(viewers, i);
            if (!hexmap_area_is_valid(&own))
                return HEXMAP_BAD_VALUE;
        }
        if (viewers->eyes && !are_valid_heights(viewers->eyes[i], sight->target))
            return HEXMAP_BAD_VALUE;
        if (!hexmap_map_contains(map, viewers->hexes[i]))
            return HEXMAP_OFF_MAP;
    }
    return HEXMAP_OK;
}

static bool may_see_twice(const hexmap_map *map, const hexmap_viewers *viewers)
{
    return viewers->count != 1 ||
           (map->frame.seam && area_of(viewers, 0).radius > periods_unique_radius(&map->periods));
}

static bool is_in_list(const seen_list *list, const hexmap_hex *hex)
{
    return (uintptr_t)hex - (uintptr_t)list->items < list->memory.bytes;
}

/* Empties the result. If the caller passed the last result in, the new one goes to another list. */
static void start_result(sight_memory *memory, const hexmap_viewers *viewers,
                         const hexmap_sight *sight)
{
    seen_list last = memory->seen;
    if (is_in_list(&last, viewers->hexes) || is_in_list(&last, sight->opaque)) {
        memory->seen = memory->earlier_seen;
        memory->earlier_seen = last;
    }
    memory->seen.count = 0;
}

hexmap_status hexmap_view(const hexmap_map *map, const hexmap_viewers *viewers,
                          const hexmap_sight *sight, hexmap_scratch *scratch, hexmap_seen *seen)
{
    if (HAS_UNKNOWN_FIELD(viewers) || HAS_UNKNOWN_FIELD(sight))
        return HEXMAP_UNKNOWN_FIELD;
    sight_context context;
    hexmap_status status = check_viewers(map, viewers, sight);
    if (status == HEXMAP_OK)
        status = hexmap_sight_begin(&context, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;
    start_result(context.memory, viewers, sight);
    status = may_see_twice(map, viewers) ? look_from_each(&context, viewers)
                                         : look_from(&context, viewers, 0);
    hexmap_sight_end(&context);
    if (status == HEXMAP_OK)
        *seen =
            (hexmap_seen){.hexes = context.memory->seen.items, .count = context.memory->seen.count};
    return status;
}
