/* Reads what a board says of one hex: its level, and terrains such as "woods:1;road:1:9". */
#include "format/import/property.h"
#include "format/megamek/board.h"
#include "format/parsing/lines.h"
#include "json/build.h"

static bool read_integer(text_span text, int32_t min, int32_t max, int32_t *result)
{
    char digits[32];
    double number;
    text = span_trimmed(text);
    if (text.length >= sizeof digits)
        return false;
    memcpy(digits, text.start, text.length);
    digits[text.length] = '\0';
    if (!parse_number(digits, &number) || number < min || number > max)
        return false;
    *result = (int32_t)number;
    return *result == number;
}

static bool is_named(text_span name, const char *word)
{
    return name.length == strlen(word) && memcmp(name.start, word, name.length) == 0;
}

/* The exits are left out of the name, so that every bend of a road is the same terrain. */
static bool add_terrain(board_tile *hex, text_span text, writer *name, problem *error)
{
    text_span rest = text;
    text_span kind = span_take_until(&rest, ':');
    int32_t level;
    int32_t exits = 0;
    if (kind.length == 0 ||
        !read_integer(span_take_until(&rest, ':'), -INT32_MAX, INT32_MAX, &level) ||
        (rest.length > 0 && !read_integer(rest, -INT32_MAX, INT32_MAX, &exits)))
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "\"%.*s\" is not a terrain; write NAME:LEVEL or NAME:LEVEL:EXITS, such "
                           "as woods:1",
                           (int)(text.length < 60 ? text.length : 60), text.start);
    if (is_named(kind, "road")) {
        hex->has_road = true;
        hex->gives_exits = rest.length > 0;
        hex->exits = (uint8_t)exits;
    }
    hex->has_pavement |= is_named(kind, "pavement");
    write_format(name, "%s%.*s:%d", name->length > 0 ? ";" : "", (int)kind.length, kind.start,
                 level);
    json_node *value = is_named(kind, "impassable") ? new_boolean(true) : new_integer(level);
    return node_put_by_span(hex->tile.properties, kind, value) || problem_out_of_memory(error);
}

static bool read_terrains(board_tile *hex, text_span terrains, problem *error)
{
    writer name = {0};
    bool valid = true;
    while (valid && terrains.length > 0) {
        text_span terrain = span_trimmed(span_take_until(&terrains, ';'));
        valid = terrain.length == 0 || add_terrain(hex, terrain, &name, error);
    }
    hex->tile.name = name.length == 0
                         ? "clear"
                         : node_text(new_text_from_span((text_span){name.data, name.length}));
    valid = valid && ((hex->tile.name && !name.failed) || problem_out_of_memory(error));
    writer_free(&name);
    return valid;
}

static bool read_fields(board_tile *hex, text_span text, problem *error)
{
    text_span rest = text;
    text_span level = span_take_until(&rest, '"');
    bool is_quoted = memchr(rest.start, '"', rest.length) != NULL;
    text_span terrains = span_take_until(&rest, '"');
    int32_t elevation;
    if (!is_quoted || !is_plain_text(terrains) ||
        !read_integer(level, INT16_MIN, INT16_MAX, &elevation))
        return problem_set(
            error, PROBLEM_BAD_MAP, NULL,
            "write a hex as in: hex 0101 0 \"woods:1\" \"\", with a level from %d to %d", INT16_MIN,
            INT16_MAX);
    hex->tile = (model_tile){
        .tileset = "megamek", .elevation = (int16_t)elevation, .properties = new_object()};
    return hex->tile.properties ? read_terrains(hex, terrains, error)
                                : problem_out_of_memory(error);
}

board_tile *read_board_tile(text_span text, problem *error)
{
    board_tile *hex = allocate_zeroed(1, sizeof *hex, error);
    return hex && read_fields(hex, text, error) ? hex : NULL;
}
