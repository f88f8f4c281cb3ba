/* The range and hextor queries: how far one hex is from another, and which way. */
#include "query/common/reply.h"

enum {
    FROM,
    TO
};

static bool answer_range(query_call *call)
{
    hexmap_hex from = call->in[FROM].hex;
    reply_integer(call, "range", hexmap_range(from, call_nearest(call, from, call->in[TO].hex)));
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
    hexmap_hex from = call->in[FROM].hex;
    reply_bearing(call, hexmap_hextor(from, call_nearest(call, from, call->in[TO].hex)));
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
