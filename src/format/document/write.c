/* Writes a map as a document, in a canonical form: equal maps give the same bytes. */
#include "format/document/write.h"

#include "format/document/edit.h"

#include <stdlib.h>

static int by_name(const void *left, const void *right)
{
    const hexmap_label *const *a = left;
    const hexmap_label *const *b = right;
    return strcmp((*a)->name, (*b)->name);
}

const hexmap_label **sort_by_name(const hexmap_map *map, hexmap_kind kind)
{
    size_t count = hexmap_map_count(map, kind);
    const hexmap_label **sorted = calloc(count + 1, sizeof(const hexmap_label *));
    if (!sorted)
        return NULL;
    bool is_in_order = true; /* as in a map that was read from an export or a snapshot */
    for (size_t i = 0; i < count; i++) {
        sorted[i] = hexmap_map_label(map, kind, (hexmap_id)(i + 1));
        is_in_order = is_in_order && (i == 0 || by_name(&sorted[i - 1], &sorted[i]) < 0);
    }
    if (!is_in_order)
        qsort(sorted, count, sizeof(const hexmap_label *), by_name);
    return sorted;
}

/* A profile that extends another is written with just the fields that it gave. */
void write_definition(writer *out, hexmap_kind kind, const void *record, write_options options)
{
    const hexmap_profile *profile = kind == HEXMAP_PROFILES ? record : NULL;
    uint32_t given = 0;
    if (profile && profile->extends) {
        given = profile->given | (profile->cost_count > 0 ? HEXMAP_GIVES_COSTS : 0) |
                (profile->barrier_count > 0 ? HEXMAP_GIVES_BARRIERS : 0) |
                (profile->road_cost_count > 0 ? HEXMAP_GIVES_ROAD_COSTS : 0);
        options.given = &given;
    }
    write_open(out, '{');
    write_fields(out, definition_kinds[kind].table, record, options);
    write_close(out, '}');
}

void write_named(writer *out, const hexmap_map *map, hexmap_kind kind, hexmap_coords coords)
{
    const hexmap_label **sorted = sort_by_name(map, kind);
    if (!sorted) {
        writer_fail(out);
        return;
    }
    definition defaults = default_definition(kind, NULL);
    write_options options = {.defaults = &defaults, .coords = coords};
    open_block(out, 1, definition_kinds[kind].many, '{');
    for (size_t i = 0; sorted[i]; i++) {
        begin_member(out, 2, sorted[i]->name);
        write_definition(out, kind, sorted[i], options);
    }
    close_block(out, 1, '}');
    free(sorted);
}

/* Writes the members terrains, barriers, roads, markers and profiles into an open object. */
static void write_every_kind(writer *out, const hexmap_map *map, hexmap_coords coords)
{
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        write_named(out, map, kind, coords);
}

void write_edge(writer *out, const hexmap_map *map, hexmap_edge edge, hexmap_coords coords)
{
    hexmap_hex sides[] = {edge.hex, hexmap_wrap_hex(map, hexmap_neighbor(edge.hex, edge.hextor))};
    begin_line(out, 2);
    write_open(out, '{');
    write_key(out, "between");
    write_hexes(out, sides, COUNT_OF(sides), coords);
    write_key(out, "barrier");
    write_string(out, edge.barrier == HEXMAP_NONE
                          ? NULL
                          : hexmap_map_barrier(map, edge.barrier)->label.name);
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
        write_edge(out, map, edges[i], hexmap_map_settings(map)->coords);
    free(edges);
}

/* Scans the box for edges, which gives them in the same order as hexmap_map_edges. */
static void write_edges_in_box(writer *out, const hexmap_map *map, hexmap_box axial)
{
    for (int32_t r = axial.row; r < axial.row + axial.rows && !out->failed; r++) {
        for (int32_t q = axial.column; q < axial.column + axial.columns; q++) {
            for (int hextor = 0; hextor < HEXMAP_HEXTORS / 2; hextor++) {
                hexmap_hex hex = {q, r};
                hexmap_id barrier = hexmap_map_edge(map, hex, hextor);
                if (barrier != HEXMAP_NONE && hexmap_equal(hex, hexmap_wrap_hex(map, hex)))
                    write_edge(out, map, (hexmap_edge){hex, hextor, barrier},
                               hexmap_map_settings(map)->coords);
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

void document_write(writer *out, const hexmap_map *map, bool is_public)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    write_open(out, '{');
    begin_member(out, 1, "format");
    write_string(out, DOCUMENT_FORMAT);
    if (is_public) {
        begin_member(out, 1, "public");
        write_boolean(out, true);
    }
    hexmap_settings defaults = hexmap_settings_defaults(settings->coords);
    write_fields(out, &document_table, settings,
                 (write_options){&defaults, settings->coords, .indent = INDENT});
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        if (kind == HEXMAP_TERRAINS || hexmap_map_count(map, kind) > 0)
            write_named(out, map, kind, settings->coords);
    write_grid_and_cells(out, map);
    write_edges(out, map);
    close_block(out, 0, '}');
}

void document_write_description(writer *out, const hexmap_map *map)
{
    const hexmap_settings *own = hexmap_map_settings(map);
    hexmap_rect bounds = hexmap_map_bounds(map, &own->layout);
    write_key(out, "coords");
    write_string(out, hexmap_coords_name(own->coords));
    write_key(out, "layout");
    write_layout(out, &own->layout);
    if (hexmap_map_wraps(map)) {
        write_key(out, "wrap");
        write_wrap(out, &own->wrap);
    }
    write_key(out, "bounds");
    write_reals(out, (double[]){bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y}, 4);
    write_key(out, "eye");
    write_integer(out, own->eye);
    write_key(out, "void");
    write_string(out, own->void_clear ? "clear" : "opaque");
    if (own->has_max_cover) {
        write_key(out, "max_cover");
        write_integer(out, own->max_cover);
    }
    if (own->hidden) {
        write_key(out, "hidden");
        write_string(out, own->hidden);
    }
    write_every_kind(out, map, own->coords);
}
