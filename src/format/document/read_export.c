/*
 * Reading an export in one pass, with only one cell, edge, row or named thing parsed at a time.
 *
 * It relies on the order in which document_write puts the members. Two things come before what they
 * need, and wait as text: roads and markers for the hexes, and rows of terrain for their
 * elevations.
 */
#include "format/document/grid.h"
#include "json/stream.h"

/* A list or an object that has been put by as text, to be read again. */
typedef struct postponed {
    field place;
    writer text;
    text_span unread;
    json_stream stream;
} postponed;

typedef struct export_reader {
    editor edit;      /* its arena is emptied after each item */
    hexmap_kind kind; /* of the named things being read */
    grid_reader grid;
    postponed roads, markers, terrain_rows;
    json_cursor terrain; /* in terrain_rows */
} export_reader;

typedef bool item_reader(export_reader *reader, const field *item);

static bool read_items(export_reader *reader, json_cursor *items, item_reader *read_item)
{
    bool valid = true;
    for (bool more = true; more && valid;) {
        arena_enter(reader->edit.pool);
        more = cursor_next(items) && cursor_read(items);
        valid = !more || !read_item || read_item(reader, &items->item);
        arena_leave(reader->edit.pool);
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

/* Parses the next members into an object for as long as they have those keys, in that order. */
static bool gather(json_cursor *members, const char *const *keys, const field *object)
{
    for (; *keys; keys++) {
        if (!is_at(members, *keys))
            continue;
        if (!cursor_read(members))
            return false;
        if (json_object_set(object->json, *keys, members->item.json) != 0)
            return problem_out_of_memory(object->error);
        cursor_next(members);
    }
    return !members->stream->failed;
}

static bool check_no_more(const json_cursor *members)
{
    return !members->has_item ||
           field_fail(&members->item, PROBLEM_BAD_MAP, "an export has no such field here");
}

static bool read_thing(export_reader *reader, const field *thing)
{
    return apply_thing(&reader->edit, thing, reader->kind);
}

static bool read_named(export_reader *reader, json_cursor *members, hexmap_kind kind)
{
    reader->kind = kind;
    return read_member(reader, members, kind_names[kind].many, '{', read_thing);
}

static bool resume_named(export_reader *reader, postponed *later, hexmap_kind kind)
{
    json_cursor things = resume(later, '{');
    reader->kind = kind;
    return read_items(reader, &things, read_thing);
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

static bool read_level_row(export_reader *reader, const field *row)
{
    field level = field_root(NULL, row->error);
    return grid_place_row(&reader->grid, row, &level);
}

static bool read_normals_row(export_reader *reader, const field *row)
{
    return grid_check_row_count(&reader->grid, row->parent, row->index + 1) &&
           grid_place_normals(&reader->grid, row);
}

static bool read_grid(export_reader *reader, json_cursor *document)
{
    static const char *const small_members[] = {"coords", "corner", "legend", NULL};
    field grid = field_child(document->item.parent, "grid", json_object());
    json_cursor members = cursor_open(document->stream, &grid, '{');
    reader->grid.edit = &reader->edit;
    if (!move_on(&members) || !gather(&members, small_members, &grid) ||
        !postpone(reader, &members, "terrain", '[', measure_row, &reader->terrain_rows) ||
        !grid_begin(&reader->grid, &grid))
        return false;
    reader->terrain = resume(&reader->terrain_rows, '[');
    return read_member(reader, &members, "elevation", '[', read_row_with_elevations) &&
           read_items(reader, &reader->terrain, read_level_row) &&
           read_member(reader, &members, "normals", '[', read_normals_row) &&
           check_no_more(&members) && move_on(document);
}

static bool read_contents(export_reader *reader, json_cursor *members)
{
    return read_named(reader, members, HEXMAP_TERRAINS) &&
           check_symbols(members->item.parent, edited_map(&reader->edit)) &&
           read_named(reader, members, HEXMAP_BARRIERS) &&
           postpone(reader, members, "roads", '{', NULL, &reader->roads) &&
           postpone(reader, members, "markers", '{', NULL, &reader->markers) &&
           read_named(reader, members, HEXMAP_PROFILES) &&
           (!is_at(members, "grid") || read_grid(reader, members)) &&
           read_member(reader, members, "cells", '[', read_cell) &&
           read_member(reader, members, "edges", '[', read_edge) && check_no_more(members) &&
           stream_finish(members->stream) && resume_named(reader, &reader->roads, HEXMAP_ROADS) &&
           resume_named(reader, &reader->markers, HEXMAP_MARKERS);
}

static hexmap_map *read_export(export_reader *reader, json_stream *stream, arena *item_pool)
{
    static const char *const settings[] = {"format", "public", "description", "coords",
                                           "layout", "eye",    "void",        NULL};
    field document = field_root(json_object(), stream->error);
    json_cursor members = cursor_open(stream, &document, '{');
    if (!move_on(&members) || !gather(&members, settings, &document) ||
        !document_begin_export(&document, item_pool, &reader->edit))
        return NULL;
    return finish_edit(&reader->edit, read_contents(reader, &members), stream->error);
}

hexmap_map *document_read_export(text_source source, problem *error)
{
    json_stream stream = {.source = source, .error = error};
    export_reader reader = {0};
    arena pool = {0};
    arena item_pool = {0};
    arena_enter(&pool);
    hexmap_map *map = read_export(&reader, &stream, &item_pool);
    arena_leave(&pool);
    arena_free(&pool);
    arena_free(&item_pool);
    grid_reader_free(&reader.grid);
    writer_free(&reader.roads.text);
    writer_free(&reader.markers.text);
    writer_free(&reader.terrain_rows.text);
    if (!map)
        blame_the_map(error);
    return map;
}
