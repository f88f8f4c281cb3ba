/*
 * Writes a map's hexes as a grid or as cells, in a form that depends only on its content.
 *
 * A JSON parser spends 40 bytes or more on each value, so a large map's rows are all text: a legend
 * stands in for missing symbols, and numbers are written with spaces between.
 */
#include "base/number.h"
#include "format/document/symbols.h"
#include "format/document/write.h"

#include <stdlib.h>

enum {
    LARGE_BOX = 256 * 256,
    SPARSE_RATIO = 32, /* places in the box for each hex, past which a list of cells is shorter */
    SYMBOL_ROOM = 8
};

/* A character as it is written inside quotes. */
typedef struct escaped_symbol {
    char text[SYMBOL_ROOM - 1];
    uint8_t length;
} escaped_symbol;

typedef struct grid_writer {
    writer *out;
    const hexmap_map *map;
    hexmap_box box;
    bool large;
    int32_t radius;          /* of a wrapped hexagon, or 0 */
    escaped_symbol *symbols; /* by terrain; NULL if rows are lists of names */
    bool has_elevations;     /* in the rows read so far */

    /* The row being written, up to its last hex. */
    int32_t row, length;
    hexmap_cell *cells;
} grid_writer;

static hexmap_hex hex_in(const grid_writer *grid, int32_t column, int32_t row)
{
    return hexmap_hex_at(grid->box.column + column, grid->box.row + row, grid->box.coords);
}

/* The corners of a wrapped hexagon's box hold copies of its hexes, which are left out. */
static bool is_copy(const grid_writer *grid, hexmap_hex hex)
{
    return grid->radius > 0 && hexmap_range((hexmap_hex){0, 0}, hex) > grid->radius;
}

static void read_row(grid_writer *grid, int32_t row)
{
    hexmap_box box = {grid->box.coords, grid->box.column, grid->box.row + row, grid->box.columns,
                      1};
    hexmap_cell *cells = grid->cells;
    hexmap_map_box_cells(grid->map, box, cells);
    for (int32_t column = 0; grid->radius > 0 && column < box.columns; column++)
        if (is_copy(grid, hex_in(grid, column, row)))
            cells[column] = (hexmap_cell){HEXMAP_NONE, 0};
    int32_t length = box.columns;
    while (length > 0 && cells[length - 1].terrain == HEXMAP_NONE)
        length--;
    for (int32_t column = 0; column < length && !grid->has_elevations; column++)
        grid->has_elevations = cells[column].elevation != 0;
    grid->row = row;
    grid->length = length;
}

static const char *terrain_name(const hexmap_map *map, hexmap_id id)
{
    return id == HEXMAP_NONE ? NULL : hexmap_map_terrain(map, id)->label.name;
}

static bool all_have_symbols(const hexmap_map *map)
{
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++)
        if (!hexmap_map_terrain(map, id)->label.symbol)
            return false;
    return true;
}

/* Picks from ASCII that needs no escape, then from CJK ideographs, which never combine. */
static ucs4_t next_free_code(const symbol_table *taken, ucs4_t code)
{
    do
        code = code == '~' ? 0x4e00 : code == 0x9fff ? 0x20000 : code + 1;
    while (code == '"' || code == '\\' || taken->terrains[code] != HEXMAP_NONE);
    return code;
}

static void escape_symbol(const grid_writer *grid, writer *scratch, hexmap_id id,
                          const char *symbol)
{
    scratch->length = 0;
    write_string(scratch, symbol);
    if (scratch->failed)
        return;
    escaped_symbol *escaped = &grid->symbols[id];
    escaped->length = (uint8_t)(scratch->length - strlen("\"\","));
    memcpy(escaped->text, scratch->data + 1, escaped->length);
}

/*
 * Escapes every terrain's symbol, and writes the legend for those that have none of their own.
 * `taken` is NULL if there are no such terrains.
 */
static bool assign_symbols(const grid_writer *grid, const symbol_table *taken,
                           const hexmap_label *const *sorted)
{
    bool needs_legend = taken != NULL;
    writer scratch = {0};
    ucs4_t code = ' ';
    if (needs_legend)
        open_block(grid->out, 2, "legend", '{');
    escape_symbol(grid, &scratch, HEXMAP_NONE, " ");
    for (size_t i = 0; i < hexmap_map_count(grid->map, HEXMAP_TERRAINS); i++) {
        const hexmap_label *label = sorted[i];
        hexmap_id id = hexmap_map_find(grid->map, HEXMAP_TERRAINS, label->name);
        char symbol[SYMBOL_ROOM] = "";
        if (needs_legend && !label->symbol)
            code = next_free_code(taken, code);
        u8_uctomb((uint8_t *)symbol, label->symbol ? symbol_code(label->symbol) : code,
                  SYMBOL_ROOM);
        escape_symbol(grid, &scratch, id, symbol);
        if (!label->symbol) {
            begin_member(grid->out, 3, symbol);
            write_string(grid->out, label->name);
        }
    }
    if (needs_legend)
        close_block(grid->out, 2, '}');
    bool failed = scratch.failed;
    writer_free(&scratch);
    return !failed;
}

static bool choose_symbols(grid_writer *grid)
{
    bool needs_legend = !all_have_symbols(grid->map);
    if (!grid->large && needs_legend)
        return true;
    symbol_table *taken = needs_legend ? symbol_table_new(grid->map) : NULL;
    grid->symbols =
        calloc(hexmap_map_count(grid->map, HEXMAP_TERRAINS) + 1, sizeof(escaped_symbol));
    const hexmap_label **sorted = sort_by_name(grid->map, HEXMAP_TERRAINS);
    bool chosen =
        (taken || !needs_legend) && sorted && grid->symbols && assign_symbols(grid, taken, sorted);
    free(sorted);
    free(taken);
    return chosen;
}

/* Writes one place of a row at `at`, and returns its end. It may overwrite bytes past the end. */
typedef char *place_writer(const grid_writer *grid, char *at, int32_t column);

static char *put_symbol(const grid_writer *grid, char *at, int32_t column)
{
    const escaped_symbol *symbol = &grid->symbols[grid->cells[column].terrain];
    memcpy(at, symbol, sizeof *symbol);
    return at + symbol->length;
}

static char *put_elevation(const grid_writer *grid, char *at, int32_t column)
{
    return put_integer(at, grid->cells[column].elevation);
}

static char *put_normal(const grid_writer *grid, char *at, int32_t column)
{
    hexmap_normal normal = {0, 0, 0};
    if (grid->cells[column].terrain != HEXMAP_NONE)
        hexmap_map_normal(grid->map, hex_in(grid, column, grid->row), &normal);
    at = put_real(at, normal.x);
    *at++ = ' ';
    at = put_real(at, normal.y);
    *at++ = ' ';
    return put_real(at, normal.up);
}

static inline void write_text_row(const grid_writer *grid, place_writer *put, bool separated)
{
    const size_t room = 4 * NUMBER_TEXT_MAX;
    writer *out = grid->out;
    write_bytes(out, "\"", 1);
    for (int32_t column = 0; column < grid->length; column++) {
        char *at = writer_reserve(out, room);
        if (!at)
            return;
        if (separated && column > 0)
            *at++ = ' ';
        out->length = (size_t)(put(grid, at, column) - out->data);
    }
    write_bytes(out, "\",", 2);
}

static void write_list_row(const grid_writer *grid, bool of_names)
{
    write_open(grid->out, '[');
    for (int32_t column = 0; column < grid->length; column++) {
        hexmap_cell cell = grid->cells[column];
        if (of_names)
            write_string(grid->out, terrain_name(grid->map, cell.terrain));
        else
            write_integer(grid->out, cell.elevation);
    }
    write_close(grid->out, ']');
}

static void write_terrain_row(const grid_writer *grid)
{
    if (grid->symbols)
        write_text_row(grid, put_symbol, false);
    else
        write_list_row(grid, true);
}

static void write_elevation_row(const grid_writer *grid)
{
    if (grid->large)
        write_text_row(grid, put_elevation, true);
    else
        write_list_row(grid, false);
}

static void write_normals_row(const grid_writer *grid)
{
    write_text_row(grid, put_normal, true);
}

static void write_rows(grid_writer *grid, const char *key, void (*write_row)(const grid_writer *))
{
    open_block(grid->out, 2, key, '[');
    for (int32_t row = 0; row < grid->box.rows && !grid->out->failed; row++) {
        read_row(grid, row);
        begin_line(grid->out, 3);
        write_row(grid);
    }
    close_block(grid->out, 2, ']');
}

static void write_all_rows(grid_writer *grid)
{
    write_rows(grid, "terrain", write_terrain_row);
    if (grid->has_elevations)
        write_rows(grid, "elevation", write_elevation_row);
    if (grid->large && hexmap_map_has_normals(grid->map))
        write_rows(grid, "normals", write_normals_row);
}

static void write_grid(grid_writer *grid)
{
    writer *out = grid->out;
    open_block(out, 1, "grid", '{');
    if (grid->box.coords != hexmap_map_settings(grid->map)->coords) {
        begin_member(out, 2, "coords");
        write_string(out, hexmap_coords_name(grid->box.coords));
    }
    begin_member(out, 2, "corner");
    write_hex(out, hex_in(grid, 0, 0), grid->box.coords);
    grid->cells = calloc((size_t)grid->box.columns, sizeof *grid->cells);
    if (grid->cells && choose_symbols(grid))
        write_all_rows(grid);
    else
        writer_fail(out);
    close_block(out, 1, '}');
    free(grid->symbols);
    free(grid->cells);
}

/* Unless it is `whole`, a cell gives only its normal, since the grid has the rest. */
static void write_cell(const grid_writer *grid, hexmap_hex hex, bool whole)
{
    writer *out = grid->out;
    hexmap_cell cell = hexmap_map_cell(grid->map, hex);
    hexmap_normal normal;
    if (cell.terrain == HEXMAP_NONE || is_copy(grid, hex))
        return;
    bool has_normal = hexmap_map_normal(grid->map, hex, &normal);
    if (!whole && !has_normal)
        return;
    begin_line(out, 2);
    write_open(out, '{');
    write_key(out, "hex");
    write_hex(out, hex, hexmap_map_settings(grid->map)->coords);
    if (whole) {
        write_key(out, "terrain");
        write_string(out, terrain_name(grid->map, cell.terrain));
    }
    if (whole && cell.elevation != 0) {
        write_key(out, "elevation");
        write_integer(out, cell.elevation);
    }
    if (has_normal) {
        write_key(out, "normal");
        write_reals(out, (double[]){normal.x, normal.y, normal.up}, 3);
    }
    write_close(out, '}');
}

static void write_cells(const grid_writer *grid, bool whole)
{
    open_block(grid->out, 1, "cells", '[');
    for (int32_t row = 0; row < grid->box.rows; row++)
        for (int32_t column = 0; column < grid->box.columns; column++)
            write_cell(grid, hex_in(grid, column, row), whole);
    close_block(grid->out, 1, ']');
}

void write_grid_and_cells(writer *out, const hexmap_map *map)
{
    hexmap_box box = hexmap_map_box(map, hexmap_map_grid(map));
    size_t places = (size_t)box.columns * (size_t)box.rows;
    grid_writer grid = {.out = out, .map = map, .box = box, .large = places > LARGE_BOX};
    grid.radius = hexmap_map_settings(map)->wrap.radius;
    if (hexmap_map_hex_count(map) * SPARSE_RATIO <= places) {
        write_cells(&grid, true);
        return;
    }
    write_grid(&grid);
    if (!grid.large && hexmap_map_has_normals(map))
        write_cells(&grid, false);
}
