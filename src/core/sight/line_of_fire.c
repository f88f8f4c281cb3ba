/*
 * Line of fire: walks each side of the line, hex by hex, to its first obstacle. This is the rule of
 * sight in its plainest form, and every view must agree with it.
 */
#include "core/map/wrap.h"
#include "core/reserved.h"
#include "core/sight/context.h"
#include "core/sight/walk.h"

/* Marks a function that is compiled twice, so that only a map that wraps pays for wrapping. */
#define FOR_ANY_MAP static inline __attribute__((always_inline))

enum {
    STEPS_PER_POLL = 32 /* the work of a side is counted in whole batches of this many steps */
};

typedef struct line {
    hexmap_hex from, to;
    uint32_t from_index;
    int64_t range;
    int64_t eye, target; /* elevations */
    int hextor;
} line;

/* What one side of a line meets: its first obstacle, or else its cover. The rest is zero. */
typedef struct outcome {
    hexmap_obstacle obstacle;
    int64_t cover;
} outcome;

/* Whether a top reaches the line, so many half steps from the viewer. */
static bool reaches(const line *ray, int64_t top, int64_t half_steps)
{
    int64_t length = 2 * ray->range;
    return top * length >= ray->eye * (length - half_steps) + ray->target * half_steps;
}

static hexmap_cause add_cover(const sight_context *context, int64_t *cover, int32_t more)
{
    *cover += more;
    bool is_too_much = context->sight->has_max_cover && *cover > context->sight->max_cover;
    return is_too_much ? HEXMAP_CAUSE_COVER : HEXMAP_CAUSE_NONE;
}

/* Why the edge by which the line leaves a hex blocks it, if it does. */
FOR_ANY_MAP hexmap_cause cross_edge(const sight_context *context, const line *ray, hexmap_hex hex,
                                    uint32_t index, const step *taken, int64_t *cover)
{
    const hexmap_map *map = context->map;
    if (!(map_walls_at(map, index) >> taken->hextor & 1))
        return HEXMAP_CAUSE_NONE;
    screen barrier = wall_screen(map, index, taken->hextor);
    int64_t half_steps =
        hexmap_range(ray->from, hex) + hexmap_range(ray->from, hexmap_add(hex, taken->offset));
    if (!reaches(ray, barrier.height, half_steps))
        return HEXMAP_CAUSE_NONE;
    return barrier.cover > 0 ? add_cover(context, cover, barrier.cover) : HEXMAP_CAUSE_BARRIER;
}

/* Why a hex between the two ends blocks the line, if it does. */
FOR_ANY_MAP hexmap_cause cross_hex(const sight_context *context, const line *ray, hexmap_hex hex,
                                   uint32_t index, int64_t *cover)
{
    const hexmap_map *map = context->map;
    hexmap_cell cell = map_cell_at(map, index);
    int32_t height = map->obstacle_heights[cell.terrain];
    if (height == OBSTACLE_VOID)
        return HEXMAP_CAUSE_VOID;
    if (height == OBSTACLE_OPAQUE || (context->opaque && bits_has(context->opaque, index)))
        return HEXMAP_CAUSE_OPAQUE;
    int64_t half_steps = 2 * (int64_t)hexmap_range(ray->from, hex);
    if (reaches(ray, cell.elevation + height, half_steps))
        return HEXMAP_CAUSE_HEIGHT;
    if (!map->terrain_screens)
        return HEXMAP_CAUSE_NONE;
    screen terrain = map->terrain_screens[cell.terrain];
    return reaches(ray, cell.elevation + terrain.height, half_steps)
               ? add_cover(context, cover, terrain.cover)
               : HEXMAP_CAUSE_NONE;
}

/* Where the map wraps, the hexes are the copies along the line: only the index is taken round. */
FOR_ANY_MAP hexmap_status walk_side(sight_context *context, const line *ray, hexmap_side shift,
                                    bool wraps, outcome *met)
{
    hexmap_hex hex = ray->from;
    uint32_t index = ray->from_index;
    walk chain;
    walk_start(&chain, hexmap_subtract(ray->to, hex), ray->hextor, shift);
    *met = (outcome){0};
    for (size_t steps = 1; !hexmap_equal(hex, ray->to); steps++) {
        if (steps % STEPS_PER_POLL == 0 && sight_poll(context, STEPS_PER_POLL) != HEXMAP_OK)
            return HEXMAP_INTERRUPTED;
        const step *taken = walk_on(&chain);
        hexmap_cause cause = cross_edge(context, ray, hex, index, taken, &met->cover);
        hex = hexmap_add(hex, taken->offset);
        index = wraps ? frame_index(&context->map->frame, map_own_hex(context->map, hex))
                      : frame_neighbor(&context->map->frame, index, taken->hextor);
        if (cause == HEXMAP_CAUSE_NONE && !hexmap_equal(hex, ray->to))
            cause = cross_hex(context, ray, hex, index, &met->cover);
        if (cause != HEXMAP_CAUSE_NONE) {
            *met = (outcome){.obstacle = {cause, hex, hexmap_subtract(hex, taken->offset)}};
            break;
        }
    }
    return sight_poll(context, STEPS_PER_POLL);
}

typedef hexmap_status side_walker(sight_context *context, const line *ray, hexmap_side shift,
                                  outcome *met);

static hexmap_status walk_plain_side(sight_context *context, const line *ray, hexmap_side shift,
                                     outcome *met)
{
    return walk_side(context, ray, shift, false, met);
}

static hexmap_status walk_wrapped_side(sight_context *context, const line *ray, hexmap_side shift,
                                       outcome *met)
{
    return walk_side(context, ray, shift, true, met);
}

static bool is_clear(const outcome *met)
{
    return met->obstacle.cause == HEXMAP_CAUSE_NONE;
}

/* Of two obstacles it takes the nearer, or the left one if their ranges are equal. */
static inline bool right_side_decides(const line *ray, const outcome *left, const outcome *right,
                                      bool strict)
{
    if (is_clear(left) && is_clear(right))
        return (left->cover > right->cover) != strict;
    if (is_clear(left) || is_clear(right))
        return is_clear(right) != strict;
    return hexmap_range(ray->from, right->obstacle.hex) <
           hexmap_range(ray->from, left->obstacle.hex);
}

static inline hexmap_status walk_line(sight_context *context, const line *ray, side_walker *walker,
                                      outcome *met)
{
    bool strict = context->sight->strict;
    hexmap_status status = walker(context, ray, HEXMAP_SIDE_LEFT, met);
    if (status != HEXMAP_OK || (is_clear(met) && met->cover == 0 && !strict))
        return status;
    outcome right;
    status = walker(context, ray, HEXMAP_SIDE_RIGHT, &right);
    if (right_side_decides(ray, met, &right, strict))
        *met = right;
    return status;
}

static inline line line_between(const sight_context *context, hexmap_hex from, uint32_t from_index,
                                hexmap_hex to, uint32_t to_index, int hextor)
{
    return (line){.from = from,
                  .to = to,
                  .from_index = from_index,
                  .range = hexmap_range(from, to),
                  .eye = map_cell_at(context->map, from_index).elevation + context->sight->eye,
                  .target = map_cell_at(context->map, to_index).elevation + context->sight->target,
                  .hextor = hextor};
}

/* A clear line beats a blocked one, which beats one outside the arc. Less cover beats more. */
static bool is_better(const outcome *met, const outcome *best)
{
    if (is_clear(met))
        return !is_clear(best) || met->cover < best->cover;
    return best->obstacle.cause == HEXMAP_CAUSE_ARC;
}

/*
 * On a map that wraps, walks the line to each nearest copy of `*to` that is in the arc, if there is
 * an arc, and moves `*to` to the best. Of equally good ones, it takes hexmap_wrap_nearest's.
 */
static hexmap_status walk_to_copies(sight_context *context, hexmap_hex from, const hexmap_area *arc,
                                    hexmap_hex *to, outcome *best)
{
    const hexmap_map *map = context->map;
    uint32_t from_index, to_index;
    if (!map_find_wrapped(map, from, &from_index) || !map_find_wrapped(map, *to, &to_index))
        return HEXMAP_OFF_MAP;
    hexmap_hex copies[HEXMAP_COPIES_MAX];
    size_t count = hexmap_wrap_copies(map, from, *to, copies);
    *to = count == 1 ? copies[0] : hexmap_wrap_nearest(map, from, *to);
    for (size_t i = 1; i < count; i++) {
        if (hexmap_equal(copies[i], *to)) {
            copies[i] = copies[0];
            copies[0] = *to;
        }
    }

    *best = (outcome){.obstacle = {HEXMAP_CAUSE_ARC, *to, from}};
    for (size_t i = 0; i < count; i++) {
        if (arc && !hexmap_area_contains(arc, copies[i]))
            continue;
        const line ray = line_between(context, from, from_index, copies[i], to_index,
                                      hexmap_hextor(from, copies[i]).hextor);
        outcome met;
        if (walk_line(context, &ray, walk_wrapped_side, &met) != HEXMAP_OK)
            return HEXMAP_INTERRUPTED;
        if (is_better(&met, best)) {
            *best = met;
            *to = copies[i];
        }
    }
    return HEXMAP_OK;
}

static hexmap_status is_any_copy_clear(sight_context *context, hexmap_hex from,
                                       const hexmap_area *arc, hexmap_hex to, bool *clear)
{
    outcome met;
    hexmap_status status = walk_to_copies(context, from, arc, &to, &met);
    *clear = status == HEXMAP_OK && is_clear(&met);
    return status;
}

hexmap_status hexmap_sight_is_clear_in(sight_context *context, const hexmap_area *area,
                                       hexmap_hex to, bool *clear)
{
    return is_any_copy_clear(context, area->center, area, to, clear);
}

hexmap_status hexmap_sight_is_clear(sight_context *context, hexmap_hex from, hexmap_hex to,
                                    bool *clear)
{
    if (context->map->frame.seam)
        return is_any_copy_clear(context, from, NULL, to, clear);
    uint32_t from_index, to_index;
    if (!map_find_hex(context->map, from, &from_index) ||
        !map_find_hex(context->map, to, &to_index))
        return HEXMAP_OFF_MAP;
    const line ray =
        line_between(context, from, from_index, to, to_index, hexmap_hextor(from, to).hextor);
    outcome met;
    hexmap_status status = walk_line(context, &ray, walk_plain_side, &met);
    *clear = is_clear(&met);
    return status;
}

static inline void write_shot(hexmap_shot *shot, const outcome *met, hexmap_hex from, hexmap_hex to,
                              hexmap_bearing bearing)
{
    *shot = (hexmap_shot){.clear = is_clear(met),
                          .blocked_by = met->obstacle,
                          .range = hexmap_range(from, to),
                          .bearing = bearing,
                          .cover = met->cover,
                          .aimed_at = to};
}

static hexmap_status fire_on_wrapped_map(const hexmap_map *map, hexmap_hex from,
                                         const hexmap_area *arc, hexmap_hex to,
                                         const hexmap_sight *sight, hexmap_scratch *scratch,
                                         hexmap_shot *shot)
{
    if (HAS_UNKNOWN_FIELD(sight))
        return HEXMAP_UNKNOWN_FIELD;
    sight_context context;
    hexmap_status status = hexmap_sight_begin(&context, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;
    outcome met;
    status = walk_to_copies(&context, from, arc, &to, &met);
    hexmap_sight_end(&context);
    if (status != HEXMAP_OK)
        return status;
    if (!is_clear(&met)) {
        met.obstacle.hex = map_own_hex(map, met.obstacle.hex);
        met.obstacle.before = map_own_hex(map, met.obstacle.before);
    }
    write_shot(shot, &met, from, to, hexmap_hextor(from, to));
    return HEXMAP_OK;
}

hexmap_status hexmap_line_of_fire(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                  const hexmap_sight *sight, hexmap_scratch *scratch,
                                  hexmap_shot *shot)
{
    if (map->frame.seam)
        return fire_on_wrapped_map(map, from, NULL, to, sight, scratch, shot);
    if (HAS_UNKNOWN_FIELD(sight))
        return HEXMAP_UNKNOWN_FIELD;
    uint32_t from_index, to_index;
    if (!map_find_hex(map, from, &from_index) || !map_find_hex(map, to, &to_index))
        return HEXMAP_OFF_MAP;
    sight_context context;
    hexmap_status status = hexmap_sight_begin(&context, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;

    const hexmap_bearing bearing = hexmap_hextor(from, to);
    const line ray = line_between(&context, from, from_index, to, to_index, bearing.hextor);
    outcome met;
    status = walk_line(&context, &ray, walk_plain_side, &met);
    hexmap_sight_end(&context);
    if (status == HEXMAP_OK)
        write_shot(shot, &met, from, to, bearing);
    return status;
}

hexmap_status hexmap_line_of_fire_in(const hexmap_map *map, const hexmap_area *arc, hexmap_hex to,
                                     const hexmap_sight *sight, hexmap_scratch *scratch,
                                     hexmap_shot *shot)
{
    if (!hexmap_area_is_valid(arc))
        return HAS_UNKNOWN_FIELD(arc) ? HEXMAP_UNKNOWN_FIELD : HEXMAP_BAD_VALUE;
    if (map->frame.seam)
        return fire_on_wrapped_map(map, arc->center, arc, to, sight, scratch, shot);
    hexmap_status status = hexmap_line_of_fire(map, arc->center, to, sight, scratch, shot);
    if (status == HEXMAP_OK && !hexmap_area_contains(arc, to)) {
        shot->clear = false;
        shot->blocked_by = (hexmap_obstacle){HEXMAP_CAUSE_ARC, to, arc->center};
        shot->cover = 0;
    }
    return status;
}

size_t hexmap_trace(hexmap_hex from, hexmap_hex to, hexmap_side side, hexmap_hex *hexes)
{
    walk chain;
    walk_start(&chain, hexmap_subtract(to, from), hexmap_hextor(from, to).hextor,
               side == HEXMAP_SIDE_LEFT ? HEXMAP_SIDE_LEFT : HEXMAP_SIDE_RIGHT);
    size_t count = 1;
    for (hexes[0] = from; !hexmap_equal(hexes[count - 1], to); count++)
        hexes[count] = hexmap_add(hexes[count - 1], walk_on(&chain)->offset);
    return count;
}
