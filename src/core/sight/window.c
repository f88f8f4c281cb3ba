/*
 * Fills a window. Its frame runs the same way as the map's, so it is made of a few rectangles of
 * the map, which the seam divides, and each line of those is a run of consecutive indices.
 */
#include "core/sight/window.h"

#include "core/map/wrap.h"
#include "core/sight/straight_seams.h"

#include <string.h>

static const hexmap_hex ORIGIN = {0, 0};

/* Narrows a span of columns or rows to the map's, and one more on each side, which lines graze. */
static void clip(int32_t *first, int32_t *count, int32_t map_first, int32_t map_count)
{
    int32_t end = *first + *count;
    if (end > map_first + map_count + 1)
        end = map_first + map_count + 1;
    if (*first < map_first - 1)
        *first = map_first - 1;
    *count = end - *first;
}

static hexmap_box box_around(const hexmap_map *map, const hexmap_area *disk)
{
    const hexmap_wrap *wrap = &map->periods.wrap;
    hexmap_position middle = hexmap_to_coords(disk->center, map->frame.box.coords);
    hexmap_box box = {map->frame.box.coords, middle.x - disk->radius, middle.y - disk->radius,
                      2 * disk->radius + 1, 2 * disk->radius + 1};
    if (map->periods.count == 2)
        return box;
    hexmap_box used = hexmap_map_box(map, box.coords);
    if (wrap->columns == 0)
        clip(&box.column, &box.columns, used.column, used.columns);
    else
        clip(&box.row, &box.rows, used.row, used.rows);
    return box;
}

static bool lines_are_rows(const frame *grid)
{
    return grid->to_next_line.r != 0;
}

/* A hexagon's extent in one cube coordinate: how many steps of -1, 0 or 1 stay within it. */
static int32_t steps_within(int32_t radius, int32_t coordinate, int32_t step, int32_t most)
{
    int32_t room = radius - coordinate * step + 1;
    return step != 0 && room < most ? room : most;
}

/* How many columns or rows, from this one, come before the seam; at most `most`. */
static int32_t room_in_period(int32_t number, int32_t first, int32_t period, int32_t most)
{
    int32_t room = first + period - number;
    return period > 0 && room < most ? room : most;
}

/* A number of lines, and the hexes in each. */
typedef struct rectangle {
    int32_t lines, length;
} rectangle;

/*
 * Shrinks a rectangle that starts at one of the map's own hexes, so that it ends at the seam. A
 * hexagon's seam slants, so there it is one line.
 */
static rectangle cut_at_seam(const hexmap_map *map, hexmap_hex own, rectangle most)
{
    const hexmap_wrap *wrap = &map->periods.wrap;
    if (wrap->radius > 0) {
        hexmap_hex along = map->frame.along_line;
        int32_t length = steps_within(wrap->radius, own.q, along.q, most.length);
        length = steps_within(wrap->radius, own.r, along.r, length);
        return (rectangle){1, steps_within(wrap->radius, own.q + own.r, along.q + along.r, length)};
    }
    hexmap_position at = hexmap_to_coords(own, map->frame.box.coords);
    if (lines_are_rows(&map->frame))
        return (rectangle){room_in_period(at.y, wrap->row, wrap->rows, most.lines),
                           room_in_period(at.x, wrap->column, wrap->columns, most.length)};
    return (rectangle){room_in_period(at.x, wrap->column, wrap->columns, most.lines),
                       room_in_period(at.y, wrap->row, wrap->rows, most.length)};
}

/* As map_own_hex, but on a hexagon it first tries the shift that served last, which is quicker. */
static inline hexmap_hex take_round(const hexmap_map *map, hexmap_hex hex, hexmap_hex *shift)
{
    int32_t radius = map->periods.wrap.radius;
    hexmap_hex own = hexmap_add(hex, *shift);
    if (radius > 0 && hexmap_range(ORIGIN, own) <= radius)
        return own;
    own = map_own_hex(map, hex);
    *shift = hexmap_subtract(own, hex);
    return own;
}

/* Consecutive indices of the map, and where they go in the window. */
typedef struct run {
    uint32_t from, to, count;
} run;

static inline void copy_elements(const plane *copy, const plane *source, run part, size_t size)
{
    while (source->directory &&
           part.from % PLANE_PAGE_ELEMENTS + part.count > PLANE_PAGE_ELEMENTS) {
        uint32_t count = PLANE_PAGE_ELEMENTS - part.from % PLANE_PAGE_ELEMENTS;
        memcpy(copy->dense + part.to * size, plane_at(source, part.from, size), count * size);
        part = (run){part.from + count, part.to + count, part.count - count};
    }
    memcpy(copy->dense + part.to * size, plane_at(source, part.from, size), part.count * size);
}

static void copy_bits(uint64_t *copy, const uint64_t *source, run part)
{
    for (uint32_t word = part.from / 64; word * 64 < part.from + part.count; word++) {
        for (uint64_t bits = source[word]; bits; bits &= bits - 1) {
            uint32_t place = word * 64 + (uint32_t)__builtin_ctzll(bits) - part.from;
            if (place < part.count)
                bits_add(copy, part.to + place);
        }
    }
}

static void copy_run(const hexmap_map *copy, uint64_t *opaque, const sight_context *context,
                     run part)
{
    const hexmap_map *map = context->map;
    copy_elements(&copy->cells, &map->cells, part, sizeof(hexmap_cell));
    if (copy->walls.dense && plane_is_used(&map->walls))
        copy_elements(&copy->walls, &map->walls, part, 1);
    else if (copy->walls.dense)
        for (uint32_t i = 0; i < part.count; i++)
            copy->walls.dense[part.to + i] = map_walls_at(map, part.from + i);
    if (opaque)
        copy_bits(opaque, context->opaque, part);
}

static hexmap_hex line_start(const frame *grid, int32_t line)
{
    const hexmap_box *box = &grid->box;
    return lines_are_rows(grid) ? hexmap_hex_at(box->column, box->row + line, box->coords)
                                : hexmap_hex_at(box->column + line, box->row, box->coords);
}

/* Copies the rectangle at `hex`, which is a copy of `own`. Its second line is `down` further. */
static void copy_rectangle(const hexmap_map *copy, uint64_t *opaque, const sight_context *context,
                           hexmap_hex hex, hexmap_hex own, hexmap_hex down, rectangle size)
{
    const frame *source = &context->map->frame;
    run part = {frame_index(source, own), frame_index(&copy->frame, hex), (uint32_t)size.length};
    run next = {frame_index(source, hexmap_add(own, down)),
                frame_index(&copy->frame, hexmap_add(hex, down)), part.count};
    for (int32_t line = 0; line < size.lines; line++) {
        copy_run(copy, opaque, context, part);
        run after = {part.from + source->two_lines, part.to + copy->frame.two_lines, part.count};
        part = next;
        next = after;
    }
}

static void fill(const hexmap_map *copy, uint64_t *opaque, const sight_context *context)
{
    const frame *grid = &copy->frame;
    const rectangle whole = lines_are_rows(grid) ? (rectangle){grid->box.rows, grid->box.columns}
                                                 : (rectangle){grid->box.columns, grid->box.rows};
    hexmap_hex shifts[2] = {ORIGIN, ORIGIN}; /* of a line's first run, and of the others */
    rectangle size = {1, 1};
    for (int32_t line = 0; line < whole.lines; line += size.lines) {
        hexmap_hex hex = line_start(grid, line);
        hexmap_hex down = hexmap_subtract(line_start(grid, line + 1), hex);
        for (int32_t place = 0; place < whole.length; place += size.length) {
            hexmap_hex own = take_round(context->map, hex, &shifts[place > 0]);
            size = cut_at_seam(context->map, own,
                               (rectangle){whole.lines - line, whole.length - place});
            copy_rectangle(copy, opaque, context, hex, own, down, size);
            hex.q += size.length * grid->along_line.q;
            hex.r += size.length * grid->along_line.r;
        }
    }
}

/* Takes a plane from the front of a block of memory, if it is needed. */
static plane take_plane(unsigned char **block, uint32_t count, size_t size, bool is_needed)
{
    plane taken = plane_unused(count, size);
    if (is_needed) {
        taken.dense = *block;
        *block += count * size;
    }
    return taken;
}

hexmap_status hexmap_window_open(window *opened, const sight_context *context,
                                 const hexmap_area *disk)
{
    const hexmap_map *map = context->map;
    hexmap_box box = box_around(map, disk);
    if ((int64_t)(box.columns + 2) * (box.rows + 2) >= WALL_PLANE_SIZE_LIMIT)
        return HEXMAP_TOO_LARGE;
    hexmap_map *copy = &opened->map;
    *copy = (hexmap_map){.settings = map->settings,
                         .frame = hexmap_frame_for(box),
                         .edges.count = map->edges.count,
                         .elevated_count = map->elevated_count,
                         .elevation_bound = map->elevation_bound,
                         .obstacle_heights = map->obstacle_heights,
                         .terrain_screens = map->terrain_screens,
                         .barrier_screens = map->barrier_screens,
                         .cover_unit = map->cover_unit,
                         .only_wall = map->only_wall,
                         .window_on = map};

    /* The block holds the `opaque` set, and then the cells and walls. */
    const uint32_t size = copy->frame.size;
    const size_t words = context->opaque ? size / 64 + 1 : 0;
    growing *memory = &context->memory->window;
    if (!growing_reserve(memory, words * sizeof(uint64_t) + size * (sizeof(hexmap_cell) + 1), 1))
        return HEXMAP_NO_MEMORY;
    unsigned char *const start = memory->data;
    unsigned char *end = start + words * sizeof(uint64_t);
    copy->cells = take_plane(&end, size, sizeof(hexmap_cell), true);
    copy->walls = take_plane(&end, size, 1, plane_is_used(sight_barrier_plane(map)));
    memset(start, 0, (size_t)(end - start));

    uint64_t *opaque = context->opaque ? memory->data : NULL;
    fill(copy, opaque, context);
    opened->opaque = opaque;
    return HEXMAP_OK;
}

hexmap_id hexmap_window_barrier_at(const hexmap_map *copy, uint32_t index, int hextor)
{
    const hexmap_map *map = copy->window_on;
    hexmap_hex own = map_own_hex(map, frame_hex(&copy->frame, index));
    return map_barrier_at(map, frame_index(&map->frame, own), hextor);
}

size_t hexmap_window_take_round(const hexmap_map *map, const hexmap_area *disk, hexmap_hex *hexes,
                                size_t count)
{
    straight_seams seams;
    hexmap_find_straight_seams(&map->periods, disk, &seams);
    if (seams.count > 0) {
        hexmap_take_round_seams(&seams, hexes, count);
        return count;
    }

    bool is_small = disk->radius <= periods_unique_radius(&map->periods);
    hexmap_hex shift = ORIGIN;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_small || map_is_nearest_copy(map, disk->center, hexes[i]))
            hexes[kept++] = take_round(map, hexes[i], &shift);
    return kept;
}
