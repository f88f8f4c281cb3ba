/* Checks a wrap, takes hexes round, and finds the shortest way by Babai's nearest plane method. */
#include "core/geometry/periods.h"

static const hexmap_hex ORIGIN = {0, 0};

static bool run_can_be_named(int32_t first, int32_t count)
{
    return count == 0 ||
           (first >= -HEXMAP_COORD_MAX && (int64_t)first + count - 1 <= HEXMAP_COORD_MAX);
}

static bool is_too_short(int32_t period)
{
    return period != 0 && period < HEXMAP_PERIOD_MIN;
}

hexmap_wrap_fault hexmap_wrap_check(hexmap_wrap wrap, hexmap_coords coords)
{
    bool has_period = wrap.columns != 0 || wrap.rows != 0;
    if (has_period && wrap.radius != 0)
        return HEXMAP_WRAP_MIXED;
    if (has_period && !hexmap_coords_is_grid(coords))
        return HEXMAP_WRAP_NOT_A_GRID;
    if (is_too_short(wrap.columns) || is_too_short(wrap.rows) || wrap.radius < 0)
        return HEXMAP_WRAP_TOO_SMALL;
    if (wrap.columns % 2 &&
        (coords == HEXMAP_ODD_Q || coords == HEXMAP_EVEN_Q || coords == HEXMAP_USER))
        return HEXMAP_WRAP_ODD_COLUMNS;
    if (wrap.rows % 2 && (coords == HEXMAP_ODD_R || coords == HEXMAP_EVEN_R))
        return HEXMAP_WRAP_ODD_ROWS;
    int64_t diameter = 2 * (int64_t)wrap.radius + 1;
    if (!run_can_be_named(wrap.column, wrap.columns) || !run_can_be_named(wrap.row, wrap.rows) ||
        (int64_t)wrap.columns * wrap.rows > HEXMAP_BOX_MAX || diameter > HEXMAP_BOX_MAX / diameter)
        return HEXMAP_WRAP_TOO_LARGE;
    return HEXMAP_WRAP_OK;
}

static periods with_measures(periods world)
{
    world.half_shorter = offset_dot(world.shorter, world.shorter) / 2;
    world.half_longer = offset_dot(world.longer, world.longer) / 2;
    world.is_slanted = offset_dot(world.shorter, world.longer) != 0;
    return world;
}

periods hexmap_periods_of(hexmap_wrap wrap, hexmap_coords coords)
{
    periods world = {.wrap = wrap, .coords = coords};
    if (wrap.radius > 0) {
        world.count = 2;
        world.shorter = (hexmap_hex){2 * wrap.radius + 1, -wrap.radius};
        world.longer = (hexmap_hex){wrap.radius + 1, -2 * wrap.radius - 1};
        return with_measures(world);
    }
    hexmap_hex across = hexmap_hex_at(wrap.columns, 0, coords);
    hexmap_hex down = hexmap_hex_at(0, wrap.rows, coords);
    bool across_is_shorter = wrap.rows == 0 || (wrap.columns > 0 && wrap.columns <= wrap.rows);
    world.count = (wrap.columns > 0) + (wrap.rows > 0);
    world.shorter = across_is_shorter ? across : down;
    world.longer = across_is_shorter ? down : across;
    return with_measures(world);
}

static int64_t divide_down(int64_t numerator, int64_t denominator)
{
    bool rounded_up = numerator % denominator != 0 && (numerator < 0) != (denominator < 0);
    return numerator / denominator - rounded_up;
}

static hexmap_hex less_periods(hexmap_hex offset, int64_t count, hexmap_hex period)
{
    return (hexmap_hex){(int32_t)(offset.q - count * period.q),
                        (int32_t)(offset.r - count * period.r)};
}

/* Negative if `a` is the shorter, by range and then by straight distance; 0 if they tie. */
static int64_t compare_lengths(hexmap_hex a, hexmap_hex b)
{
    int32_t by_range = hexmap_range(ORIGIN, a) - hexmap_range(ORIGIN, b);
    return by_range != 0 ? by_range : offset_dot(a, a) - offset_dot(b, b);
}

/*
 * The copies lie on lines that run along the shorter period. The shortest are on the two lines that
 * pass on either side of the origin, and on each line they are among the two on either side of it.
 */
size_t hexmap_periods_shortest(const periods *world, hexmap_hex offset,
                               hexmap_hex shortest[HEXMAP_COPIES_MAX])
{
    if (hexmap_range(ORIGIN, offset) <= periods_unique_radius(world)) {
        shortest[0] = offset;
        return 1;
    }
    hexmap_hex along = world->shorter;
    int64_t first_line = world->count == 2 ? divide_down(offset_cross(along, offset),
                                                         offset_cross(along, world->longer))
                                           : 0;
    size_t count = 0;
    for (int line = 0; line < world->count; line++) {
        hexmap_hex on_line = less_periods(offset, first_line + line, world->longer);
        int64_t first = divide_down(offset_dot(on_line, along), offset_dot(along, along));
        for (int side = 0; side < 2; side++) {
            hexmap_hex copy = less_periods(on_line, first + side, along);
            int64_t order = count > 0 ? compare_lengths(copy, shortest[0]) : 0;
            if (order < 0)
                count = 0;
            if (order <= 0)
                shortest[count++] = copy;
        }
    }
    return count;
}

static hexmap_hex period_or_opposite(hexmap_hex period, bool is_forward)
{
    return is_forward ? period : (hexmap_hex){-period.q, -period.r};
}

/* The range of an offset, or of that offset less a period if that is shorter. */
static int32_t range_with_or_without(hexmap_hex offset, hexmap_hex period)
{
    int32_t direct = hexmap_range(ORIGIN, offset);
    int32_t round = hexmap_range(period, offset);
    return direct < round ? direct : round;
}

/* The nearest copy is at a corner of the lattice's cell in which the offset lies. */
int32_t hexmap_periods_slanted_range(const periods *world, hexmap_hex offset)
{
    bool turns_left = offset_cross(world->shorter, world->longer) > 0;
    hexmap_hex first =
        period_or_opposite(world->shorter, (offset_cross(offset, world->longer) > 0) == turns_left);
    hexmap_hex second =
        period_or_opposite(world->longer, (offset_cross(world->shorter, offset) > 0) == turns_left);
    int32_t direct = range_with_or_without(offset, first);
    int32_t round = range_with_or_without(hexmap_subtract(offset, second), first);
    return direct < round ? direct : round;
}

static int32_t take_round(int32_t number, int32_t first, int32_t period)
{
    if (period == 0 || (number >= first && number < first + period))
        return number;
    int32_t rest = (number - first) % period;
    return first + (rest < 0 ? rest + period : rest);
}

hexmap_hex hexmap_periods_own(const periods *world, hexmap_hex hex)
{
    const hexmap_wrap *wrap = &world->wrap;
    if (world->count == 0)
        return hex;
    if (wrap->radius > 0) {
        /* The hexagons tile the plane, so exactly one copy is within the radius. */
        hexmap_hex shortest[HEXMAP_COPIES_MAX] = {hex};
        hexmap_periods_shortest(world, hex, shortest);
        return shortest[0];
    }
    hexmap_position at = hexmap_to_coords(hex, world->coords);
    return hexmap_hex_at(take_round(at.x, wrap->column, wrap->columns),
                         take_round(at.y, wrap->row, wrap->rows), world->coords);
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t room_in_run(int32_t number, int32_t first, int32_t period)
{
    return period == 0 ? INT32_MAX : least(number - first, first + period - 1 - number);
}

int32_t hexmap_periods_clearance(const periods *world, hexmap_hex hex)
{
    const hexmap_wrap *wrap = &world->wrap;
    if (wrap->radius > 0)
        return wrap->radius - hexmap_range(ORIGIN, hex);
    hexmap_position at = hexmap_to_coords(hex, world->coords);
    return least(room_in_run(at.x, wrap->column, wrap->columns),
                 room_in_run(at.y, wrap->row, wrap->rows));
}
