/*
 * A line leaves each hex straight ahead, by its nearest facing, or by the edge on either hand of
 * that one. Which of them depends on how it passes the two corners of the edge ahead.
 */
#include "core/sight/scene.h"

typedef enum side {
    SIDE_RIGHT = -1,
    SIDE_LEFT = 1
} side;

/* `drift` is how far a step moves to the left of the line: a cross product with its vector. */
typedef struct step {
    int hextor;
    hexmap_hex offset;
    int64_t drift;
} step;

typedef struct line {
    hexmap_hex from, to;
    uint32_t from_index;
    int64_t range;
    int64_t eye, target; /* elevations */
    step left, ahead, right;
} line;

static step step_along(hexmap_hex vector, int hextor)
{
    hexmap_hex offset = hexmap_neighbor((hexmap_hex){0, 0}, hextor);
    int64_t drift = (int64_t)vector.r * offset.q - (int64_t)vector.q * offset.r;
    return (step){(hextor + HEXMAP_HEXTORS) % HEXMAP_HEXTORS, offset, drift};
}

/* A corner is a third of the way along the sum of the two steps beside it. */
static const step *next_step(const line *ray, int64_t drift, side shift)
{
    int64_t left_corner = 3 * drift + ray->ahead.drift + ray->left.drift;
    int64_t right_corner = 3 * drift + ray->ahead.drift + ray->right.drift;
    if (2 * left_corner < shift)
        return &ray->left;
    return 2 * right_corner > shift ? &ray->right : &ray->ahead;
}

/* For a hex between the ends. */
static hexmap_cause cause_at(const scene *world, const line *ray, hexmap_hex hex, uint32_t index)
{
    hexmap_cell cell = map_cell_at(world->map, index);
    int32_t height = world->map->obstacle_heights[cell.terrain];
    if (height == OBSTACLE_VOID)
        return HEXMAP_CAUSE_VOID;
    if (height == OBSTACLE_OPAQUE || (world->smoke && bits_has(world->smoke, index)))
        return HEXMAP_CAUSE_OPAQUE;
    int64_t gone = hexmap_range(ray->from, hex);
    int64_t sight_line = ray->eye * (ray->range - gone) + ray->target * gone;
    return (cell.elevation + height) * ray->range >= sight_line ? HEXMAP_CAUSE_HEIGHT
                                                                : HEXMAP_CAUSE_NONE;
}

/* Finds the side's first obstacle, or writes one of all zeros. */
static hexmap_status walk_side(scene *world, const line *ray, side shift, hexmap_obstacle *first)
{
    hexmap_hex hex = ray->from;
    uint32_t index = ray->from_index;
    int64_t drift = 0;
    *first = (hexmap_obstacle){0};
    while (!hexmap_equal(hex, ray->to)) {
        const step *taken = next_step(ray, drift, shift);
        bool barred = map_marks_at(world->map, index) & MARK_OPAQUE_BARRIER << taken->hextor;
        hexmap_hex before = hex;
        hex = hexmap_add(hex, taken->offset);
        index = frame_neighbor(&world->map->frame, index, taken->hextor);
        drift += taken->drift;

        hexmap_cause cause = barred ? HEXMAP_CAUSE_BARRIER : HEXMAP_CAUSE_NONE;
        if (!barred && !hexmap_equal(hex, ray->to))
            cause = cause_at(world, ray, hex, index);
        if (cause != HEXMAP_CAUSE_NONE) {
            *first = (hexmap_obstacle){cause, hex, before};
            break;
        }
        if (scene_is_interrupted(world, 1))
            return HEXMAP_INTERRUPTED;
    }
    return HEXMAP_OK;
}

/* Of two at the same range, the left one. */
static hexmap_obstacle nearer(hexmap_hex from, hexmap_obstacle left, hexmap_obstacle right)
{
    if (left.cause == HEXMAP_CAUSE_NONE)
        return right;
    if (right.cause == HEXMAP_CAUSE_NONE)
        return left;
    return hexmap_range(from, right.hex) < hexmap_range(from, left.hex) ? right : left;
}

static hexmap_status find_obstacle(scene *world, const line *ray, hexmap_obstacle *found)
{
    bool strict = world->sight->strict;
    hexmap_status status = walk_side(world, ray, SIDE_LEFT, found);
    if (status != HEXMAP_OK || (found->cause == HEXMAP_CAUSE_NONE && !strict))
        return status;
    hexmap_obstacle right;
    status = walk_side(world, ray, SIDE_RIGHT, &right);
    *found = right.cause == HEXMAP_CAUSE_NONE && !strict ? right : nearer(ray->from, *found, right);
    return status;
}

hexmap_status hexmap_line_of_fire(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                  const hexmap_sight *sight, hexmap_scratch *scratch,
                                  hexmap_shot *shot)
{
    uint32_t from_index, to_index;
    if (!map_find_hex(map, from, &from_index) || !map_find_hex(map, to, &to_index))
        return HEXMAP_OFF_MAP;
    scene world;
    hexmap_status status = hexmap_scene_open(&world, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;

    hexmap_shot result = {.range = hexmap_range(from, to), .bearing = hexmap_hextor(from, to)};
    hexmap_hex vector = hexmap_subtract(to, from);
    const line ray = {.from = from,
                      .to = to,
                      .from_index = from_index,
                      .range = result.range,
                      .eye = map_cell_at(map, from_index).elevation + sight->eye,
                      .target = map_cell_at(map, to_index).elevation + sight->target,
                      .left = step_along(vector, result.bearing.hextor + 1),
                      .ahead = step_along(vector, result.bearing.hextor),
                      .right = step_along(vector, result.bearing.hextor - 1)};
    status = find_obstacle(&world, &ray, &result.blocked_by);
    hexmap_scene_close(&world);
    result.clear = result.blocked_by.cause == HEXMAP_CAUSE_NONE;
    if (status == HEXMAP_OK)
        *shot = result;
    return status;
}
