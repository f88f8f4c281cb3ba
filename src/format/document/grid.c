/* Reads a document's grid into a draft, a row at a time. */
#include "format/document/grid.h"

#include <math.h>
#include <stdlib.h>

enum {
    CORNER_MAX = 4 * HEXMAP_COORD_MAX /* the corner itself need not be a hex of the map */
};

static hexmap_hex hex_in(const grid_reader *reader, const field *row, size_t column)
{
    hexmap_box box = reader->box;
    return hexmap_hex_at(box.column + (int32_t)column, box.row + (int32_t)row->index, box.coords);
}

static bool read_system(const editor *edit, const field *grid, hexmap_coords *coords)
{
    field own = field_member(grid, "coords");
    field inherited = field_member(grid->parent, "coords");
    const field *given = field_is_absent(&own) ? &inherited : &own;
    *coords = edit->coords;
    if (given == &own && !read_coords(&own, coords))
        return false;
    return (!field_is_absent(given) && hexmap_coords_is_grid(*coords)) ||
           field_expected(given, "the system of the grid's columns and rows: odd-r, even-r, odd-q, "
                                 "even-q, user, axial or canon");
}

static bool read_corner(const field *grid, hexmap_box *box)
{
    field corner = field_member(grid, "corner");
    if (field_is_absent(&corner))
        return true;
    if (node_element_count(corner.json) != 2)
        return field_expected(&corner, "the first hex, [column, row]");
    field column = field_element(&corner, 0);
    field row = field_element(&corner, 1);
    return read_int32(&column, -CORNER_MAX, CORNER_MAX, &box->column) &&
           read_int32(&row, -CORNER_MAX, CORNER_MAX, &box->row);
}

static size_t row_length(const json_node *row)
{
    text_span text = node_span(row);
    return text.length > 0 ? u8_mbsnlen((const uint8_t *)text.start, text.length)
                           : node_element_count(row);
}

bool grid_measure_row(grid_reader *reader, const field *row)
{
    size_t columns = reader->box.columns > 0 ? (size_t)reader->box.columns : 1;
    size_t length = row_length(row->json);
    columns = length > columns ? length : columns;
    if (row->index >= HEXMAP_BOX_MAX / columns)
        return check_status(row->parent, HEXMAP_TOO_LARGE);
    reader->box.columns = (int32_t)columns;
    reader->box.rows = (int32_t)row->index + 1;
    return true;
}

static bool read_legend(const grid_reader *reader, const field *grid)
{
    field legend = field_member(grid, "legend");
    if (!field_is_absent(&legend) && !read_object(&legend, NULL))
        return false;
    FOR_EACH_MEMBER (entry, &legend) {
        ucs4_t code = symbol_code(entry.key);
        hexmap_id id;
        if (!code || reader->symbols->terrains[code] != HEXMAP_NONE)
            return field_fail(&entry, PROBLEM_BAD_VALUE,
                              "use one character that is neither a space nor a terrain's symbol");
        if (!read_name(&entry, edited_map(reader->edit), HEXMAP_TERRAINS, &id))
            return false;
        reader->symbols->terrains[code] = (uint16_t)id;
    }
    return true;
}

static bool read_symbols(const grid_reader *reader, const field *row)
{
    const uint8_t *at = (const uint8_t *)node_text(row->json);
    for (size_t column = 0; *at; column++) {
        ucs4_t code;
        int length = (int)(symbol_next(at, reader->symbols, &code) - at);
        uint16_t terrain = reader->symbols->terrains[code];
        if (terrain == HEXMAP_NONE && code != ' ')
            return field_fail(row, PROBLEM_BAD_VALUE,
                              "no terrain has the symbol \"%.*s\" (U+%04X), character %zu of the "
                              "row; give one that \"symbol\", or write a space for no hex",
                              length, (const char *)at, code, column + 1);
        reader->cells[column].terrain = terrain;
        at += length;
    }
    return true;
}

/* In a list, null or a space means no hex, unless a terrain has a space as its name. */
static bool is_gap(const field *entry, const hexmap_map *map)
{
    const char *name = node_text(entry->json);
    return field_is_absent(entry) || (name && strcmp(name, " ") == 0 &&
                                      hexmap_map_find(map, HEXMAP_TERRAINS, name) == HEXMAP_NONE);
}

static bool read_terrain_row(const grid_reader *reader, const field *row)
{
    if (field_is(row, NODE_TEXT))
        return read_symbols(reader, row);
    if (!field_is(row, NODE_LIST))
        return field_expected(row, "a row: text made of symbols, or a list of terrain names");
    const hexmap_map *map = edited_map(reader->edit);
    FOR_EACH_ELEMENT (entry, row) {
        hexmap_id id = HEXMAP_NONE;
        if (!is_gap(&entry, map) && !read_name(&entry, map, HEXMAP_TERRAINS, &id))
            return false;
        reader->cells[entry.index].terrain = (uint16_t)id;
    }
    return true;
}

static bool fail_too_long(const grid_reader *reader, const field *row)
{
    return field_fail(row, PROBLEM_BAD_VALUE,
                      "the row is longer than any row of terrain; give at most %d entries",
                      reader->box.columns);
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static bool ends_number(const char *start, const char *end)
{
    return end != start && (*end == ' ' || *end == '\0');
}

/* Every hex needs its number, so that "0120", meant as four digits, is not read as just one. */
static bool read_elevation_text(const grid_reader *reader, const field *row)
{
    const char *at = skip_spaces(node_text(row->json));
    int32_t column = 0;
    for (; *at; column++) {
        char *end;
        long level = strtol(at, &end, 10);
        if (column == reader->box.columns)
            return fail_too_long(reader, row);
        if (!ends_number(at, end) || level < INT16_MIN || level > INT16_MAX)
            return field_fail(row, PROBLEM_BAD_VALUE,
                              "expected whole numbers from %d to %d with spaces between, not "
                              "\"%.20s\" (entry %d)",
                              INT16_MIN, INT16_MAX, at, column + 1);
        reader->cells[column].elevation = (int16_t)level;
        at = skip_spaces(end);
    }
    for (; column < reader->box.columns; column++)
        if (reader->cells[column].terrain != HEXMAP_NONE)
            return field_fail(
                row, PROBLEM_BAD_VALUE,
                "entry %d is missing; give a number for each place in the row, with spaces between",
                column + 1);
    return true;
}

static bool read_elevation_row(const grid_reader *reader, const field *row)
{
    size_t count = 0;
    if (field_is(row, NODE_TEXT))
        return read_elevation_text(reader, row);
    if (!field_is_absent(row) && !read_array(row, &count))
        return false;
    if (count > (size_t)reader->box.columns)
        return fail_too_long(reader, row);
    for (size_t column = 0; column < count; column++) {
        field entry = field_element(row, column);
        int32_t level = 0;
        if (!field_is_absent(&entry) && !read_int32(&entry, INT16_MIN, INT16_MAX, &level))
            return false;
        reader->cells[column].elevation = (int16_t)level;
    }
    return true;
}

static bool place_row(const grid_reader *reader, const field *row)
{
    hexmap_status status = HEXMAP_OK;
    for (size_t column = 0; column < (size_t)reader->box.columns && status == HEXMAP_OK; column++)
        if (reader->cells[column].terrain != HEXMAP_NONE)
            status = hexmap_draft_set_cell(reader->edit->draft, hex_in(reader, row, column),
                                           reader->cells[column]);
    return check_status(row, status);
}

bool grid_place_row(const grid_reader *reader, const field *terrain, const field *elevation)
{
    memset(reader->cells, 0, (size_t)reader->box.columns * sizeof *reader->cells);
    return read_terrain_row(reader, terrain) && read_elevation_row(reader, elevation) &&
           place_row(reader, terrain);
}

/* Moves *at past the number and the spaces after it. */
static bool scan_real(const char **at, double *value)
{
    char *end;
    *value = strtod(*at, &end);
    bool valid = ends_number(*at, end) && fabs(*value) <= HEXMAP_POINT_MAX;
    *at = skip_spaces(end);
    return valid;
}

bool grid_place_normals(const grid_reader *reader, const field *row)
{
    const char *at = "";
    if (!field_is_absent(row) && !read_text(row, &at))
        return false;
    at = skip_spaces(at);
    for (size_t column = 0; *at; column++) {
        hexmap_normal normal;
        if (column == (size_t)reader->box.columns)
            return fail_too_long(reader, row);
        if (!scan_real(&at, &normal.x) || !scan_real(&at, &normal.y) || !scan_real(&at, &normal.up))
            return field_fail(row, PROBLEM_BAD_VALUE,
                              "entry %zu is not three numbers, x y up, with spaces between",
                              column + 1);
        hexmap_hex hex = hex_in(reader, row, column);
        if (hexmap_map_contains(edited_map(reader->edit), hex) &&
            !check_status(row, hexmap_draft_set_normal(reader->edit->draft, hex, normal)))
            return false;
    }
    return true;
}

bool grid_check_row_count(const grid_reader *reader, const field *rows, size_t count)
{
    return count <= (size_t)reader->box.rows ||
           field_fail(rows, PROBLEM_BAD_VALUE, "give no more rows than the terrain's %d",
                      reader->box.rows);
}

bool grid_begin(grid_reader *reader, const field *grid)
{
    if (!read_system(reader->edit, grid, &reader->box.coords) || !read_corner(grid, &reader->box))
        return false;
    reader->cells = calloc((size_t)reader->box.columns + 1, sizeof *reader->cells);
    reader->symbols = symbol_table_new(edited_map(reader->edit));
    if (!reader->cells || !reader->symbols)
        return problem_out_of_memory(grid->error);
    return read_legend(reader, grid) &&
           check_status(grid, hexmap_draft_reserve(reader->edit->draft, reader->box));
}

void grid_reader_free(grid_reader *reader)
{
    free(reader->cells);
    free(reader->symbols);
}

static bool check_rows(const grid_reader *reader, const field *rows)
{
    size_t count = 0;
    return (field_is_absent(rows) || read_array(rows, &count)) &&
           grid_check_row_count(reader, rows, count);
}

/* The runs of spaces that lie between two symbols in the rows. */
typedef struct gap_counts {
    size_t single, longer;
} gap_counts;

/* False unless the row has symbols, and they all stand in every second column. */
static bool count_gaps(const char *row, gap_counts *gaps)
{
    const char *at = skip_spaces(row);
    if (*at == '\0')
        return false;
    for (;;) {
        ucs4_t code;
        const char *end = (const char *)symbol_next((const uint8_t *)at, NULL, &code);
        at = end ? skip_spaces(end) : "";
        if (*at == '\0')
            return true;
        if ((at - end) % 2 == 0)
            return false;
        gaps->single += at - end == 1;
        gaps->longer += at - end > 1;
    }
}

/* An export always has a corner and a layout. Roads, cells and patches can fill or span holes. */
static bool means_its_holes(const field *grid)
{
    const json_node *document = grid->parent->json;
    return (node_member(grid->json, "corner") && node_member(document, "layout")) ||
           node_member_count(node_member(document, "roads")) > 0 ||
           node_element_count(node_member(document, "cells")) > 0;
}

/* Refuses rows that are spaced out like a diagram of hexes, since each space would be a hole. */
static bool check_not_a_diagram(const field *rows)
{
    gap_counts gaps = {0, 0};
    FOR_EACH_ELEMENT (row, rows) {
        if (!field_is(&row, NODE_TEXT) || !count_gaps(node_text(row.json), &gaps))
            return true;
    }
    size_t count = node_element_count(rows->json);
    return count < 2 || gaps.single < count || gaps.single <= 2 * gaps.longer ||
           field_fail(
               rows, PROBLEM_BAD_VALUE,
               "the rows have spaces between their symbols, as in a diagram, but each space is "
               "a hole in the map; remove the spaces and the indents, as in \"ggg\", or, if the "
               "holes are meant, write a row as a list with null for each");
}

static bool read_rows(grid_reader *reader, const field *grid)
{
    field terrain = field_member(grid, "terrain");
    field elevation = field_member(grid, "elevation");
    field normals = field_member(grid, "normals");
    size_t count;
    bool valid = read_array(&terrain, &count);
    for (size_t i = 0; valid && i < count; i++) {
        field row = field_element(&terrain, i);
        valid = grid_measure_row(reader, &row);
    }
    valid = valid && (means_its_holes(grid) || check_not_a_diagram(&terrain)) &&
            grid_begin(reader, grid) && check_rows(reader, &elevation) &&
            check_rows(reader, &normals);
    for (size_t i = 0; valid && i < count; i++) {
        field terrain_row = field_element(&terrain, i);
        field elevation_row = field_element(&elevation, i);
        field normals_row = field_element(&normals, i);
        valid = grid_place_row(reader, &terrain_row, &elevation_row) &&
                grid_place_normals(reader, &normals_row);
    }
    return valid;
}

bool apply_grid(const editor *edit, const field *grid)
{
    static const char *const known[] = {"terrain", "elevation", "normals", "corner",
                                        "coords",  "legend",    NULL};
    grid_reader reader = {.edit = edit};
    bool valid = read_object(grid, known) && read_rows(&reader, grid);
    grid_reader_free(&reader);
    return valid;
}
