/* The line query: the hexes on a straight line. */
#include "query/common/reply.h"

enum {
    FROM,
    TO
};

static bool answer_line(query_call *call)
{
    hexmap_hex from = call->in[FROM].hex;
    hexmap_hex to = call_nearest(call, from, call->in[TO].hex);
    size_t count = hexmap_line_size(from, to);
    hexmap_hex *hexes = NULL;
    if (!call_list(call, count) || !(hexes = call_allocate(call, count, sizeof *hexes)))
        return false;
    hexmap_line_fill(from, to, hexes);
    for (size_t i = 0; call->wraps && i < count; i++)
        hexes[i] = call_own_hex(call, hexes[i]);
    reply_hexes(call, hexes, count);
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
