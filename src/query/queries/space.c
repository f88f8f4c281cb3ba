/* The centers, locate, outline and angles queries, which work with points in the layout's space. */
#include "query/common/reply.h"

enum {
    HEXES,
    POINTS,
    FROM,
    TO
};

static void reply_heights(query_call *call, const argument *list)
{
    write_open_member(call->out, "heights", '[');
    for (size_t i = 0; i < list->count; i++) {
        hexmap_hex hex = list->hexes[i];
        hexmap_cell cell = hexmap_map_cell(call->map, hex);
        if (cell.terrain == HEXMAP_NONE || !hexmap_equal(hex, call_own_hex(call, hex)))
            write_null(call->out);
        else
            write_real(call->out, hexmap_layout_height(&call->layout, cell.elevation));
    }
    write_close(call->out, ']');
}

static bool answer_centers(query_call *call)
{
    const argument *list = &call->in[HEXES];
    if (!call_list(call, list->count))
        return false;
    write_open_member(call->out, "points", '[');
    for (size_t i = 0; i < list->count; i++)
        write_point(call->out, hexmap_layout_center(&call->layout, list->hexes[i]));
    write_close(call->out, ']');
    if (call->map)
        reply_heights(call, list);
    return true;
}

const query centers_query = {
    .name = "centers",
    .summary = "Where hexes are in space.",
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The hexes to place.", .required = true,
                              .as_given = true}},
    .reply = {{"points", "Point", "The centre of each.", .depth = 1},
              {"heights", "number", "On a map, the height of each one's ground; null off it.",
               .depth = 1, .nullable = true, .optional = true}},
    .example = "{\"hexes\": [[14, 18], [15, 18]]}",
    .answer = answer_centers,
};

static bool answer_locate(query_call *call)
{
    const argument *list = &call->in[POINTS];
    if (!call_list(call, list->count))
        return false;
    write_open_member(call->out, "hexes", '[');
    for (size_t i = 0; i < list->count; i++) {
        hexmap_hex hex;
        hexmap_status status =
            call->wraps ? hexmap_wrap_locate(call->map, &call->layout, list->points[i], &hex)
                        : hexmap_layout_locate(&call->layout, list->points[i], &hex);
        bool found = status == HEXMAP_OK;
        if (!found && !call->map)
            return call_fail(call, POINTS, PROBLEM_BAD_VALUE,
                             "point %zu lies millions of hexes from the origin; check the layout",
                             i);
        if (found && call_has_hex(call, hex))
            write_hex(call->out, hex, call->coords);
        else
            write_null(call->out);
    }
    write_close(call->out, ']');
    return true;
}

const query locate_query = {
    .name = "locate",
    .summary = "Which hex each point is in.",
    .parameters = {[POINTS] = {"points", PARAMETER_POINTS, "Points in the layout's space.",
                               .required = true}},
    .reply = {{"hexes", "Hex", "The hex whose outline holds each; null off the map.", .depth = 1,
               .nullable = true}},
    .example = "{\"points\": [[800, 900], [-500, 0]]}",
    .answer = answer_locate,
};

static bool reply_rings(query_call *call, const hexmap_outline *outline)
{
    if (outline->ring_count > 0 && !call_list(call, outline->starts[outline->ring_count]))
        return false;
    write_open_member(call->out, "rings", '[');
    for (size_t i = 0; i < outline->ring_count; i++)
        write_points(call->out, &outline->corners[outline->starts[i]],
                     outline->starts[i + 1] - outline->starts[i]);
    write_close(call->out, ']');
    return true;
}

static bool answer_outline(query_call *call)
{
    const argument *list = &call->in[HEXES];
    hexmap_outline outline;
    if (!job_work(call->job, HEXMAP_HEXTORS * list->count) ||
        !call_status(call, hexmap_outline_trace(&call->layout, list->hexes, list->count, &outline)))
        return false;
    bool answered = reply_rings(call, &outline);
    hexmap_outline_free(&outline);
    return answered;
}

const query outline_query = {
    .name = "outline",
    .summary = "The borders of a set of hexes, holes included.",
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The set.", .required = true,
                              .as_given = true}},
    .reply = {{"rings", "Point",
               "Each border's corners, the first not repeated. Outer borders run "
               "counter-clockwise on screen, and holes clockwise.",
               .depth = 2}},
    .example = "{\"hexes\": [[14, 18], [15, 18]]}",
    .answer = answer_outline,
};

static bool answer_angles(query_call *call)
{
    hexmap_angles angles = hexmap_angles_between(call->in[FROM].point3, call->in[TO].point3);
    reply_angles(call, angles);
    reply_integer_if(call, "yaw16", angles.has_yaw, angles.yaw);
    reply_integer_if(call, "pitch16", angles.has_pitch, angles.pitch);
    return true;
}

const query angles_query = {
    .name = "angles",
    .summary = "Yaw and pitch from one point to another, the same on every machine.",
    .parameters = {[FROM] = {"from", PARAMETER_POINT3, "Where to look from.", .required = true},
                   [TO] = {"to", PARAMETER_POINT3, "Where to look at.", .required = true}},
    .reply = {ANGLE_MEMBERS,
              {"yaw16", "integer", "The yaw, where a full turn is 65,536.", .nullable = true},
              {"pitch16", "integer", "The pitch, in the same unit.", .nullable = true}},
    .example = "{\"from\": [0, 0, 0], \"to\": [5, -5, 2]}",
    .answer = answer_angles,
};
