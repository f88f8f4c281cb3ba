/*
 * Fills a window. Its frame runs the same way as the map's, so each of its lines is a few runs of
 * the map's consecutive indices, with the seam between them.
 */
#include "core/sight/window.h"

#include "core/map/wrap.h"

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

/* How many hexes of a line, from one of the map's own, come before the seam; at most `most`. */
static int32_t run_length(const hexmap_map *map, hexmap_hex own, int32_t most)
{
    const hexmap_wrap *wrap = &map->periods.wrap;
    if (wrap->radius > 0) {
        hexmap_hex along = map->frame.along_line;
        most = steps_within(wrap->radius, own.q, along.q, most);
        most = steps_within(wrap->radius, own.r, along.r, most);
        return steps_within(wrap->radius, own.q + own.r, along.q + along.r, most);
    }
    hexmap_position at = hexmap_to_coords(own, map->frame.box.coords);
    bool is_row = lines_are_rows(&map->frame);
    int32_t period = is_row ? wrap->columns : wrap->rows;
    int32_t room = period - (is_row ? at.x - wrap->column : at.y - wrap->row);
    return period > 0 && room < most ? room : most;
}

/* As map_own_hex, but it first tries the shift that served last time, which is much quicker. */
static inline hexmap_hex take_round(const hexmap_map *map, hexmap_hex hex, hexmap_hex *shift)
{
    int32_t radius = map->periods.wrap.radius;
    hexmap_hex own = hexmap_add(hex, *shift);
    if (radius > 0 ? hexmap_range(ORIGIN, own) <= radius : frame_contains(&map->frame, own))
        return own;
    own = hexmap_periods_own(&map->periods, hex);
    *shift = hexmap_subtract(own, hex);
    return own;
}

/* Consecutive indices of the map, and where they go in the window. */
typedef struct run {
    uint32_t from, to, count;
} run;

static inline void copy_elements(const plane *copy, const plane *source, run part, size_t size)
{
    while (part.count > 0) {
        uint32_t in_page = PLANE_PAGE_ELEMENTS - part.from % PLANE_PAGE_ELEMENTS;
        uint32_t count = source->directory && in_page < part.count ? in_page : part.count;
        memcpy(copy->dense + part.to * size, plane_at(source, part.from, size), count * size);
        part = (run){part.from + count, part.to + count, part.count - count};
    }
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
    if (copy->marks.dense)
        copy_elements(&copy->marks, &map->marks, part, 1);
    if (plane_is_used(&map->walls))
        copy_elements(&copy->walls, &map->walls, part, 1);
    else if (copy->walls.dense)
        for (uint32_t i = 0; i < part.count; i++)
            copy->walls.dense[part.to + i] = map_walls_at(map, part.from + i);
    if (opaque)
        copy_bits(opaque, context->opaque, part);
}

static void copy_lines(const hexmap_map *copy, uint64_t *opaque, const sight_context *context)
{
    const hexmap_map *map = context->map;
    const hexmap_box box = copy->frame.box;
    const hexmap_hex along = copy->frame.along_line;
    const bool is_row = lines_are_rows(&copy->frame);
    hexmap_hex shifts[2] = {ORIGIN, ORIGIN}; /* of a line's first run, and of the others */
    for (int32_t line = 0; line < (is_row ? box.rows : box.columns); line++) {
        hexmap_hex hex = is_row ? hexmap_hex_at(box.column, box.row + line, box.coords)
                                : hexmap_hex_at(box.column + line, box.row, box.coords);
        hexmap_hex *shift = &shifts[0];
        for (int32_t left = is_row ? box.columns : box.rows; left > 0; shift = &shifts[1]) {
            hexmap_hex own = take_round(map, hex, shift);
            int32_t count = run_length(map, own, left);
            copy_run(copy, opaque, context,
                     (run){frame_index(&map->frame, own), frame_index(&copy->frame, hex),
                           (uint32_t)count});
            hex = hexmap_add(hex, (hexmap_hex){count * along.q, count * along.r});
            left -= count;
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
                         .elevation_bound = map->elevation_bound,
                         .obstacle_heights = map->obstacle_heights,
                         .terrain_screens = map->terrain_screens,
                         .barrier_screens = map->barrier_screens,
                         .cover_unit = map->cover_unit,
                         .window_on = map};

    /* The block holds the `opaque` set, and then the cells, marks and walls. */
    const uint32_t size = copy->frame.size;
    const size_t words = context->opaque ? size / 64 + 1 : 0;
    growing *memory = &context->memory->window;
    if (!growing_reserve(memory, words * sizeof(uint64_t) + size * (sizeof(hexmap_cell) + 2), 1))
        return HEXMAP_NO_MEMORY;
    unsigned char *const start = memory->data;
    unsigned char *end = start + words * sizeof(uint64_t);
    bool has_marks = plane_is_used(&map->marks);
    bool has_walls = plane_is_used(&map->walls) || (has_marks && !map_has_wall_plane(map));
    copy->cells = take_plane(&end, size, sizeof(hexmap_cell), true);
    copy->marks = take_plane(&end, size, 1, has_marks && map->barrier_screens);
    copy->walls = take_plane(&end, size, 1, has_walls);
    memset(start, 0, (size_t)(end - start));

    uint64_t *opaque = context->opaque ? memory->data : NULL;
    copy_lines(copy, opaque, context);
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
    if (disk->radius > periods_unique_radius(&map->periods)) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (map_is_nearest_copy(map, disk->center, hexes[i]))
                hexes[kept++] = hexes[i];
        count = kept;
    }
    hexmap_hex shift = ORIGIN;
    for (size_t i = 0; i < count; i++)
        hexes[i] = take_round(map, hexes[i], &shift);
    return count;
}
