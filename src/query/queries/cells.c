/* The cells and edges queries, which list what is on a part of the map. */
#include "query/queries/cells.h"

#include "query/common/hex_set.h"
#include "query/common/reply.h"

#include <math.h>

enum {
    HEXES,
    VIEWPORT
};

/* An upper bound: rows and columns are at least half a hex apart, and a few overlap the rim. */
static double most_in_viewport(const query_call *call, hexmap_rect viewport)
{
    double across = 2 * (viewport.max.x - viewport.min.x) / call->layout.width + 4;
    double down = 2 * (viewport.max.y - viewport.min.y) / call->layout.height + 4;
    return across * down;
}

/* Lists each part of a viewport that may cross the seam, and makes a set of them all. */
static bool list_parts(query_call *call, hexmap_rect viewport, size_t capacity, hex_list *chosen)
{
    size_t count = hexmap_wrap_viewport(call->map, &call->layout, viewport, NULL, 0);
    if (count == SIZE_MAX)
        return call_fail(call, VIEWPORT, PROBLEM_OVER_LIMIT,
                         "it goes round the map thousands of times; ask for a shorter one");
    hexmap_rect *parts = call_allocate(call, count, sizeof *parts);
    hexmap_hex *in_part = call_allocate(call, capacity, sizeof *in_part);
    chosen->hexes = call_allocate(call, 2 * capacity, sizeof *chosen->hexes);
    if (!parts || !in_part || !chosen->hexes)
        return false;
    hexmap_wrap_viewport(call->map, &call->layout, viewport, parts, count);
    for (size_t i = 0; i < count && chosen->count < capacity; i++) {
        if (i > 0 && !(call_scan(call, most_in_viewport(call, parts[i])) &&
                       job_work(call->job, chosen->count) && job_carry_on(call->job)))
            return false;
        size_t listed = hexmap_map_hexes(call->map, &call->layout, &parts[i], in_part, capacity);
        chosen->count = hex_set_merge(chosen->hexes, chosen->count, in_part, listed,
                                      hexmap_map_grid(call->map));
    }
    return true;
}

/* Without a viewport, all of the map's hexes. */
static bool list_viewport(query_call *call, const argument *viewport, hex_list *chosen)
{
    const hexmap_rect *rect = viewport->given ? &viewport->rect : NULL;
    double most = rect ? most_in_viewport(call, *rect) : INFINITY;
    if (!call_scan(call, most))
        return false;
    size_t capacity = (size_t)fmin(most, (double)hexmap_map_hex_count(call->map));
    if (capacity > call_room(call))
        capacity = call_room(call) + 1;
    if (rect && call->wraps)
        return list_parts(call, *rect, capacity, chosen);
    chosen->hexes = call_allocate(call, capacity, sizeof(hexmap_hex));
    if (!chosen->hexes)
        return false;
    chosen->count = hexmap_map_hexes(call->map, &call->layout, rect, chosen->hexes, capacity);
    return true;
}

/* Keeps the first of each hex, in their order. */
static bool drop_repeats(query_call *call, hex_list *list)
{
    hexmap_hex *set = call_copy(call, list->hexes, list->count, sizeof *set);
    bool *is_listed = call_allocate(call, list->count, sizeof *is_listed);
    if (!set || !is_listed || !job_work(call->job, list->count))
        return false;
    size_t size = hex_set_make(set, list->count, HEXMAP_AXIAL);
    memset(is_listed, 0, size * sizeof *is_listed);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        size_t place = hex_set_find(set, size, HEXMAP_AXIAL, list->hexes[i]);
        if (!is_listed[place])
            list->hexes[kept++] = list->hexes[i];
        is_listed[place] = true;
    }
    list->count = kept;
    return true;
}

bool list_asked_hexes(query_call *call, const argument *asked, hex_list *chosen)
{
    if (!asked->given)
        return list_viewport(call, &(argument){0}, chosen);
    chosen->hexes = call_copy(call, asked->hexes, asked->count, sizeof *asked->hexes);
    if (!chosen->hexes)
        return false;
    chosen->count = hexmap_map_filter(call->map, chosen->hexes, asked->count);
    return !call->wraps || drop_repeats(call, chosen);
}

static bool choose_hexes(query_call *call, hex_list *chosen)
{
    const argument *in = call->in;
    if (!in[VIEWPORT].given)
        return list_asked_hexes(call, &in[HEXES], chosen);
    if (in[HEXES].given)
        return call_fail(call, VIEWPORT, PROBLEM_BAD_VALUE, "give hexes or a viewport, not both");
    return list_viewport(call, &in[VIEWPORT], chosen);
}

/* Where a terrain's name stands in the reply, to be copied instead of escaped again. */
typedef struct written_name {
    uint16_t terrain;
    size_t start, length;
} written_name;

static bool reply_terrains(query_call *call, const hexmap_cell *cells, size_t count)
{
    written_name recent[64] = {0};
    writer *out = call->out;
    write_open_member(out, "terrains", '[');
    for (size_t i = 0; i < count; i++) {
        uint16_t terrain = cells[i].terrain;
        written_name *name = &recent[terrain % COUNT_OF(recent)];
        if (name->terrain != terrain) {
            size_t start = out->length;
            if (!reply_name(call, &hexmap_map_terrain(call->map, terrain)->label))
                return false;
            *name = (written_name){terrain, start, out->length - start};
        } else if (name->length >= TEXT_BYTES_FOR_A_HEX &&
                   !job_work(call->job, name->length / TEXT_BYTES_FOR_A_HEX)) {
            return false;
        } else if (writer_reserve(out, name->length)) {
            write_bytes(out, out->data + name->start, name->length);
        }
    }
    write_close(out, ']');
    return true;
}

static bool reply_normals(query_call *call, hex_list chosen)
{
    if (!job_work(call->job, 3 * WORK_OF_A_REAL * (uint64_t)chosen.count))
        return false;
    write_open_member(call->out, "normals", '[');
    for (size_t i = 0; i < chosen.count; i++) {
        hexmap_normal normal;
        if (hexmap_map_normal(call->map, chosen.hexes[i], &normal))
            write_reals(call->out, (double[]){normal.x, normal.y, normal.up}, 3);
        else
            write_null(call->out);
    }
    write_close(call->out, ']');
    return true;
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

    reply_hexes(call, chosen.hexes, chosen.count);
    if (!reply_terrains(call, cells, chosen.count))
        return false;
    write_open_member(call->out, "elevations", '[');
    for (size_t i = 0; i < chosen.count; i++)
        write_integer(call->out, cells[i].elevation);
    write_close(call->out, ']');
    return !hexmap_map_has_normals(call->map) || reply_normals(call, chosen);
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

/* An edge between two listed hexes is listed once, by the hex that has it at hextor 0, 1 or 2. */
static hexmap_id barrier_to_list(const query_call *call, const hex_list *chosen, hexmap_hex hex,
                                 int hextor)
{
    hexmap_id barrier = hexmap_map_edge(call->map, hex, hextor);
    if (barrier == HEXMAP_NONE || hextor < HEXMAP_HEXTORS / 2)
        return barrier;
    hexmap_hex other = call_own_hex(call, hexmap_neighbor(hex, hextor));
    bool is_listed = call->wraps
                         ? hex_set_find(chosen->hexes, chosen->count, hexmap_map_grid(call->map),
                                        other) < chosen->count
                         : hexmap_layout_overlaps(&call->layout, other, call->in[VIEWPORT].rect);
    return is_listed ? HEXMAP_NONE : barrier;
}

static bool answer_edges(query_call *call)
{
    hex_list chosen = {0};
    if (!list_viewport(call, &call->in[VIEWPORT], &chosen) || !call_list(call, chosen.count))
        return false;
    size_t capacity = hexmap_map_edge_count(call->map);
    if (capacity > HEXMAP_HEXTORS * chosen.count)
        capacity = HEXMAP_HEXTORS * chosen.count;
    hexmap_id *barriers = call_allocate(call, capacity, sizeof *barriers);
    if (!barriers)
        return false;

    size_t count = 0;
    write_open_member(call->out, "between", '[');
    for (const hexmap_hex *hex = chosen.hexes; hex < chosen.hexes + chosen.count; hex++) {
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            hexmap_id barrier = barrier_to_list(call, &chosen, *hex, hextor);
            if (barrier == HEXMAP_NONE)
                continue;
            if (!call_list(call, 2))
                return false;
            barriers[count++] = barrier;
            hexmap_hex pair[] = {*hex, call_own_hex(call, hexmap_neighbor(*hex, hextor))};
            write_hexes(call->out, pair, COUNT_OF(pair), call->coords);
        }
    }
    write_close(call->out, ']');
    write_open_member(call->out, "barriers", '[');
    for (size_t i = 0; i < count; i++)
        if (!reply_name(call, &hexmap_map_barrier(call->map, barriers[i])->label))
            return false;
    write_close(call->out, ']');
    return true;
}

const query edges_query = {
    .name = "edges",
    .summary = "The barriers round the hexes in a viewport.",
    .needs_map = true,
    .parameters = {[VIEWPORT] = {"viewport", PARAMETER_RECT,
                                 "The hexes that overlap this rectangle. They count towards the "
                                 "limit on a reply.",
                                 .required = true}},
    .reply = {{"between", "Hex", "The two hexes of each edge that has a barrier.", .depth = 2},
              {"barriers", "string", "The name of each one's barrier.", .depth = 1}},
    .example = "{\"viewport\": [1850, 1050, 1900, 1080]}",
    .answer = answer_edges,
};
