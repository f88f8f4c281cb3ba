/* Compares the revealed hexes' cells and edges, and clears markers off hexes that are gone. */
#include "format/document/lookup.h"
#include "format/document/write.h"
#include "format/fog/comparison.h"

#include <stdlib.h>

/* In the unit of hexmap_draft_limit_work. */
enum {
    WORK_OF_A_CHANGE = 50
};

bool check_reveal_work(const comparison *maps, size_t work)
{
    return maps->max_work == 0 || work <= maps->max_work || fail_over_work(maps->place->error);
}

bool check_change_count(const comparison *maps, size_t count)
{
    return check_reveal_work(maps, count * WORK_OF_A_CHANGE);
}

size_t sort_unique(writer *items, size_t size, int (*compare)(const void *, const void *))
{
    size_t count = items->length / size, kept = 0;
    if (count > 0)
        qsort(items->data, count, size, compare);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare(items->data + (kept - 1) * size, items->data + i * size) != 0)
            memmove(items->data + kept++ * size, items->data + i * size, size);
    return kept;
}

static int by_hex(const void *left, const void *right)
{
    return order_of_hexes(*(const hexmap_hex *)left, *(const hexmap_hex *)right);
}

static bool is_changed(const comparison *maps, hexmap_hex hex)
{
    return bsearch(&hex, maps->changed, maps->changed_count, sizeof hex, by_hex) != NULL;
}

bool will_exist(const comparison *maps, hexmap_hex hex)
{
    return hexmap_map_contains(is_changed(maps, hex) ? maps->source : maps->copy, hex);
}

bool will_be_known(const comparison *maps, hexmap_hex hex)
{
    if (is_changed(maps, hex))
        return hexmap_map_contains(maps->source, hex);
    hexmap_id terrain = hexmap_map_cell(maps->copy, hex).terrain;
    return terrain != HEXMAP_NONE && terrain != maps->hidden;
}

static const char *name_in_source(const comparison *maps, hexmap_kind kind, hexmap_id id)
{
    return id == HEXMAP_NONE ? NULL : hexmap_map_label(maps->source, kind, id)->name;
}

/* Notes that the source's terrain or barrier is revealed, and tells whether it is the copy's. */
static inline bool reveal_and_match(const comparison *maps, hexmap_kind kind, hexmap_id in_source,
                                    hexmap_id in_copy)
{
    if (in_source == HEXMAP_NONE)
        return in_copy == HEXMAP_NONE;
    counterpart *known = &(kind == HEXMAP_TERRAINS ? maps->terrains : maps->barriers)[in_source];
    if (!known->is_revealed)
        *known = (counterpart){
            true, hexmap_map_find(maps->copy, kind, name_in_source(maps, kind, in_source))};
    return in_copy != HEXMAP_NONE && known->in_copy == in_copy;
}

static bool has_same_normal(const comparison *maps, hexmap_hex hex)
{
    hexmap_normal now = {0, 0, 0}, known = {0, 0, 0};
    hexmap_map_normal(maps->source, hex, &now);
    hexmap_map_normal(maps->copy, hex, &known);
    return now.x == known.x && now.y == known.y && now.up == known.up;
}

static void write_cell(comparison *maps, hexmap_hex hex)
{
    writer *out = &maps->out;
    hexmap_cell now = hexmap_map_cell(maps->source, hex);
    hexmap_cell known = hexmap_map_cell(maps->copy, hex);
    write_open(out, '{');
    write_key(out, "hex");
    write_hex(out, hex, maps->coords);
    if (!reveal_and_match(maps, HEXMAP_TERRAINS, now.terrain, known.terrain)) {
        write_key(out, "terrain");
        write_string(out, name_in_source(maps, HEXMAP_TERRAINS, now.terrain));
    }
    if (now.terrain != HEXMAP_NONE && now.elevation != known.elevation) {
        write_key(out, "elevation");
        write_integer(out, now.elevation);
    }
    if (now.terrain != HEXMAP_NONE && !has_same_normal(maps, hex)) {
        hexmap_normal normal;
        write_key(out, "normal");
        if (hexmap_map_normal(maps->source, hex, &normal))
            write_reals(out, (double[]){normal.x, normal.y, normal.up}, 3);
        else
            write_null(out);
    }
    write_close(out, '}');
}

static bool refuse_hidden_terrain(const comparison *maps, const char *hidden, hexmap_hex hex)
{
    return field_fail(maps->place, PROBLEM_BAD_VALUE,
                      "the source has \"%.100s\" at %s, and here that terrain means hidden; give "
                      "the source's hex another terrain",
                      hidden, describe_hex(hex, maps->coords).text);
}

bool compare_cells(comparison *maps)
{
    hexmap_cell *now = arena_allocate(maps->memory, maps->count, 2 * sizeof *now);
    maps->changed = arena_allocate(maps->memory, maps->count, sizeof *maps->changed);
    if (!now || !maps->changed)
        return problem_out_of_memory(maps->place->error);
    hexmap_cell *known = now + maps->count;
    hexmap_map_cells(maps->source, maps->hexes, maps->count, now);
    hexmap_map_cells(maps->copy, maps->hexes, maps->count, known);

    const char *hidden = hexmap_map_settings(maps->copy)->hidden;
    hexmap_id hidden_in_source = hexmap_map_find(maps->source, HEXMAP_TERRAINS, hidden);
    bool has_normals = hexmap_map_has_normals(maps->source) || hexmap_map_has_normals(maps->copy);
    for (size_t i = 0; i < maps->count; i++) {
        if (hidden_in_source != HEXMAP_NONE && now[i].terrain == hidden_in_source)
            return refuse_hidden_terrain(maps, hidden, maps->hexes[i]);
        if (!reveal_and_match(maps, HEXMAP_TERRAINS, now[i].terrain, known[i].terrain) ||
            now[i].elevation != known[i].elevation ||
            (has_normals && !has_same_normal(maps, maps->hexes[i])))
            maps->changed[maps->changed_count++] = maps->hexes[i];
    }
    if (maps->changed_count == 0)
        return true;
    if (!check_change_count(maps, maps->changed_count))
        return false;
    qsort(maps->changed, maps->changed_count, sizeof *maps->changed, by_hex);
    write_open_member(&maps->out, "cells", '[');
    for (size_t i = 0; i < maps->changed_count; i++)
        write_cell(maps, maps->changed[i]);
    write_close(&maps->out, ']');
    return true;
}

static int by_edge(const void *left, const void *right)
{
    const hexmap_edge *a = left, *b = right;
    int order = order_of_hexes(a->hex, b->hex);
    return order != 0 ? order : a->hextor - b->hextor;
}

/* Whether the rest of the request replaces or clears the barrier that the source has there. */
static bool is_overridden(const comparison *maps, hexmap_edge edge)
{
    if (!maps->outcome || edge.barrier == HEXMAP_NONE)
        return false;
    hexmap_id last = hexmap_map_edge(maps->outcome, edge.hex, edge.hextor);
    const char *name = name_in_source(maps, HEXMAP_BARRIERS, edge.barrier);
    return last == HEXMAP_NONE || last != hexmap_map_find(maps->outcome, HEXMAP_BARRIERS, name);
}

/* Adds the source's edge to `edges` if the copy is to take it. */
static void compare_side(comparison *maps, hexmap_hex hex, int hextor, writer *edges)
{
    const int half = HEXMAP_HEXTORS / 2;
    hexmap_hex beyond = hexmap_wrap_hex(maps->copy, hexmap_neighbor(hex, hextor));
    hexmap_id now = hexmap_map_edge(maps->source, hex, hextor);
    hexmap_id known = hexmap_map_edge(maps->copy, hex, hextor);
    if (known == HEXMAP_NONE && !will_exist(maps, beyond))
        return;
    hexmap_edge edge = {hextor < half ? hex : beyond, hextor % half, now};
    if (!reveal_and_match(maps, HEXMAP_BARRIERS, now, known) && !is_overridden(maps, edge))
        write_bytes(edges, &edge, sizeof edge);
}

static bool write_edges(comparison *maps, writer *list)
{
    if (list->failed)
        return problem_out_of_memory(maps->place->error);
    size_t count = sort_unique(list, sizeof(hexmap_edge), by_edge);
    const hexmap_edge *edges = (const void *)list->data;
    if (count == 0)
        return true;
    if (!check_change_count(maps, count))
        return false;
    write_open_member(&maps->out, "edges", '[');
    for (size_t i = 0; i < count; i++)
        write_edge(&maps->out, maps->source, edges[i], maps->coords);
    write_close(&maps->out, ']');
    return true;
}

bool compare_edges(comparison *maps)
{
    writer edges = {.quota = maps->memory->quota};
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->features[i] == 0)
            continue;
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            if (maps->features[i] & (HEXMAP_HAS_BARRIER << hextor))
                compare_side(maps, maps->hexes[i], hextor, &edges);
    }
    bool is_written = write_edges(maps, &edges);
    writer_free(&edges);
    return is_written;
}

static bool loses_a_hex(const comparison *maps)
{
    for (size_t i = 0; i < maps->changed_count; i++)
        if (!hexmap_map_contains(maps->source, maps->changed[i]))
            return true;
    return false;
}

bool compare_markers(comparison *maps)
{
    size_t count = hexmap_map_count(maps->copy, HEXMAP_MARKERS);
    if (!loses_a_hex(maps))
        return true;
    if (!check_change_count(maps, count))
        return false;
    const hexmap_label **markers = sort_by_name(maps->copy, HEXMAP_MARKERS);
    if (!markers)
        return problem_out_of_memory(maps->place->error);
    size_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        if (will_exist(maps, ((const hexmap_marker *)markers[i])->hex))
            continue;
        if (lost++ == 0)
            write_open_member(&maps->out, "markers", '{');
        write_key(&maps->out, markers[i]->name);
        write_null(&maps->out);
    }
    if (lost > 0)
        write_close(&maps->out, '}');
    free(markers);
    return true;
}
