/* Writing a map as a document. Costs are always written; other defaults are left out. */
#include "format/document/write.h"

#include "format/document/edit.h"

#include <stdlib.h>

/* For any struct that begins with its name. */
static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

named_id *sort_by_name(const hexmap_map *map, hexmap_kind kind)
{
    size_t count = hexmap_map_count(map, kind);
    named_id *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return NULL;
    for (hexmap_id id = 1; id <= count; id++)
        sorted[id - 1] = (named_id){hexmap_map_label(map, kind, id)->name, id};
    qsort(sorted, count, sizeof *sorted, by_name);
    return sorted;
}

static void write_text_if_set(writer *out, const char *key, const char *text)
{
    if (text) {
        write_key(out, key);
        write_string(out, text);
    }
}

static void write_flag_unless(writer *out, const char *key, bool value, bool usual)
{
    if (value != usual) {
        write_key(out, key);
        write_boolean(out, value);
    }
}

static void write_integer_unless(writer *out, const char *key, int32_t value, int32_t usual)
{
    if (value != usual) {
        write_key(out, key);
        write_integer(out, value);
    }
}

static void write_cost(writer *out, const char *key, int32_t cost)
{
    write_key(out, key);
    if (cost == HEXMAP_IMPASSABLE)
        write_null(out);
    else
        write_integer(out, cost);
}

static void write_terrain(writer *out, const hexmap_terrain *terrain)
{
    write_text_if_set(out, "symbol", terrain->label.symbol);
    write_cost(out, "cost", terrain->cost);
    write_integer_unless(out, "height", terrain->height, 0);
    write_flag_unless(out, "opaque", terrain->opaque, false);
}

static void write_barrier(writer *out, const hexmap_barrier *barrier)
{
    write_cost(out, "cost", barrier->cost);
    write_flag_unless(out, "opaque", barrier->opaque, false);
}

static void write_road(writer *out, const hexmap_road *road, hexmap_coords coords)
{
    write_key(out, "hexes");
    write_hexes(out, road->hexes, road->hex_count, coords);
    write_cost(out, "cost", road->cost);
    write_flag_unless(out, "one_way", road->one_way, false);
    write_flag_unless(out, "bridge", road->bridge, false);
    if (road->has_join) {
        const hexmap_join *join = &road->join;
        hexmap_point points[] = {join->from1, join->node1, join->node2, join->from2};
        write_key(out, "join");
        write_points(out, points, COUNT_OF(points));
    }
}

static void write_overrides(writer *out, const char *key, const hexmap_override *overrides,
                            size_t count)
{
    if (count == 0)
        return;
    hexmap_override *sorted = calloc(count, sizeof *sorted);
    if (!sorted) {
        writer_fail(out);
        return;
    }
    memcpy(sorted, overrides, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_name);
    write_key(out, key);
    write_open(out, '{');
    for (size_t i = 0; i < count; i++)
        write_cost(out, sorted[i].name, sorted[i].cost);
    write_close(out, '}');
    free(sorted);
}

static void write_profile(writer *out, const hexmap_profile *profile)
{
    write_overrides(out, "costs", profile->costs, profile->cost_count);
    write_overrides(out, "barriers", profile->barriers, profile->barrier_count);
    write_integer_unless(out, "climb", profile->climb, 0);
    write_integer_unless(out, "max_up", profile->max_up, HEXMAP_NO_LIMIT);
    write_integer_unless(out, "max_down", profile->max_down, HEXMAP_NO_LIMIT);
    write_flag_unless(out, "roads", profile->roads, true);
}

static void write_own_fields(writer *out, const hexmap_map *map, hexmap_kind kind, hexmap_id id,
                             hexmap_coords coords)
{
    switch (kind) {
    case HEXMAP_TERRAINS:
        write_terrain(out, hexmap_map_terrain(map, id));
        break;
    case HEXMAP_BARRIERS:
        write_barrier(out, hexmap_map_barrier(map, id));
        break;
    case HEXMAP_ROADS:
        write_road(out, hexmap_map_road(map, id), coords);
        break;
    case HEXMAP_MARKERS:
        write_key(out, "hex");
        write_hex(out, hexmap_map_marker(map, id)->hex, coords);
        break;
    default:
        write_profile(out, hexmap_map_profile(map, id));
        break;
    }
}

void write_named(writer *out, const hexmap_map *map, hexmap_kind kind, hexmap_coords coords)
{
    named_id *sorted = sort_by_name(map, kind);
    if (!sorted) {
        writer_fail(out);
        return;
    }
    open_block(out, 1, kind_names[kind].many, '{');
    for (size_t i = 0; i < hexmap_map_count(map, kind); i++) {
        hexmap_id id = sorted[i].id;
        const hexmap_label *label = hexmap_map_label(map, kind, id);
        begin_member(out, 2, label->name);
        write_open(out, '{');
        write_own_fields(out, map, kind, id, coords);
        write_text_if_set(out, "color", label->color);
        write_text_if_set(out, "description", label->description);
        if (label->properties) {
            write_key(out, "properties");
            write_json_text(out, label->properties);
        }
        write_close(out, '}');
    }
    close_block(out, 1, '}');
    free(sorted);
}

void document_write_definitions(writer *out, const hexmap_map *map, hexmap_coords coords)
{
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        write_named(out, map, kind, coords);
}

static void write_edge(writer *out, const hexmap_map *map, hexmap_edge edge)
{
    hexmap_hex sides[] = {edge.hex, hexmap_neighbor(edge.hex, edge.hextor)};
    begin_line(out, 2);
    write_open(out, '{');
    write_key(out, "between");
    write_hexes(out, sides, COUNT_OF(sides), hexmap_map_settings(map)->coords);
    write_key(out, "barrier");
    write_string(out, hexmap_map_barrier(map, edge.barrier)->label.name);
    write_close(out, '}');
}

static void write_listed_edges(writer *out, const hexmap_map *map, size_t count)
{
    hexmap_edge *edges = calloc(count, sizeof *edges);
    if (!edges) {
        writer_fail(out);
        return;
    }
    hexmap_map_edges(map, edges);
    for (size_t i = 0; i < count; i++)
        write_edge(out, map, edges[i]);
    free(edges);
}

/* In the order of hexmap_map_edges. */
static void write_edges_in_box(writer *out, const hexmap_map *map, hexmap_box axial)
{
    for (int32_t r = axial.row; r < axial.row + axial.rows && !out->failed; r++) {
        for (int32_t q = axial.column; q < axial.column + axial.columns; q++) {
            for (int hextor = 0; hextor < HEXMAP_HEXTORS / 2; hextor++) {
                hexmap_hex hex = {q, r};
                hexmap_id barrier = hexmap_map_edge(map, hex, hextor);
                if (barrier != HEXMAP_NONE)
                    write_edge(out, map, (hexmap_edge){hex, hextor, barrier});
            }
        }
    }
}

/* Where edges are dense, a sorted list of them would take more memory than the map does. */
static void write_edges(writer *out, const hexmap_map *map)
{
    const size_t dense_places_per_edge = 16;
    size_t count = hexmap_map_edge_count(map);
    if (count == 0)
        return;
    hexmap_box axial = hexmap_map_box(map, HEXMAP_AXIAL);
    open_block(out, 1, "edges", '[');
    if ((uint64_t)axial.columns * (uint64_t)axial.rows / dense_places_per_edge <= count)
        write_edges_in_box(out, map, axial);
    else
        write_listed_edges(out, map, count);
    close_block(out, 1, ']');
}

static void write_setting(writer *out, const char *key, const char *text)
{
    begin_member(out, 1, key);
    write_string(out, text);
}

static void write_settings(writer *out, const hexmap_settings *settings)
{
    if (settings->description)
        write_setting(out, "description", settings->description);
    write_setting(out, "coords", hexmap_coords_name(settings->coords));
    begin_member(out, 1, "layout");
    write_layout(out, &settings->layout);
    if (settings->eye != 1) {
        begin_member(out, 1, "eye");
        write_integer(out, settings->eye);
    }
    if (settings->void_clear)
        write_setting(out, "void", "clear");
}

void document_write(writer *out, const hexmap_map *map, bool is_public)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    write_open(out, '{');
    write_setting(out, "format", DOCUMENT_FORMAT);
    if (is_public) {
        begin_member(out, 1, "public");
        write_boolean(out, true);
    }
    write_settings(out, settings);
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        if (kind == HEXMAP_TERRAINS || hexmap_map_count(map, kind) > 0)
            write_named(out, map, kind, settings->coords);
    write_extent(out, map);
    write_edges(out, map);
    close_block(out, 0, '}');
}
