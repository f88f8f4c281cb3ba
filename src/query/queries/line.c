/* The line query: the hexes on a straight line. */
#include "query/common/reply.h"

enum {
    FROM,
    TO
};

static bool answer_line(query_call *call)
{
    size_t count = hexmap_line_size(call->in[FROM].hex, call->in[TO].hex);
    hexmap_hex *hexes = NULL;
    if (!call_list(call, count) || !(hexes = call_allocate(call, count, sizeof *hexes)))
        return false;
    hexmap_line_fill(call->in[FROM].hex, call->in[TO].hex, hexes);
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
