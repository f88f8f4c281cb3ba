/* Queries about hexes as places on a grid. */
#include "query/call.h"

enum {
    FROM,
    TO,
    HEX,
    DIAGONAL,
    HEXES,
    CENTER,
    MIRROR,
    ROTATE,
    INTO
};

static bool answer_range(query_call *call)
{
    reply_integer(call, "range", hexmap_range(call->in[FROM].hex, call->in[TO].hex));
    return true;
}

const query range_query = {
    .name = "range",
    .summary = "The distance between two hexes.",
    .parameters = {[FROM] = HEX_ON_MAP("from", "Where to measure from."),
                   [TO] = HEX_ON_MAP("to", "Where to measure to.")},
    .reply = {{"range", "integer", .summary = "The distance in steps."}},
    .example = "{\"from\": [14, 18], \"to\": [17, 13]}",
    .answer = answer_range,
};

static bool answer_hextor(query_call *call)
{
    reply_bearing(call, hexmap_hextor(call->in[FROM].hex, call->in[TO].hex));
    return true;
}

const query hextor_query = {
    .name = "hextor",
    .summary = "Which of the six facings points most nearly from one hex to another.",
    .parameters = {[FROM] = HEX_ON_MAP("from", "Where to look from."),
                   [TO] = HEX_ON_MAP("to", "Where to look at.")},
    .reply = {BEARING_MEMBERS},
    .example = "{\"from\": [14, 18], \"to\": [17, 13]}",
    .answer = answer_hextor,
};

static bool answer_neighbors(query_call *call)
{
    hexmap_hex center = call->in[HEX].hex;
    hexmap_hex hexes[HEXMAP_HEXTORS];
    int hextors[HEXMAP_HEXTORS];
    size_t count = 0;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexes[count] = call->in[DIAGONAL].boolean ? hexmap_diagonal(center, hextor)
                                                  : hexmap_neighbor(center, hextor);
        hextors[count] = hextor;
        count += call_has_hex(call, hexes[count]);
    }
    if (!call_list(call, count))
        return false;
    reply_hexes(call, "hexes", hexes, count);
    write_key(call->out, "hextors");
    write_open(call->out, '[');
    for (size_t i = 0; i < count; i++)
        write_integer(call->out, hextors[i]);
    write_close(call->out, ']');
    return true;
}

const query neighbors_query = {
    .name = "neighbors",
    .summary = "The hexes around a hex.",
    .parameters = {[HEX] = HEX_ON_MAP("hex", "The hex in the middle."),
                   [DIAGONAL] = {"diagonal", PARAMETER_BOOLEAN,
                                 .summary = "List the diagonals instead: diagonal k is step k "
                                            "plus step k + 1."}},
    .reply = {{"hexes", "Hex", "In the order of their hextors.", .depth = 1},
              {"hextors", "integer", "The hextor of each.", .depth = 1}},
    .example = "{\"hex\": [14, 18]}",
    .answer = answer_neighbors,
};

static bool answer_line(query_call *call)
{
    size_t count = hexmap_line_size(call->in[FROM].hex, call->in[TO].hex);
    hexmap_hex *hexes = NULL;
    if (!call_list(call, count) || !(hexes = call_allocate(call, count, sizeof *hexes)))
        return false;
    hexmap_line_fill(call->in[FROM].hex, call->in[TO].hex, hexes);
    reply_hexes(call, "hexes", hexes, count);
    return true;
}

const query line_query = {
    .name = "line",
    .summary = "The straight line of hexes between two, the same in both directions.",
    .parameters = {[FROM] = {"from", PARAMETER_HEX, "The first hex.", .required = true},
                   [TO] = {"to", PARAMETER_HEX, "The last hex.", .required = true}},
    .reply = {{"hexes", "Hex", "Range + 1 neighbouring hexes.", .depth = 1}},
    .example = "{\"from\": [14, 18], \"to\": [18, 16]}",
    .answer = answer_line,
};

static bool answer_transform(query_call *call)
{
    const argument *list = &call->in[HEXES];
    if (!call_list(call, list->count))
        return false;
    hexmap_hex center = call->in[CENTER].hex;
    int turns = (int)(call->in[ROTATE].integer % HEXMAP_HEXTORS);
    for (size_t i = 0; i < list->count; i++) {
        hexmap_hex hex = list->hexes[i];
        if (call->in[MIRROR].given)
            hex = hexmap_mirror(hex, center, (hexmap_axis)call->in[MIRROR].choice);
        list->hexes[i] = hexmap_rotate(hex, center, turns);
    }
    reply_hexes(call, "hexes", list->hexes, list->count);
    return true;
}

static const char *const axis_names[] = {
    [HEXMAP_AXIS_Q] = "q", [HEXMAP_AXIS_R] = "r", [HEXMAP_AXIS_S] = "s", NULL};

const query transform_query = {
    .name = "transform",
    .summary = "Mirrors hexes, then turns them.",
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The hexes to move.", .required = true},
                   [CENTER] = {"center", PARAMETER_HEX,
                               .summary = "The hex that stays still; the origin by default."},
                   [MIRROR] = {"mirror", PARAMETER_CHOICE,
                               "The cube coordinate to keep; the other two swap.",
                               .choices = axis_names},
                   [ROTATE] = {"rotate", PARAMETER_INTEGER,
                               "Sixths of a turn, counter-clockwise on screen.", .min = -1000000,
                               .max = 1000000}},
    .reply = {{"hexes", "Hex", "Where each one went.", .depth = 1}},
    .example = "{\"hexes\": [[15, 18], [16, 18]], \"center\": [14, 18], \"rotate\": 1}",
    .answer = answer_transform,
};

static bool answer_convert(query_call *call)
{
    const argument *list = &call->in[HEXES];
    if (!call_list(call, list->count))
        return false;
    call->coords = call->in[INTO].coords;
    reply_hexes(call, "hexes", list->hexes, list->count);
    return true;
}

const query convert_query = {
    .name = "convert",
    .summary = "Writes hexes in another coordinate system.",
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The hexes, in coords.", .required = true},
                   [INTO] = {"into", PARAMETER_COORDS, "The system to write them in.",
                             .required = true}},
    .reply = {{"hexes", "Hex", "The same hexes, in that system.", .depth = 1}},
    .example = "{\"hexes\": [[14, 18], [3, 5]], \"into\": \"cube\"}",
    .answer = answer_convert,
};
