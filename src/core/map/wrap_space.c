/* Takes points and viewports round a map that wraps, by moving them whole periods. */
#include "core/geometry/interval.h"
#include "core/geometry/vector.h"
#include "core/map/wrap.h"

/* A map's periods in a layout's space. */
typedef struct period_vectors {
    hexmap_point of[2];
    size_t count;
} period_vectors;

static period_vectors vectors_of(const hexmap_map *map, const hexmap_layout *layout)
{
    return (period_vectors){
        {vector_of_step(layout, map->periods.shorter), vector_of_step(layout, map->periods.longer)},
        (size_t)map->periods.count};
}

static hexmap_point moved_back(hexmap_point point, double times, hexmap_point period)
{
    return (hexmap_point){point.x - times * period.x, point.y - times * period.y};
}

/* How many times `period` goes into a vector, if the rest of it runs along `other`. */
static double times_in(hexmap_point vector, hexmap_point period, hexmap_point other)
{
    return (vector.x * other.y - vector.y * other.x) / (period.x * other.y - period.y * other.x);
}

/* Moves a point by whole periods, to about where the origin is. */
static hexmap_point brought_near(const period_vectors *world, hexmap_point origin,
                                 hexmap_point point)
{
    hexmap_point first = world->of[0];
    hexmap_point second = world->count == 2 ? world->of[1] : (hexmap_point){-first.y, first.x};
    hexmap_point offset = moved_back(point, 1, origin);
    point = moved_back(point, round(times_in(offset, first, second)), first);
    return world->count == 2 ? moved_back(point, round(times_in(offset, second, first)), second)
                             : point;
}

hexmap_status hexmap_wrap_locate(const hexmap_map *map, const hexmap_layout *layout,
                                 hexmap_point point, hexmap_hex *hex)
{
    /* Rounding leaves the most distant points far away after one move. */
    const int moves_max = hexmap_map_wraps(map) ? 3 : 0;
    hexmap_status status = hexmap_layout_locate(layout, point, hex);
    for (int moves = 0; status != HEXMAP_OK && moves < moves_max; moves++) {
        period_vectors world = vectors_of(map, layout);
        point = brought_near(&world, layout->origin, point);
        status = hexmap_layout_locate(layout, point, hex);
    }
    if (status == HEXMAP_OK)
        *hex = map_own_hex(map, *hex);
    return status;
}

/* A viewport that spans a horizontal or vertical period shows all there is in that direction. */
static void drop_spanned_periods(period_vectors *world, hexmap_rect *view)
{
    size_t kept = 0;
    for (size_t i = 0; i < world->count; i++) {
        hexmap_point period = world->of[i];
        if (period.y == 0 && view->max.x - view->min.x >= fabs(period.x))
            *view = (hexmap_rect){{-INFINITY, view->min.y}, {INFINITY, view->max.y}};
        else if (period.x == 0 && view->max.y - view->min.y >= fabs(period.y))
            *view = (hexmap_rect){{view->min.x, -INFINITY}, {view->max.x, INFINITY}};
        else
            world->of[kept++] = period;
    }
    world->count = kept;
}

/* The whole numbers of periods by which a move lies in the rectangle. */
static interval moves_within(hexmap_rect moves, hexmap_point period)
{
    if (moves.min.x > moves.max.x || moves.min.y > moves.max.y)
        return (interval){1, 0};
    interval times = {-INFINITY, INFINITY};
    times = interval_clip(times, 0, period.x, moves.min.x, moves.max.x);
    times = interval_clip(times, 0, period.y, moves.min.y, moves.max.y);
    return (interval){ceil(times.first), floor(times.last)};
}

static bool shows_everything(const period_vectors *world, hexmap_rect view, hexmap_rect bounds)
{
    const hexmap_point *of = world->of;
    if (world->count == 2)
        return view.max.x - view.min.x >= fabs(of[0].x) + fabs(of[1].x) &&
               view.max.y - view.min.y >= fabs(of[0].y) + fabs(of[1].y);
    hexmap_rect covering = {moved_back(view.min, 1, bounds.min),
                            moved_back(view.max, 1, bounds.max)};
    interval times = moves_within(covering, of[0]);
    return times.first <= times.last;
}

/* The moves that bring some of the viewport onto the bounds. */
static hexmap_rect touching_moves(hexmap_rect view, hexmap_rect bounds)
{
    return (hexmap_rect){moved_back(view.min, 1, bounds.max), moved_back(view.max, 1, bounds.min)};
}

static hexmap_rect rect_moved_back(hexmap_rect rect, double times, hexmap_point period)
{
    return (hexmap_rect){moved_back(rect.min, times, period), moved_back(rect.max, times, period)};
}

typedef struct part_list {
    hexmap_rect bounds;
    hexmap_rect *parts;
    size_t count, capacity;
} part_list;

static void add_part(part_list *list, hexmap_rect view)
{
    hexmap_rect bounds = list->bounds;
    hexmap_rect part = {{fmax(view.min.x, bounds.min.x), fmax(view.min.y, bounds.min.y)},
                        {fmin(view.max.x, bounds.max.x), fmin(view.max.y, bounds.max.y)}};
    if (part.min.x > part.max.x || part.min.y > part.max.y)
        return;
    if (list->count < list->capacity)
        list->parts[list->count] = part;
    list->count++;
}

static bool add_parts_along(part_list *list, hexmap_rect view, hexmap_point period)
{
    interval times = moves_within(touching_moves(view, list->bounds), period);
    if (times.last - times.first >= HEXMAP_VIEWPORT_PARTS_MAX)
        return false;
    for (int i = 0; i <= times.last - times.first; i++)
        add_part(list, rect_moved_back(view, times.first + i, period));
    return list->count <= HEXMAP_VIEWPORT_PARTS_MAX;
}

static bool add_parts_across(part_list *list, hexmap_rect view, const period_vectors *world)
{
    hexmap_rect moves = touching_moves(view, list->bounds);
    interval lines = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        hexmap_point corner = {i % 2 ? moves.max.x : moves.min.x,
                               i / 2 ? moves.max.y : moves.min.y};
        double times = times_in(corner, world->of[1], world->of[0]);
        lines = (interval){fmin(lines.first, floor(times)), fmax(lines.last, ceil(times))};
    }
    bool fits = lines.last - lines.first < HEXMAP_VIEWPORT_PARTS_MAX;
    for (int i = 0; fits && i <= lines.last - lines.first; i++)
        fits = add_parts_along(list, rect_moved_back(view, lines.first + i, world->of[1]),
                               world->of[0]);
    return fits;
}

size_t hexmap_wrap_viewport(const hexmap_map *map, const hexmap_layout *layout,
                            hexmap_rect viewport, hexmap_rect *parts, size_t capacity)
{
    part_list list = {hexmap_map_bounds(map, layout), parts, 0, capacity};
    period_vectors world = vectors_of(map, layout);
    drop_spanned_periods(&world, &viewport);
    if (world.count == 0)
        add_part(&list, viewport);
    else if (shows_everything(&world, viewport, list.bounds))
        add_part(&list, list.bounds);
    else if (world.count == 1 ? !add_parts_along(&list, viewport, world.of[0])
                              : !add_parts_across(&list, viewport, &world))
        return SIZE_MAX;
    return list.count;
}
