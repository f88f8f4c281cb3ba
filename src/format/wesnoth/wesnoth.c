/*
 * Reads a Wesnoth map: lines of cells between commas, inside a border that is one hex wide. A cell
 * is a terrain code, such as Gs^Fp, after any names of places, such as the 1 of "1 Kh".
 */
#include "format/wesnoth/wesnoth.h"

#include "format/parsing/key_table.h"
#include "format/parsing/lines.h"
#include "format/parsing/tile_grid.h"
#include "json/build.h"

enum {
    CODE_PART_MAX = 4 /* characters in a base or an overlay */
};

typedef struct wesnoth_cell {
    text_span names; /* with spaces between them */
    const char *code;
    text_span base, overlay;
    bool is_off_map;
} wesnoth_cell;

typedef struct wesnoth_map {
    tile_grid grid;
    key_table cells; /* of wesnoth_cell, by the text between the commas */
    bool has_names;
} wesnoth_map;

/* Passes over blank lines, and an old file's settings, such as usage=map. Empty at the end. */
static text_span take_row(line_reader *lines)
{
    while (lines->rest.length > 0) {
        text_span line = span_trimmed(take_numbered_line(lines));
        bool is_setting =
            memchr(line.start, '=', line.length) && !memchr(line.start, ',', line.length);
        if (line.length > 0 && !is_setting)
            return line;
    }
    return lines->rest;
}

static size_t count_cells(text_span row)
{
    size_t count = 1;
    for (size_t i = 0; i < row.length; i++)
        count += row.start[i] == ',';
    return count;
}

static bool is_code_part(text_span part)
{
    for (size_t i = 0; i < part.length; i++)
        if (part.start[i] <= ' ' || part.start[i] > '~' || strchr("^\"'*;=", part.start[i]))
            return false;
    return part.length > 0 && part.length <= CODE_PART_MAX;
}

/* Sets all but the code. False if the text is not a cell. */
static bool split_cell(text_span text, wesnoth_cell *cell)
{
    text = span_trimmed(text);
    const char *space = memrchr(text.start, ' ', text.length);
    cell->names = (text_span){text.start, space ? (size_t)(space + 1 - text.start) : 0};
    cell->overlay = (text_span){text.start + cell->names.length, text.length - cell->names.length};
    bool has_overlay = memchr(cell->overlay.start, '^', cell->overlay.length) != NULL;
    cell->base = span_take_until(&cell->overlay, '^');
    return is_plain_text(cell->names) && is_code_part(cell->base) &&
           (!has_overlay || is_code_part(cell->overlay));
}

static bool read_cell(wesnoth_map *map, key_entry *entry, problem *error)
{
    wesnoth_cell *cell = entry->item = allocate_zeroed(1, sizeof *cell, error);
    if (!cell)
        return false;
    if (!split_cell(entry->key, cell))
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "\"%.40s\" is not a Wesnoth terrain code; write one such as Gg or "
                           "Gs^Fp between each two commas",
                           span_trimmed(entry->key).start);
    const char *end = cell->overlay.start + cell->overlay.length;
    cell->code =
        arena_format(current_arena, "%.*s", (int)(end - cell->base.start), cell->base.start);
    if (!cell->code)
        return problem_out_of_memory(error);
    cell->is_off_map = strcmp(cell->code, "_off^_usr") == 0;
    map->has_names |= cell->names.length > 0;
    return true;
}

/* Gives the cell's number in the table. 0 on failure. */
static inline uint32_t number_cell(wesnoth_map *map, text_span text, problem *error)
{
    uint32_t number = key_number(&map->cells, text, error);
    bool is_new = number > 0 && !map->cells.entries[number].item;
    return is_new && !read_cell(map, &map->cells.entries[number], error) ? 0 : number;
}

/* The border is checked like the rest, but not kept. False too if the row's length is wrong. */
static bool read_cells(wesnoth_map *map, text_span text, int32_t row, problem *error)
{
    hexmap_box box = map->grid.box;
    bool is_border = row < 1 || row > box.rows;
    uint32_t *kept =
        is_border ? NULL
                  : &map->grid.numbers[tile_grid_index(&map->grid, (hexmap_position){1, row, 0})];
    if (!number_cell(map, span_take_until(&text, ','), error))
        return false;
    for (int32_t column = 0; column < box.columns; column++) {
        uint32_t number = number_cell(map, span_take_until(&text, ','), error);
        if (number == 0)
            return false;
        const wesnoth_cell *cell = map->cells.entries[number].item;
        if (kept && !cell->is_off_map)
            kept[column] = number;
    }
    return count_cells(text) == 1 && number_cell(map, text, error) > 0;
}

static bool read_row(wesnoth_map *map, text_span text, int32_t row, problem *error)
{
    if (read_cells(map, text, row, error))
        return true;
    int32_t wanted = map->grid.box.columns + 2;
    if (count_cells(text) != (size_t)wanted)
        problem_set(error, PROBLEM_BAD_MAP, NULL,
                    "this row has %zu terrain codes, and the first has %d; make all rows "
                    "equally long",
                    count_cells(text), wanted);
    return false;
}

static bool measure(line_reader lines, hexmap_box *box, problem *error)
{
    int32_t columns = (int32_t)count_cells(take_row(&lines));
    int32_t rows = 1;
    while (take_row(&lines).length > 0)
        rows++;
    *box = (hexmap_box){HEXMAP_EVEN_Q, 1, 1, columns - 2, rows - 2};
    return (columns > 2 && rows > 2) ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "is not a Wesnoth map, which has at least 3 rows of 3 terrain codes between "
                       "commas, since the outer ring is a border; save it from Wesnoth's editor");
}

static void *parse(text_span text, problem *error)
{
    line_reader lines = lines_of(text);
    wesnoth_map *map = allocate_zeroed(1, sizeof *map, error);
    if (!map || !measure(lines, &map->grid.box, error) || !tile_grid_allocate(&map->grid, error))
        return NULL;
    map->cells.contents = "terrain codes";
    for (int32_t row = 0; row < map->grid.box.rows + 2; row++) {
        if (!read_row(map, take_row(&lines), row, error)) {
            blame_line(error, lines.number);
            return NULL;
        }
    }
    return map;
}

static bool is_row_of_codes(text_span row)
{
    size_t count = count_cells(row);
    for (size_t i = 0; i < count; i++) {
        wesnoth_cell cell;
        if (!split_cell(span_take_until(&row, ','), &cell) || cell.base.length < 2 ||
            !strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", cell.base.start[0]))
            return false;
    }
    return count > 2;
}

/* Other programs write .map files too. One row is no proof, since it may be a table's headings. */
static bool recognizes(const map_source *source, text_span text)
{
    (void)source;
    line_reader lines = lines_of(text);
    text_span first = take_row(&lines);
    return is_row_of_codes(first) && is_row_of_codes(take_row(&lines));
}

static bool read_map(map_model *model, void *parsed)
{
    wesnoth_map *map = model->content = parsed;
    model->settings = hexmap_settings_defaults(HEXMAP_EVEN_Q);
    return model_add_grid(model, "terrain", &map->grid) != NULL;
}

static bool describe_tile(const map_model *model, const model_layer *layer, uint32_t number,
                          model_tile *tile)
{
    (void)layer;
    const wesnoth_map *map = model->content;
    const wesnoth_cell *cell = map->cells.entries[number].item;
    *tile = (model_tile){.tileset = "wesnoth",
                         .id = number,
                         .name = cell->code,
                         .properties = OBJECT_OF({"base", new_text_from_span(cell->base)})};
    return (tile->properties &&
            (cell->overlay.length == 0 ||
             node_put(tile->properties, "overlay", new_text_from_span(cell->overlay)))) ||
           problem_out_of_memory(model->error);
}

static bool list_objects(const map_model *model, object_sink sink)
{
    const wesnoth_map *map = model->content;
    model_object marker = {0};
    for (size_t i = 0; map->has_names && i < places_in(map->grid.box); i++) {
        const wesnoth_cell *cell = map->cells.entries[map->grid.numbers[i]].item;
        for (text_span names = cell ? cell->names : (text_span){0}; names.length > 0;) {
            text_span name = span_trimmed(span_take_until(&names, ' '));
            if (name.length == 0)
                continue;
            marker.id++;
            marker.name = node_text(new_text_from_span(name));
            marker.position =
                hexmap_layout_center(&model->settings.layout, tile_grid_hex(&map->grid, i));
            if (!marker.name)
                return problem_out_of_memory(model->error);
            if (!sink.take(sink.context, model->bottom, &marker))
                return false;
        }
    }
    return true;
}

const map_reader wesnoth_reader = {.name = "Wesnoth",
                                   .has_no_costs = true,
                                   .parse = parse,
                                   .recognizes = recognizes,
                                   .read = read_map,
                                   .decode_chunk = tile_grid_decode,
                                   .describe_tile = describe_tile,
                                   .list_objects = list_objects};
