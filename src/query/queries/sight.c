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
    STRICT,
    MAX_COVER,
    TRACE
};

/* clang-format off */
#define SIGHT_PARAMETERS \
    [TARGET] = {"target", PARAMETER_INTEGER, \
                "The target's levels above the ground; by default the map's eye.", \
                .max = HEXMAP_HEIGHT_MAX}, \
    [OPAQUE] = {"opaque", PARAMETER_HEXES, .summary = "More hexes that block: smoke, units."}, \
    [STRICT] = {"strict", PARAMETER_BOOLEAN, \
                .summary = "Whether a line that grazes an obstacle is blocked."}, \
    [MAX_COVER] = {"max_cover", PARAMETER_INTEGER, \
                   "The most cover that a clear line may have; by default the map's, if any.", \
                   .max = INT32_MAX}
/* clang-format on */

/* Of a list of eyes, the sight gets the lowest. */
static bool read_sight(query_call *call, hexmap_sight *sight)
{
    const argument *in = call->in;
    *sight = hexmap_sight_defaults(call->map);
    if (in[EYE].given)
        sight->eye = in[EYE].is_list ? HEXMAP_HEIGHT_MAX : (int32_t)in[EYE].integer;
    for (size_t i = 0; in[EYE].is_list && i < in[EYE].count; i++)
        if (in[EYE].integers[i] < sight->eye)
            sight->eye = in[EYE].integers[i];
    if (in[TARGET].given)
        sight->target = (int32_t)in[TARGET].integer;
    if (in[MAX_COVER].given) {
        sight->has_max_cover = true;
        sight->max_cover = (int32_t)in[MAX_COVER].integer;
    }
    sight->opaque = in[OPAQUE].hexes;
    sight->opaque_count = in[OPAQUE].count;
    sight->strict = in[STRICT].boolean;
    return sight->eye > 0 || sight->target > 0 ||
           call_fail(call, EYE, PROBLEM_BAD_VALUE,
                     "with eye and target both 0 the ground hides everything; raise one of them");
}

static void write_obstacle(query_call *call, hexmap_obstacle obstacle)
{
    /* A shot outside the arc is drawn as stopped where it starts. */
    KEEP_RESULT(call, stopped_at,
                obstacle.cause == HEXMAP_CAUSE_ARC ? &obstacle.before : &obstacle.hex, 1);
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

/* Writes a terrain's or a barrier's name, or null for HEXMAP_NONE. */
static bool write_name_or_null(query_call *call, hexmap_kind kind, hexmap_id id)
{
    if (id != HEXMAP_NONE)
        return reply_name(call, hexmap_map_label(call->map, kind, id));
    write_null(call->out);
    return true;
}

/* `chain` is unbroken, even where it crosses the seam of a map that wraps. */
static bool write_side(query_call *call, const hexmap_hex *chain, size_t count)
{
    writer *out = call->out;
    bool is_written = true;
    write_open(out, '{');
    write_open_member(out, "hexes", '[');
    for (size_t i = 0; i < count; i++)
        write_hex(out, call_own_hex(call, chain[i]), call->coords);
    write_close(out, ']');

    write_open_member(out, "terrains", '[');
    for (size_t i = 0; i < count && is_written; i++)
        is_written =
            write_name_or_null(call, HEXMAP_TERRAINS, hexmap_map_cell(call->map, chain[i]).terrain);
    write_close(out, ']');

    write_open_member(out, "elevations", '[');
    for (size_t i = 0; i < count; i++) {
        hexmap_cell cell = hexmap_map_cell(call->map, chain[i]);
        if (cell.terrain == HEXMAP_NONE)
            write_null(out);
        else
            write_integer(out, cell.elevation);
    }
    write_close(out, ']');

    write_open_member(out, "barriers", '[');
    write_null(out);
    for (size_t i = 1; i < count && is_written; i++) {
        int back = hexmap_hextor(chain[i], chain[i - 1]).hextor;
        is_written =
            write_name_or_null(call, HEXMAP_BARRIERS, hexmap_map_edge(call->map, chain[i], back));
    }
    write_close(out, ']');
    write_close(out, '}');
    return is_written;
}

static bool reply_sides(query_call *call, hexmap_hex from, hexmap_hex to)
{
    static const hexmap_side sides[] = {HEXMAP_SIDE_LEFT, HEXMAP_SIDE_RIGHT};
    hexmap_hex *chain = call_allocate(call, 2 * (size_t)hexmap_range(from, to) + 1, sizeof *chain);
    if (!chain)
        return false;
    write_open_member(call->out, "sides", '[');
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        size_t count = hexmap_trace(from, to, sides[i], chain);
        if (!call_list(call, count) || !write_side(call, chain, count))
            return false;
    }
    write_close(call->out, ']');
    return true;
}

static bool answer_line_of_fire(query_call *call)
{
    static const parameter_limit limit = SETTING_LIMIT(fire_range, "max-fire-range");
    hexmap_hex from = call->in[FROM].hex;
    hexmap_hex to = call->in[TO].hex;
    int32_t range = hexmap_range(from, call_nearest(call, from, to));
    hexmap_sight sight;
    hexmap_shot shot;
    hexmap_area arc = hexmap_area_disk(from, range);
    if (!call_check_limit(call, TO, "a range", range, limit) || !call_cone(call, FACING, &arc) ||
        !read_sight(call, &sight) || !job_work(call->job, (uint64_t)range) ||
        !call_status(
            call, hexmap_line_of_fire_in(call->map, &arc, to, &sight, call->job->scratch, &shot)))
        return false;

    KEEP_RESULT(call, aimed_at, &shot.aimed_at, 1);
    reply_boolean(call, "clear", shot.clear);
    write_key(call->out, "blocked_by");
    if (shot.clear)
        write_null(call->out);
    else
        write_obstacle(call, shot.blocked_by);
    reply_integer_if(call, "cover", shot.clear, shot.cover);
    reply_integer(call, "range", shot.range);
    reply_bearing(call, shot.bearing);
    reply_angles(call, hexmap_aim(call->map, from, shot.aimed_at, &sight, &call->layout));
    return !call->in[TRACE].boolean || reply_sides(call, from, shot.aimed_at);
}

const query line_of_fire_query = {
    .name = "line-of-fire",
    .summary = "Whether one hex can see another and, if not, what is in the way.",
    .needs_map = true,
    .parameters = {[FROM] = HEX_ON_MAP("from", "The shooter's hex."),
                   [TO] = HEX_ON_MAP("to", "The target's hex."),
                   [FACING] = FACING_PARAMETER,
                   [ARC] = ARC_PARAMETER,
                   [EYE] = {"eye", PARAMETER_INTEGER,
                            "The eye's levels above the ground; by default the map's eye.",
                            .max = HEXMAP_HEIGHT_MAX},
                   SIGHT_PARAMETERS,
                   [TRACE] = {"trace", PARAMETER_BOOLEAN,
                              .summary = "Whether to list all that the line crosses."}},
    .reply = {{"clear", "boolean", .summary = "Whether the target can be seen."},
              {"blocked_by", "Obstacle", "The first thing in the way.", .nullable = true},
              {"cover", "integer",
               "The least cover of a clear side, or the greater if strict; null if not clear.",
               .nullable = true},
              {"range", "integer", .summary = "The distance in steps."},
              BEARING_MEMBERS,
              ANGLE_MEMBERS,
              {"sides", "Side", "With trace: the left side, then the right.", .depth = 1,
               .optional = true}},
    .example = "{\"from\": [22, 18], \"to\": [28, 16]}",
    .answer = answer_line_of_fire,
};

static bool read_viewers(const query_call *call, hexmap_viewers *viewers)
{
    const argument *in = call->in;
    hexmap_area cone = {0};
    if (!call_check_beside(call, RADIUS, in[FROM].count, "viewer") ||
        !call_check_beside(call, EYE, in[FROM].count, "viewer") ||
        !call_check_beside(call, FACING, in[FROM].count, "viewer") ||
        !call_cone(call, FACING, &cone))
        return false;
    *viewers = (hexmap_viewers){.hexes = in[FROM].hexes,
                                .count = in[FROM].count,
                                .radius = in[RADIUS].is_list ? 0 : (int32_t)in[RADIUS].integer,
                                .facing = cone.facing,
                                .arc = cone.arc,
                                .half_facing = cone.half_facing,
                                .radii = in[RADIUS].is_list ? in[RADIUS].integers : NULL,
                                .eyes = in[EYE].is_list ? in[EYE].integers : NULL,
                                .facings = in[FACING].is_list ? in[FACING].reals : NULL};
    return true;
}

static bool answer_view(query_call *call)
{
    hexmap_viewers viewers;
    hexmap_sight sight;
    hexmap_seen seen;
    if (!read_viewers(call, &viewers) || !read_sight(call, &sight) ||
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
    .parameters =
        {[FROM] = {"from", PARAMETER_HEXES, "Where the viewers stand.", .required = true,
                   .on_map = true},
         [RADIUS] = {"radius", PARAMETER_INTEGER,
                     "How far they see: one for all, or a list beside from.", .required = true,
                     .or_list = true, .limit = VIEW_RADIUS_LIMIT},
         [FACING] =
             {"facing", PARAMETER_CONE_FACING,
              "The hextor that their cones point along, or a list beside from; a half is a corner.",
              .or_list = true},
         [ARC] = ARC_PARAMETER,
         [EYE] = {"eye", PARAMETER_INTEGER,
                  "Their eyes' levels above the ground, or a list beside from; by default the "
                  "map's eye.",
                  .or_list = true, .max = HEXMAP_HEIGHT_MAX},
         SIGHT_PARAMETERS},
    .reply = {{"hexes", "Hex", "Each hex to which some viewer has a clear line of fire, once.",
               .depth = 1}},
    .example = "{\"from\": [[21, 18]], \"radius\": 2, \"facing\": 3, \"arc\": 120}",
    .answer = answer_view,
};
