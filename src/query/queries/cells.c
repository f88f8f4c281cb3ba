#include "query/call.h"

#include <math.h>

enum {
    HEXES,
    VIEWPORT
};

typedef struct hex_list {
    hexmap_hex *hexes;
    size_t count;
} hex_list;

/* Rows and columns are at least half a hex apart, and the rim adds a few of each. */
static size_t most_in_viewport(const query_call *call, hexmap_rect viewport)
{
    double across = 2 * (viewport.max.x - viewport.min.x) / call->layout.width + 4;
    double down = 2 * (viewport.max.y - viewport.min.y) / call->layout.height + 4;
    return (size_t)fmin(across * down, (double)hexmap_map_hex_count(call->map));
}

static bool choose_hexes(query_call *call, hex_list *chosen)
{
    const argument *in = call->in;
    if (in[HEXES].given && in[VIEWPORT].given)
        return call_fail(call, VIEWPORT, PROBLEM_BAD_VALUE, "give hexes or a viewport, not both");
    if (in[HEXES].given) {
        *chosen = (hex_list){in[HEXES].hexes,
                             hexmap_map_filter(call->map, in[HEXES].hexes, in[HEXES].count)};
        return true;
    }

    const hexmap_rect *viewport = in[VIEWPORT].given ? &in[VIEWPORT].rect : NULL;
    size_t capacity =
        viewport ? most_in_viewport(call, *viewport) : hexmap_map_hex_count(call->map);
    if (capacity > call_room(call))
        capacity = call_room(call) + 1;
    chosen->hexes = call_allocate(call, capacity, sizeof(hexmap_hex));
    if (!chosen->hexes)
        return false;
    chosen->count = hexmap_map_hexes(call->map, &call->layout, viewport, chosen->hexes, capacity);
    return true;
}

/* Where a terrain's name stands in the reply, to be copied instead of escaped again. */
typedef struct written_name {
    uint16_t terrain;
    size_t start, length;
} written_name;

static void reply_terrains(query_call *call, const hexmap_cell *cells, size_t count)
{
    written_name recent[64] = {0};
    writer *out = call->out;
    write_key(out, "terrains");
    write_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        uint16_t terrain = cells[i].terrain;
        written_name *name = &recent[terrain % COUNT_OF(recent)];
        if (name->terrain != terrain) {
            size_t start = out->length;
            write_string(out, hexmap_map_terrain(call->map, terrain)->label.name);
            *name = (written_name){terrain, start, out->length - start};
        } else if (writer_reserve(out, name->length)) {
            write_bytes(out, out->data + name->start, name->length);
        }
    }
    write_close(out, ']');
}

static void reply_normals(query_call *call, hex_list chosen)
{
    write_key(call->out, "normals");
    write_open(call->out, '[');
    for (size_t i = 0; i < chosen.count; i++) {
        hexmap_normal normal;
        if (hexmap_map_normal(call->map, chosen.hexes[i], &normal))
            write_reals(call->out, (double[]){normal.x, normal.y, normal.up}, 3);
        else
            write_null(call->out);
    }
    write_close(call->out, ']');
}

static bool answer_cells(query_call *call)
{
    hex_list chosen = {0};
    if (!choose_hexes(call, &chosen) || !call_list(call, chosen.count))
        return false;
    hexmap_cell *cells = call_allocate(call, chosen.count, sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; i < chosen.count; i++)
        cells[i] = hexmap_map_cell(call->map, chosen.hexes[i]);

    reply_hexes(call, "hexes", chosen.hexes, chosen.count);
    reply_terrains(call, cells, chosen.count);
    write_key(call->out, "elevations");
    write_open(call->out, '[');
    for (size_t i = 0; i < chosen.count; i++)
        write_integer(call->out, cells[i].elevation);
    write_close(call->out, ']');
    if (hexmap_map_has_normals(call->map))
        reply_normals(call, chosen);
    return true;
}

const query cells_query = {
    .name = "cells",
    .summary = "What is on the map: at some hexes, in a viewport, or everywhere.",
    .needs_map = true,
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, .summary = "The hexes to describe."},
                   [VIEWPORT] = {"viewport", PARAMETER_RECT,
                                 .summary = "Or every hex that overlaps this rectangle."}},
    .reply = {{"hexes", "Hex", "Those that are on the map.", .depth = 1},
              {"terrains", "string", "The name of each one's terrain.", .depth = 1},
              {"elevations", "integer", "The elevation of each, in levels.", .depth = 1},
              {"normals", "Normal", "The way that each one's ground faces, if the map says.",
               .depth = 1, .nullable = true, .optional = true}},
    .example = "{\"hexes\": [[14, 18], [25, 17]]}",
    .answer = answer_cells,
};
