/* The transform and convert queries, which turn one list of hexes into another. */
#include "query/common/reply.h"

enum {
    HEXES,
    CENTER,
    MIRROR,
    ROTATE,
    INTO
};

static bool answer_transform(query_call *call)
{
    const argument *list = &call->in[HEXES];
    if (!call_list(call, list->count))
        return false;
    hexmap_hex center = call->in[CENTER].hex;
    int turns = (int)(call->in[ROTATE].integer % HEXMAP_HEXTORS);
    hexmap_hex *moved = call_allocate(call, list->count, sizeof *moved);
    if (!moved)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        hexmap_hex hex = call_nearest(call, center, list->hexes[i]);
        if (call->in[MIRROR].given)
            hex = hexmap_mirror(hex, center, (hexmap_axis)call->in[MIRROR].choice);
        moved[i] = call_own_hex(call, hexmap_rotate(hex, center, turns));
    }
    reply_hexes(call, moved, list->count);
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
    reply_hexes(call, list->hexes, list->count);
    return true;
}

const query convert_query = {
    .name = "convert",
    .summary = "Writes hexes in another coordinate system.",
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The hexes, in coords.", .required = true,
                              .as_given = true},
                   [INTO] = {"into", PARAMETER_COORDS, "The system to write them in.",
                             .required = true}},
    .reply = {{"hexes", "Hex", "The same hexes, in that system.", .depth = 1}},
    .example = "{\"hexes\": [[14, 18], [3, 5]], \"into\": \"cube\"}",
    .answer = answer_convert,
};
