/* The line-of-fire and view queries: what can be seen from where. */
#include "query/common/reply.h"

enum {
    FROM,
    TO,
    RADIUS,
    FACING,
    ARC,
    EYE,
    TARGET,
    OPAQUE,
    STRICT
};

/* clang-format off */
#define SIGHT_PARAMETERS \
    [EYE] = {"eye", PARAMETER_INTEGER, \
             "The eye's levels above the ground; by default the map's eye.", \
             .max = HEXMAP_HEIGHT_MAX}, \
    [TARGET] = {"target", PARAMETER_INTEGER, \
                "The target's levels above the ground; by default the map's eye.", \
                .max = HEXMAP_HEIGHT_MAX}, \
    [OPAQUE] = {"opaque", PARAMETER_HEXES, .summary = "More hexes that block: smoke, units."}, \
    [STRICT] = {"strict", PARAMETER_BOOLEAN, \
                .summary = "Whether a line that grazes an obstacle is blocked."}
/* clang-format on */

static bool read_sight(query_call *call, hexmap_sight *sight)
{
    const argument *in = call->in;
    *sight = hexmap_sight_defaults(call->map);
    if (in[EYE].given)
        sight->eye = (int32_t)in[EYE].integer;
    if (in[TARGET].given)
        sight->target = (int32_t)in[TARGET].integer;
    sight->opaque = in[OPAQUE].hexes;
    sight->opaque_count = in[OPAQUE].count;
    sight->strict = in[STRICT].boolean;
    return sight->eye > 0 || sight->target > 0 ||
           call_fail(call, EYE, PROBLEM_BAD_VALUE,
                     "with eye and target both 0 the ground hides everything; raise one of them");
}

static void write_obstacle(query_call *call, hexmap_obstacle obstacle)
{
    KEEP_RESULT(call, stopped_at, &obstacle.hex, 1);
    write_open(call->out, '{');
    write_key(call->out, "hex");
    write_hex(call->out, obstacle.hex, call->coords);
    write_key(call->out, "cause");
    write_string(call->out, hexmap_cause_name(obstacle.cause));
    if (obstacle.cause == HEXMAP_CAUSE_BARRIER) {
        write_key(call->out, "between");
        write_hexes(call->out, (hexmap_hex[]){obstacle.before, obstacle.hex}, 2, call->coords);
    }
    write_close(call->out, '}');
}

static bool answer_line_of_fire(query_call *call)
{
    static const parameter_limit limit = {"max-fire-range", offsetof(query_limits, fire_range)};
    hexmap_hex from = call->in[FROM].hex;
    hexmap_hex to = call->in[TO].hex;
    int32_t range = hexmap_range(from, to);
    hexmap_sight sight;
    hexmap_shot shot;
    if (!call_check_limit(call, TO, "a range", range, limit) || !read_sight(call, &sight) ||
        !job_work(call->job, (uint64_t)range) ||
        !call_status(call,
                     hexmap_line_of_fire(call->map, from, to, &sight, call->job->scratch, &shot)))
        return false;

    reply_boolean(call, "clear", shot.clear);
    write_key(call->out, "blocked_by");
    if (shot.clear)
        write_null(call->out);
    else
        write_obstacle(call, shot.blocked_by);
    reply_integer(call, "range", shot.range);
    reply_bearing(call, shot.bearing);
    reply_angles(call, hexmap_aim(call->map, from, to, &sight, &call->layout));
    return true;
}

const query line_of_fire_query = {
    .name = "line-of-fire",
    .summary = "Whether one hex can see another and, if not, what is in the way.",
    .needs_map = true,
    .parameters = {[FROM] = HEX_ON_MAP("from", "The shooter's hex."),
                   [TO] = HEX_ON_MAP("to", "The target's hex."),
                   SIGHT_PARAMETERS},
    .reply = {{"clear", "boolean", .summary = "Whether the target can be seen."},
              {"blocked_by", "Obstacle", "The first thing in the way.", .nullable = true},
              {"range", "integer", .summary = "The distance in steps."},
              BEARING_MEMBERS,
              ANGLE_MEMBERS},
    .example = "{\"from\": [22, 18], \"to\": [28, 16]}",
    .answer = answer_line_of_fire,
};

static bool answer_view(query_call *call)
{
    const argument *in = call->in;
    hexmap_viewers viewers =
        hexmap_viewers_at(in[FROM].hexes, in[FROM].count, (int32_t)in[RADIUS].integer);
    hexmap_sight sight;
    hexmap_seen seen;
    if (!call_cone(call, FACING, &viewers.facing, &viewers.arc) || !read_sight(call, &sight) ||
        !call_status(call, hexmap_view(call->map, &viewers, &sight, call->job->scratch, &seen)) ||
        !call_list(call, seen.count))
        return false;
    reply_hexes(call, seen.hexes, seen.count);
    return true;
}

const query view_query = {
    .name = "view",
    .summary = "The field of view of one unit, or of a whole team.",
    .needs_map = true,
    .parameters = {[FROM] = {"from", PARAMETER_HEXES, "Where the viewers stand.", .required = true,
                             .on_map = true},
                   [RADIUS] = {"radius", PARAMETER_INTEGER, "How far they see.", .required = true,
                               LIMITED_BY(view_radius, "max-view-radius")},
                   [FACING] = FACING_PARAMETER,
                   [ARC] = ARC_PARAMETER,
                   SIGHT_PARAMETERS},
    .reply = {{"hexes", "Hex", "Each hex to which some viewer has a clear line of fire, once.",
               .depth = 1}},
    .example = "{\"from\": [[21, 18]], \"radius\": 2, \"facing\": 3, \"arc\": 120}",
    .answer = answer_view,
};
