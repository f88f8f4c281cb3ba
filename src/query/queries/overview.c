/* The overview query: the map sampled on a coarse grid, for a minimap. */
#include "query/common/reply.h"

#include <math.h>

enum {
    COLUMNS,
    ROWS,
    VIEWPORT,
    ALL_TOUCHED
};

enum {
    SIDE_MAX = 4096,
    SEARCH_WORK = 32 /* starting a search takes about as long as listing this many hexes */
};

typedef struct samples {
    hexmap_cell *cells;
    size_t columns, rows;
    hexmap_rect viewport;
} samples;

/* Some of the picture's pixels. The right and the bottom are just beyond them. */
typedef struct block {
    size_t left, top, right, bottom;
} block;

static bool has_empty_pixel(const samples *taken, block pixels)
{
    for (size_t row = pixels.top; row < pixels.bottom; row++)
        for (size_t column = pixels.left; column < pixels.right; column++)
            if (taken->cells[row * taken->columns + column].terrain == HEXMAP_NONE)
                return true;
    return false;
}

static hexmap_point corner_of(const samples *taken, size_t column, size_t row)
{
    hexmap_point min = taken->viewport.min, max = taken->viewport.max;
    return (hexmap_point){min.x + (max.x - min.x) * (double)column / (double)taken->columns,
                          min.y + (max.y - min.y) * (double)row / (double)taken->rows};
}

/* Finds a hex that overlaps the rectangle. `found` starts empty, and stays so if there is none. */
static bool find_cell(query_call *call, hexmap_rect rect, hexmap_rect *parts, hexmap_cell *found)
{
    size_t count = 1;
    parts[0] = rect;
    if (call->wraps)
        count =
            hexmap_wrap_viewport(call->map, &call->layout, rect, parts, HEXMAP_VIEWPORT_PARTS_MAX);
    if (count == SIZE_MAX)
        return call_fail(call, VIEWPORT, PROBLEM_OVER_LIMIT,
                         "it is too long and thin for all_touched; ask for a shorter one");
    for (size_t i = 0; i < count && found->terrain == HEXMAP_NONE; i++) {
        if (!job_work(call->job, SEARCH_WORK) || !job_carry_on(call->job))
            return false;
        hexmap_hex hex;
        if (hexmap_map_hexes(call->map, &call->layout, &parts[i], &hex, 1) > 0)
            *found = hexmap_map_cell(call->map, hex);
    }
    return true;
}

/*
 * Gives each empty pixel a hex that overlaps it. Blocks are halved as in a k-d tree, so that one
 * search settles a whole block with no hexes. `parts` is room for find_cell.
 */
static bool fill_touched(query_call *call, samples *taken, block pixels, hexmap_rect *parts)
{
    if (!has_empty_pixel(taken, pixels))
        return true;
    hexmap_rect rect = {corner_of(taken, pixels.left, pixels.top),
                        corner_of(taken, pixels.right, pixels.bottom)};
    hexmap_cell found = {HEXMAP_NONE, 0};
    if (!find_cell(call, rect, parts, &found))
        return false;
    size_t width = pixels.right - pixels.left, height = pixels.bottom - pixels.top;
    if (found.terrain == HEXMAP_NONE)
        return true;
    if (width == 1 && height == 1) {
        taken->cells[pixels.top * taken->columns + pixels.left] = found;
        return true;
    }
    block first = pixels, second = pixels;
    if (width > height)
        first.right = second.left = pixels.left + width / 2;
    else
        first.bottom = second.top = pixels.top + height / 2;
    return fill_touched(call, taken, first, parts) && fill_touched(call, taken, second, parts);
}

static bool add_touched(query_call *call, samples *taken)
{
    hexmap_rect *parts =
        call_allocate(call, call->wraps ? HEXMAP_VIEWPORT_PARTS_MAX : 1, sizeof *parts);
    return parts && call_scan(call, INFINITY) &&
           fill_touched(call, taken, (block){0, 0, taken->columns, taken->rows}, parts);
}

/* Lists the terrains that occur, and renumbers the cells' terrains by that list, from 1. */
static bool reply_palette(query_call *call, samples taken)
{
    size_t id_count = hexmap_map_count(call->map, HEXMAP_TERRAINS) + 1;
    uint16_t *palette_numbers = call_allocate(call, id_count, sizeof *palette_numbers);
    if (!palette_numbers || !job_work(call->job, id_count))
        return false;
    memset(palette_numbers, 0, id_count * sizeof *palette_numbers);

    uint16_t listed = 0;
    write_open_member(call->out, "palette", '[');
    for (size_t i = 0; i < taken.columns * taken.rows; i++) {
        uint16_t terrain = taken.cells[i].terrain;
        if (terrain != HEXMAP_NONE && palette_numbers[terrain] == 0) {
            palette_numbers[terrain] = ++listed;
            if (!reply_name(call, &hexmap_map_terrain(call->map, terrain)->label))
                return false;
        }
        taken.cells[i].terrain = palette_numbers[terrain];
    }
    write_close(call->out, ']');
    return true;
}

static int terrain_of(hexmap_cell cell)
{
    return cell.terrain - 1;
}

static int elevation_of(hexmap_cell cell)
{
    return cell.elevation;
}

static void reply_rows(writer *out, const char *key, samples taken, int (*value_of)(hexmap_cell))
{
    const hexmap_cell *cell = taken.cells;
    write_open_member(out, key, '[');
    for (size_t row = 0; row < taken.rows; row++) {
        write_open(out, '[');
        for (size_t column = 0; column < taken.columns; column++, cell++) {
            if (cell->terrain == HEXMAP_NONE)
                write_null(out);
            else
                write_integer(out, value_of(*cell));
        }
        write_close(out, ']');
    }
    write_close(out, ']');
}

static bool answer_overview(query_call *call)
{
    const argument *in = call->in;
    samples taken = {.columns = (size_t)in[COLUMNS].integer, .rows = (size_t)in[ROWS].integer};
    if (!call_list(call, taken.columns * taken.rows))
        return false;
    taken.cells = call_allocate(call, taken.columns * taken.rows, sizeof *taken.cells);
    if (!taken.cells)
        return false;
    taken.viewport =
        in[VIEWPORT].given ? in[VIEWPORT].rect : hexmap_map_bounds(call->map, &call->layout);
    hexmap_map_sample(call->map, &call->layout, taken.viewport, taken.columns, taken.rows,
                      taken.cells);
    if (in[ALL_TOUCHED].boolean && !add_touched(call, &taken))
        return false;

    if (!reply_palette(call, taken))
        return false;
    reply_rows(call->out, "terrains", taken, terrain_of);
    reply_rows(call->out, "elevations", taken, elevation_of);
    return true;
}

const query overview_query = {
    .name = "overview",
    .summary = "A coarse picture for a minimap: the ground at the middle of each of its pixels.",
    .needs_map = true,
    .parameters = {[COLUMNS] = {"columns", PARAMETER_INTEGER, "The picture's width in pixels.",
                                .required = true, .min = 1, .max = SIDE_MAX},
                   [ROWS] = {"rows", PARAMETER_INTEGER, "Its height in pixels.", .required = true,
                             .min = 1, .max = SIDE_MAX},
                   [VIEWPORT] = {"viewport", PARAMETER_RECT,
                                 .summary = "What it shows; by default the map's bounds."},
                   [ALL_TOUCHED] =
                       {"all_touched", PARAMETER_BOOLEAN,
                        .summary = "Where a pixel's middle is off the map, show a hex that "
                                   "overlaps the pixel, so that none of a sparse map is missed."}},
    .reply = {{"palette", "string", "The names of the terrains that it shows.", .depth = 1},
              {"terrains", "integer", "Rows of indices into the palette; null off the map.",
               .depth = 2, .nullable = true},
              {"elevations", "integer", "Rows of elevations, in levels; null off the map.",
               .depth = 2, .nullable = true}},
    .example = "{\"columns\": 6, \"rows\": 4}",
    .answer = answer_overview,
};
