/*
 * A streaming reader for exports, which parses only one cell, edge, row or definition at a time.
 *
 * It relies on the order in which document_write puts the members. Roads and markers come before
 * the hexes that they stand on, and rows of terrain before their elevations, so those are kept as
 * text and read later.
 */
#include "format/document/grid.h"
#include "json/build.h"
#include "json/stream.h"

/* A list or an object that is kept as text, to be read later. */
typedef struct postponed {
    field place;
    writer text;
    text_span unread;
    json_stream stream;
} postponed;

typedef struct export_reader {
    editor edit;      /* its arena is emptied after each item */
    hexmap_kind kind; /* of the definitions being read */
    grid_reader grid;
    postponed roads, markers, terrain_rows;
    json_cursor terrain; /* in terrain_rows */
} export_reader;

typedef bool item_reader(export_reader *reader, const field *item);

static bool read_items(export_reader *reader, json_cursor *items, item_reader *read_item)
{
    bool valid = true;
    for (bool more = true; more && valid;) {
        arena_enter(reader->edit.memory);
        more = cursor_next(items) && cursor_read(items);
        valid = !more || !read_item || read_item(reader, &items->item);
        arena_leave(reader->edit.memory);
    }
    return valid && !items->stream->failed;
}

static bool is_at(const json_cursor *members, const char *key)
{
    return members->has_item && strcmp(members->item.key, key) == 0;
}

static bool move_on(json_cursor *members)
{
    return cursor_next(members) || !members->stream->failed;
}

/* Does nothing unless the next member has that key. */
static bool read_member(export_reader *reader, json_cursor *members, const char *key, char bracket,
                        item_reader *read_item)
{
    if (!is_at(members, key))
        return true;
    json_cursor items = cursor_open(members->stream, &members->item, bracket);
    return read_items(reader, &items, read_item) && move_on(members);
}

/* As read_member, but keeps the text too. A member that is missing is kept as an empty one. */
static bool postpone(export_reader *reader, json_cursor *members, const char *key, char bracket,
                     item_reader *read_item, postponed *later)
{
    json_stream *stream = members->stream;
    later->place = field_child(members->item.parent, key, NULL);
    if (!is_at(members, key)) {
        write_bytes(&later->text, bracket == '{' ? "{}" : "[]", 2);
    } else {
        stream->copy = &later->text;
        json_cursor items = cursor_open(stream, &later->place, bracket);
        bool valid = read_items(reader, &items, read_item);
        stream->copy = NULL;
        if (!valid || !move_on(members))
            return false;
    }
    return !later->text.failed || problem_out_of_memory(stream->error);
}

static json_cursor resume(postponed *later, char bracket)
{
    later->unread = (text_span){later->text.data, later->text.length};
    later->stream.source = source_of_span(&later->unread);
    later->stream.error = later->place.error;
    return cursor_open(&later->stream, &later->place, bracket);
}

/* If the next member has that key, parses it into the object. */
static bool gather(json_cursor *members, const char *key, const field *object)
{
    if (!is_at(members, key))
        return true;
    if (!cursor_read(members))
        return false;
    if (!node_put(object->json, key, members->item.json))
        return problem_out_of_memory(object->error);
    return move_on(members);
}

/* An export starts with the fields that are written first, and goes on with the other settings. */
static bool gather_settings(json_cursor *members, const field *document)
{
    const field_spec *fields = document_table.fields;
    for (size_t i = 0; i < document_table.count; i++)
        if (fields[i].written_first && !gather(members, fields[i].key, document))
            return false;
    for (size_t i = 0; i < document_table.count; i++) {
        bool is_other_setting = !fields[i].written_first && fields[i].member.size > 0;
        if (is_other_setting && !gather(members, fields[i].key, document))
            return false;
    }
    return true;
}

static bool check_no_more(const json_cursor *members)
{
    return !members->has_item ||
           field_fail(&members->item, PROBLEM_BAD_MAP, "an export has no such field here");
}

static bool read_definition(export_reader *reader, const field *value)
{
    return apply_definition(&reader->edit, value, reader->kind);
}

static bool read_definitions(export_reader *reader, json_cursor *members, hexmap_kind kind)
{
    reader->kind = kind;
    return read_member(reader, members, definition_kinds[kind].many, '{', read_definition);
}

static bool resume_definitions(export_reader *reader, postponed *later, hexmap_kind kind)
{
    json_cursor items = resume(later, '{');
    reader->kind = kind;
    return read_items(reader, &items, read_definition);
}

static bool read_cell(export_reader *reader, const field *cell)
{
    return apply_cell(&reader->edit, cell);
}

static bool read_edge(export_reader *reader, const field *edge)
{
    return apply_edge(&reader->edit, edge);
}

static bool measure_row(export_reader *reader, const field *row)
{
    return grid_measure_row(&reader->grid, row);
}

static bool read_row_with_elevations(export_reader *reader, const field *row)
{
    json_cursor *terrain = &reader->terrain;
    return grid_check_row_count(&reader->grid, row->parent, row->index + 1) &&
           cursor_next(terrain) && cursor_read(terrain) &&
           grid_place_row(&reader->grid, &terrain->item, row);
}

static bool read_row_without_elevations(export_reader *reader, const field *row)
{
    field absent = field_root(NULL, row->error);
    return grid_place_row(&reader->grid, row, &absent);
}

static bool read_normals_row(export_reader *reader, const field *row)
{
    return grid_check_row_count(&reader->grid, row->parent, row->index + 1) &&
           grid_place_normals(&reader->grid, row);
}

static bool read_grid(export_reader *reader, json_cursor *document)
{
    field grid = field_child(document->item.parent, "grid", new_object());
    json_cursor members = cursor_open(document->stream, &grid, '{');
    reader->grid.edit = &reader->edit;
    if (!move_on(&members) || !gather(&members, "coords", &grid) ||
        !gather(&members, "corner", &grid) || !gather(&members, "legend", &grid) ||
        !postpone(reader, &members, "terrain", '[', measure_row, &reader->terrain_rows) ||
        !grid_begin(&reader->grid, &grid))
        return false;
    reader->terrain = resume(&reader->terrain_rows, '[');
    return read_member(reader, &members, "elevation", '[', read_row_with_elevations) &&
           read_items(reader, &reader->terrain, read_row_without_elevations) &&
           read_member(reader, &members, "normals", '[', read_normals_row) &&
           check_no_more(&members) && move_on(document);
}

static bool read_contents(export_reader *reader, json_cursor *members)
{
    return read_definitions(reader, members, HEXMAP_TERRAINS) &&
           check_symbols(members->item.parent, edited_map(&reader->edit)) &&
           read_definitions(reader, members, HEXMAP_BARRIERS) &&
           postpone(reader, members, "roads", '{', NULL, &reader->roads) &&
           postpone(reader, members, "markers", '{', NULL, &reader->markers) &&
           read_definitions(reader, members, HEXMAP_PROFILES) &&
           (!is_at(members, "grid") || read_grid(reader, members)) &&
           read_member(reader, members, "cells", '[', read_cell) &&
           apply_wrap(&reader->edit, members->item.parent) &&
           read_member(reader, members, "edges", '[', read_edge) && check_no_more(members) &&
           stream_finish(members->stream) &&
           resume_definitions(reader, &reader->roads, HEXMAP_ROADS) &&
           resume_definitions(reader, &reader->markers, HEXMAP_MARKERS);
}

static hexmap_map *read_export(export_reader *reader, json_stream *stream, arena *item_memory)
{
    field document = field_root(new_object(), stream->error);
    json_cursor members = cursor_open(stream, &document, '{');
    if (!move_on(&members) || !gather_settings(&members, &document) ||
        !document_begin_export(&document, item_memory, &reader->edit))
        return NULL;
    return finish_edit(&reader->edit, read_contents(reader, &members), stream->error);
}

hexmap_map *document_read_export(text_source source, problem *error)
{
    json_stream stream = {.source = source, .error = error};
    export_reader reader = {0};
    arena memory = {0};
    arena item_memory = {0};
    arena_enter(&memory);
    hexmap_map *map = read_export(&reader, &stream, &item_memory);
    arena_leave(&memory);
    arena_free(&memory);
    arena_free(&item_memory);
    grid_reader_free(&reader.grid);
    writer_free(&reader.roads.text);
    writer_free(&reader.markers.text);
    writer_free(&reader.terrain_rows.text);
    if (!map)
        blame_the_map(error);
    return map;
}
