/* The neighbors query: the six hexes around a hex, or its six diagonals. */
#include "query/common/reply.h"

enum {
    HEX,
    DIAGONAL
};

/* On the smallest worlds, two diagonals can be the same hex. */
static bool repeats(const hexmap_hex *hexes, size_t last)
{
    for (size_t i = 0; i < last; i++)
        if (hexmap_equal(hexes[i], hexes[last]))
            return true;
    return false;
}

static bool answer_neighbors(query_call *call)
{
    hexmap_hex center = call->in[HEX].hex;
    bool diagonal = call->in[DIAGONAL].boolean;
    hexmap_hex hexes[HEXMAP_HEXTORS];
    int hextors[HEXMAP_HEXTORS];
    size_t count = 0;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexmap_hex beside =
            diagonal ? hexmap_diagonal(center, hextor) : hexmap_neighbor(center, hextor);
        hexes[count] = call_own_hex(call, beside);
        hextors[count] = hextor;
        count +=
            call_has_hex(call, hexes[count]) && !(diagonal && call->wraps && repeats(hexes, count));
    }
    if (!call_list(call, count))
        return false;
    reply_hexes(call, hexes, count);
    reply_int32s(call, "hextors", hextors, count);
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
