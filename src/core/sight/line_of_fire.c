/*
 * Line of fire: walks each side of the line, hex by hex, to its first obstacle. This is the rule of
 * sight in its plainest form, and every view must agree with it.
 */
#include "core/reserved.h"
#include "core/sight/context.h"
#include "core/sight/walk.h"

typedef struct line {
    hexmap_hex from, to;
    uint32_t from_index;
    int64_t range;
    int64_t eye, target; /* elevations */
    int hextor;
} line;

/* Why a hex between the two ends blocks the line, if it does. */
static hexmap_cause cause_at(const sight_context *context, const line *ray, hexmap_hex hex,
                             uint32_t index)
{
    hexmap_cell cell = map_cell_at(context->map, index);
    int32_t height = context->map->obstacle_heights[cell.terrain];
    if (height == OBSTACLE_VOID)
        return HEXMAP_CAUSE_VOID;
    if (height == OBSTACLE_OPAQUE || (context->opaque && bits_has(context->opaque, index)))
        return HEXMAP_CAUSE_OPAQUE;
    int64_t gone = hexmap_range(ray->from, hex);
    int64_t sight_line = ray->eye * (ray->range - gone) + ray->target * gone;
    return (cell.elevation + height) * ray->range >= sight_line ? HEXMAP_CAUSE_HEIGHT
                                                                : HEXMAP_CAUSE_NONE;
}

/* Finds the side's first obstacle, or writes one of all zeros. */
static hexmap_status walk_side(sight_context *context, const line *ray, side shift,
                               hexmap_obstacle *first)
{
    hexmap_hex hex = ray->from;
    uint32_t index = ray->from_index;
    walk chain = walk_start(hexmap_subtract(ray->to, hex), ray->hextor, shift);
    *first = (hexmap_obstacle){0};
    while (!hexmap_equal(hex, ray->to)) {
        const step *taken = walk_on(&chain);
        bool barred = map_walls_at(context->map, index) & wall_bit(taken->hextor);
        hexmap_hex before = hex;
        hex = hexmap_add(hex, taken->offset);
        index = frame_neighbor(&context->map->frame, index, taken->hextor);

        hexmap_cause cause = barred ? HEXMAP_CAUSE_BARRIER : HEXMAP_CAUSE_NONE;
        if (!barred && !hexmap_equal(hex, ray->to))
            cause = cause_at(context, ray, hex, index);
        if (cause != HEXMAP_CAUSE_NONE) {
            *first = (hexmap_obstacle){cause, hex, before};
            break;
        }
        if (sight_poll(context, 1) != HEXMAP_OK)
            return HEXMAP_INTERRUPTED;
    }
    return HEXMAP_OK;
}

/* The nearer of two obstacles, or the left one if their ranges are equal. */
static hexmap_obstacle nearer(hexmap_hex from, hexmap_obstacle left, hexmap_obstacle right)
{
    if (left.cause == HEXMAP_CAUSE_NONE)
        return right;
    if (right.cause == HEXMAP_CAUSE_NONE)
        return left;
    return hexmap_range(from, right.hex) < hexmap_range(from, left.hex) ? right : left;
}

static hexmap_status find_obstacle(sight_context *context, const line *ray, hexmap_obstacle *found)
{
    bool strict = context->sight->strict;
    hexmap_status status = walk_side(context, ray, SIDE_LEFT, found);
    if (status != HEXMAP_OK || (found->cause == HEXMAP_CAUSE_NONE && !strict))
        return status;
    hexmap_obstacle right;
    status = walk_side(context, ray, SIDE_RIGHT, &right);
    *found = right.cause == HEXMAP_CAUSE_NONE && !strict ? right : nearer(ray->from, *found, right);
    return status;
}

hexmap_status hexmap_line_of_fire(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                  const hexmap_sight *sight, hexmap_scratch *scratch,
                                  hexmap_shot *shot)
{
    if (HAS_UNKNOWN_FIELD(sight))
        return HEXMAP_UNKNOWN_FIELD;
    uint32_t from_index, to_index;
    if (!map_find_hex(map, from, &from_index) || !map_find_hex(map, to, &to_index))
        return HEXMAP_OFF_MAP;
    sight_context context;
    hexmap_status status = hexmap_sight_begin(&context, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;

    hexmap_shot result = {.range = hexmap_range(from, to), .bearing = hexmap_hextor(from, to)};
    const line ray = {.from = from,
                      .to = to,
                      .from_index = from_index,
                      .range = result.range,
                      .eye = map_cell_at(map, from_index).elevation + sight->eye,
                      .target = map_cell_at(map, to_index).elevation + sight->target,
                      .hextor = result.bearing.hextor};
    status = find_obstacle(&context, &ray, &result.blocked_by);
    hexmap_sight_end(&context);
    result.clear = result.blocked_by.cause == HEXMAP_CAUSE_NONE;
    if (status == HEXMAP_OK)
        *shot = result;
    return status;
}
