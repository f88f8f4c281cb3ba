/*
 * Reads a MegaMek board: a size, then a line for each hex, row by row. Hexes go by the order of the
 * lines, since an id such as 10101 is ambiguous. Ids only show where a line is missing.
 */
#include "format/megamek/board.h"

#include "format/megamek/megamek.h"
#include "format/parsing/lines.h"

#include <stdio.h>
#include <strings.h>

enum {
    MISSING_MAX = 8 /* a board that lacks more hexes than this is taken to be damaged */
};

static const char CLEAR_HEX[] = "0 \"\"";

static bool is_blank(char character)
{
    return (uint8_t)character <= ' ';
}

static inline text_span take_word(text_span *line)
{
    const char *at = line->start;
    const char *end = at + line->length;
    while (at < end && is_blank(*at))
        at++;
    const char *start = at;
    while (at < end && !is_blank(*at))
        at++;
    *line = (text_span){at, (size_t)(end - at)};
    return (text_span){start, (size_t)(at - start)};
}

static inline bool is_keyword(text_span word, const char *keyword)
{
    return word.length == strlen(keyword) && (memcmp(word.start, keyword, strlen(keyword)) == 0 ||
                                              strncasecmp(word.start, keyword, word.length) == 0);
}

/* 0 unless the word is a whole number of at most nine digits. */
static int32_t size_in(text_span word)
{
    int32_t size = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (i == 9 || word.start[i] < '0' || word.start[i] > '9')
            return 0;
        size = 10 * size + (word.start[i] - '0');
    }
    return size;
}

/* Takes the lines up to the size. False if there is none before the first hex. */
static bool take_size(line_reader *lines, hexmap_box *box)
{
    while (lines->rest.length > 0) {
        text_span line = take_numbered_line(lines);
        text_span word = take_word(&line);
        if (is_keyword(word, "hex"))
            break;
        if (is_keyword(word, "size")) {
            int32_t columns = size_in(take_word(&line));
            *box = (hexmap_box){HEXMAP_EVEN_Q, 1, 1, columns, size_in(take_word(&line))};
            return places_in(*box) > 0;
        }
    }
    return false;
}

static inline bool set_hex(megamek_board *board, size_t index, text_span text, problem *error)
{
    uint32_t number = key_number(&board->tiles, text, error);
    if (number == 0)
        return false;
    board->grid.numbers[index] = number;
    key_entry *entry = &board->tiles.entries[number];
    if (entry->item)
        return true;
    const board_tile *tile = entry->item = read_board_tile(entry->key, error);
    board->has_roads |= tile && tile->has_road;
    return tile != NULL;
}

/* How many places after `index` the id belongs, if that is at most `spare`; otherwise 0. */
static size_t gap_before(const tile_grid *grid, size_t index, text_span id, size_t spare)
{
    for (size_t gap = 0; gap <= spare; gap++) {
        hexmap_position place =
            hexmap_to_coords(tile_grid_hex(grid, index + gap), grid->box.coords);
        char expected[24];
        snprintf(expected, sizeof expected, "%02d%02d", place.x, place.y);
        if (is_keyword(id, expected))
            return gap;
    }
    return 0;
}

/* Reads the lines after the size, leaving up to `spare` gaps, and counts the hexes. */
static bool read_hexes(megamek_board *board, line_reader lines, size_t spare, size_t *count,
                       problem *error)
{
    size_t index = 0;
    for (*count = 0; lines.rest.length > 0;) {
        text_span line = take_numbered_line(&lines);
        text_span word = take_word(&line);
        if (is_keyword(word, "hex")) {
            text_span id = take_word(&line);
            size_t gap = spare > 0 ? gap_before(&board->grid, index, id, spare) : 0;
            index += gap;
            spare -= gap;
            if (index == places_in(board->grid.box))
                return problem_set(error, PROBLEM_BAD_MAP, NULL,
                                   "line %zu: there are more hexes than the size, %d x %d, has "
                                   "room for; correct the size",
                                   lines.number, board->grid.box.columns, board->grid.box.rows);
            if (!set_hex(board, index++, line, error))
                return blame_line(error, lines.number);
            ++*count;
        } else if (is_keyword(word, "option") &&
                   is_keyword(take_word(&line), "exit_roads_to_pavement")) {
            board->roads_join_pavement = !is_keyword(take_word(&line), "false");
        } else if (is_keyword(word, "end")) {
            return true;
        }
    }
    return index == places_in(board->grid.box) ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "the board is cut off after %zu hexes; save it again from MegaMek", *count);
}

/* MegaMek makes a hex that has no line clear ground, at level 0. */
static bool fill_gaps(megamek_board *board, line_reader lines, size_t count, problem *error)
{
    size_t places = places_in(board->grid.box);
    board->missing = places - count;
    if (board->missing > MISSING_MAX)
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "the board has %zu hexes, and its size calls for %zu; correct the size, "
                           "or save it again from MegaMek",
                           count, places);
    memset(board->grid.numbers, 0, places * sizeof *board->grid.numbers);
    bool valid = read_hexes(board, lines, board->missing, &count, error);
    for (size_t i = places; valid && i-- > 0;) {
        if (board->grid.numbers[i] == 0) {
            board->first_missing = i;
            valid = set_hex(board, i, (text_span){CLEAR_HEX, strlen(CLEAR_HEX)}, error);
        }
    }
    return valid;
}

static bool read_lines(megamek_board *board, line_reader lines, problem *error)
{
    *board = (megamek_board){.tiles.contents = "kinds of hex", .roads_join_pavement = true};
    if (!take_size(&lines, &board->grid.box))
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "is not a MegaMek board, which has a line such as \"size 16 17\" before "
                           "its hexes; save it from MegaMek's editor");
    size_t count;
    return tile_grid_allocate(&board->grid, error) && read_hexes(board, lines, 0, &count, error) &&
           (count == places_in(board->grid.box) || fill_gaps(board, lines, count, error));
}

static void *parse(text_span text, problem *error)
{
    megamek_board *board = allocate_zeroed(1, sizeof *board, error);
    return board && read_lines(board, lines_of(text), error) ? board : NULL;
}

static bool recognizes(const map_source *source, text_span text)
{
    (void)source;
    line_reader lines = lines_of(text);
    hexmap_box box;
    return take_size(&lines, &box) && memmem(lines.rest.start, lines.rest.length, "hex", 3);
}

static bool read_board(map_model *model, void *parsed)
{
    megamek_board *board = model->content = parsed;
    model->settings = hexmap_settings_defaults(HEXMAP_EVEN_Q);
    if (board->missing > 0) {
        hexmap_position place =
            hexmap_to_coords(tile_grid_hex(&board->grid, board->first_missing), HEXMAP_EVEN_Q);
        say_note(model->source,
                 "the board lacks %zu of its hexes, first [%d, %d]; as in MegaMek, such a hex is "
                 "clear, at level 0",
                 board->missing, place.x, place.y);
    }
    return model_add_grid(model, "terrain", &board->grid) != NULL;
}

static bool describe_tile(const map_model *model, const model_layer *layer, uint32_t number,
                          model_tile *tile)
{
    (void)layer;
    const megamek_board *board = model->content;
    const board_tile *known = board->tiles.entries[number].item;
    *tile = known->tile;
    tile->id = number;
    return true;
}

const map_reader megamek_reader = {.name = "MegaMek",
                                   .has_no_costs = true,
                                   .parse = parse,
                                   .recognizes = recognizes,
                                   .read = read_board,
                                   .decode_chunk = tile_grid_decode,
                                   .describe_tile = describe_tile,
                                   .list_objects = list_board_roads};
