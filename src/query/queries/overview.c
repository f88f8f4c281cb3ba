/* The overview query: the map sampled on a coarse grid, for a minimap. */
#include "query/common/reply.h"

enum {
    COLUMNS,
    ROWS,
    VIEWPORT
};

enum {
    SIDE_MAX = 4096
};

typedef struct samples {
    hexmap_cell *cells;
    size_t columns, rows;
} samples;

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
    hexmap_rect viewport =
        in[VIEWPORT].given ? in[VIEWPORT].rect : hexmap_map_bounds(call->map, &call->layout);
    hexmap_map_sample(call->map, &call->layout, viewport, taken.columns, taken.rows, taken.cells);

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
                                 .summary = "What it shows; by default the map's bounds."}},
    .reply = {{"palette", "string", "The names of the terrains that it shows.", .depth = 1},
              {"terrains", "integer", "Rows of indices into the palette; null off the map.",
               .depth = 2, .nullable = true},
              {"elevations", "integer", "Rows of elevations, in levels; null off the map.",
               .depth = 2, .nullable = true}},
    .example = "{\"columns\": 6, \"rows\": 4}",
    .answer = answer_overview,
};
