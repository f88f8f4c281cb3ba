#include "query/call.h"

enum {
    HEXES,
    FROM,
    TO,
    WITHIN,
    BUDGET,
    PROFILE,
    BLOCKED,
    NO_STOP,
    MUST_STOP
};

/* clang-format off */
#define GOAL_PARAMETERS \
    [TO] = {"to", PARAMETER_HEXES, "The goals; any one will do.", .required = true, \
            .on_map = true}, \
    [WITHIN] = {"within", PARAMETER_INTEGER, \
                "How many steps from a goal is near enough; 0 by default.", \
                .max = 4 * HEXMAP_COORD_MAX}
#define BUDGET_PARAMETER(is_required) \
    [BUDGET] = {"budget", PARAMETER_INTEGER, "The most that a move may cost.", \
                .required = (is_required)}
#define UNIT_PARAMETERS \
    [PROFILE] = {"profile", PARAMETER_PROFILE, \
                 .summary = "How the unit moves: a profile's name, or one written out."}, \
    [BLOCKED] = {"blocked", PARAMETER_HEXES, .summary = "Hexes that cannot be entered: enemies."}
#define MOVER_PARAMETERS \
    UNIT_PARAMETERS, \
    [NO_STOP] = {"no_stop", PARAMETER_HEXES, \
                 .summary = "Hexes that can be crossed, but where no move ends: friends."}, \
    [MUST_STOP] = {"must_stop", PARAMETER_HEXES, \
                   .summary = "Hexes that end the move once entered: zones of control."}
/* clang-format on */

static hexmap_mover read_mover(const argument *in)
{
    return (hexmap_mover){
        .profile = in[PROFILE].profile,
        .blocked = in[BLOCKED].hexes,
        .blocked_count = in[BLOCKED].count,
        .no_stop = in[NO_STOP].hexes,
        .no_stop_count = in[NO_STOP].count,
        .must_stop = in[MUST_STOP].hexes,
        .must_stop_count = in[MUST_STOP].count,
    };
}

/* A search starts by copying the map's costs, if its profile changes any of them. */
static bool count_profile(const query_call *call)
{
    const size_t costs_for_a_hex = 16;
    const hexmap_map *map = call->map;
    size_t costs = hexmap_map_count(map, HEXMAP_TERRAINS) + hexmap_map_count(map, HEXMAP_BARRIERS);
    if (costs < costs_for_a_hex)
        return true;
    const hexmap_profile *profile = call->in[PROFILE].profile;
    if (!profile)
        profile = hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, "default"));
    size_t changes = profile ? profile->cost_count + profile->barrier_count : 0;
    return changes == 0 || job_work(call->job, changes + costs / costs_for_a_hex);
}

static hexmap_cost read_budget(const argument *in)
{
    return in[BUDGET].given ? in[BUDGET].integer : HEXMAP_NO_BUDGET;
}

static bool reply_hexes_and_costs(query_call *call, const hexmap_hex *hexes,
                                  const hexmap_cost *costs, size_t count)
{
    if (!call_list(call, count))
        return false;
    reply_hexes(call, "hexes", hexes, count);
    write_key(call->out, "costs");
    write_open(call->out, '[');
    for (size_t i = 0; i < count; i++)
        write_integer(call->out, costs[i]);
    write_close(call->out, ']');
    return true;
}

static bool answer_reach(query_call *call)
{
    if (!count_profile(call))
        return false;
    hexmap_reach_request request = hexmap_reach_defaults();
    request.from = call->in[FROM].hex;
    request.budget = read_budget(call->in);
    request.mover = read_mover(call->in);
    request.max_hexes = call_room(call);
    hexmap_reach_result reach;
    return call_status(call, hexmap_reach(call->map, &request, call->job->scratch, &reach)) &&
           reply_hexes_and_costs(call, reach.hexes, reach.costs, reach.count);
}

const query reach_query = {
    .name = "reach",
    .summary = "Everywhere that a unit can end a move.",
    .needs_map = true,
    .parameters = {[FROM] = HEX_ON_MAP("from", "Where the unit stands."),
                   BUDGET_PARAMETER(true),
                   MOVER_PARAMETERS},
    .reply = {{"hexes", "Hex", "Where a move can end, cheapest first.", .depth = 1},
              {"costs", "integer", "The cost of getting to each.", .depth = 1}},
    .example = "{\"from\": [24, 17], \"budget\": 2}",
    .answer = answer_reach,
};

static void ask_for_index(const query_call *call, const hexmap_profile *profile)
{
    const query_job *job = call->job;
    hexmap_id id;
    if (job->want_index && hexmap_index_is_wanted(call->map, profile, &id) &&
        hexmap_index_is_due(call->map, id))
        job->want_index(job->context, id);
}

static bool answer_path(query_call *call)
{
    if (!count_profile(call))
        return false;
    const argument *in = call->in;
    hexmap_path_request request = hexmap_path_defaults();
    request.from = in[FROM].hex;
    request.to = in[TO].hexes;
    request.to_count = in[TO].count;
    request.within = (int32_t)in[WITHIN].integer;
    request.budget = read_budget(in);
    request.mover = read_mover(in);
    request.max_hexes = call_room(call);
    hexmap_path_result path;
    hexmap_status status = hexmap_path(call->map, &request, call->job->scratch, &path);
    ask_for_index(call, request.mover.profile);
    if (!call_status(call, status))
        return false;
    reply_boolean(call, "found", path.found);
    if (!path.found)
        return true;
    reply_integer(call, "cost", path.cost);
    return reply_hexes_and_costs(call, path.hexes, path.costs, path.count);
}

const query path_query = {
    .name = "path",
    .summary = "A cheapest move to a goal, as straight as it can be.",
    .needs_map = true,
    .parameters = {[FROM] = HEX_ON_MAP("from", "Where the unit stands."),
                   GOAL_PARAMETERS,
                   BUDGET_PARAMETER(false),
                   MOVER_PARAMETERS},
    .reply = {{"found", "boolean", .summary = "Whether there is such a move."},
              {"cost", "integer", "If so, its cost.", .optional = true},
              {"hexes", "Hex", "Its hexes, starting with from.", .depth = 1, .optional = true},
              {"costs", "integer", "The running cost at each.", .depth = 1, .optional = true}},
    .example = "{\"from\": [23, 19], \"to\": [[27, 18]]}",
    .answer = answer_path,
};

static bool answer_check_path(query_call *call)
{
    if (!count_profile(call))
        return false;
    hexmap_check_path_request request = hexmap_check_path_defaults();
    request.hexes = call->in[HEXES].hexes;
    request.hex_count = call->in[HEXES].count;
    request.budget = read_budget(call->in);
    request.mover = read_mover(call->in);
    if (request.hex_count == 0)
        return call_fail(call, HEXES, PROBLEM_BAD_VALUE,
                         "a move needs at least one hex: the one where it starts");
    hexmap_check_path_result check;
    if (!call_status(call, hexmap_check_path(call->map, &request, call->job->scratch, &check)))
        return false;
    reply_boolean(call, "valid", check.valid);
    if (check.valid) {
        reply_integer(call, "cost", check.cost);
        return true;
    }
    reply_integer(call, "failed_at", (int64_t)check.failed_at);
    write_key(call->out, "reason");
    write_string(call->out, hexmap_reason_name(check.reason));
    return true;
}

const query check_path_query = {
    .name = "check-path",
    .summary = "Whether a move, such as one that a client sent, is legal.",
    .needs_map = true,
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES, "The move, from where the unit stands.",
                              .required = true},
                   BUDGET_PARAMETER(false),
                   MOVER_PARAMETERS},
    .reply = {{"valid", "boolean", .summary = "Whether it is legal."},
              {"cost", "integer", "If so, its cost.", .optional = true},
              {"failed_at", "integer", "If not, the first index that fails.", .optional = true},
              {"reason", "Reason", "If not, why.", .optional = true}},
    .example = "{\"hexes\": [[23, 17], [24, 17], [25, 17], [26, 17]], \"budget\": 4}",
    .answer = answer_check_path,
};

static bool answer_flow(query_call *call)
{
    if (!count_profile(call))
        return false;
    const argument *in = call->in;
    hexmap_flow_request request = hexmap_flow_defaults();
    request.to = in[TO].hexes;
    request.to_count = in[TO].count;
    request.within = (int32_t)in[WITHIN].integer;
    request.budget = read_budget(in);
    request.from = in[FROM].hexes;
    request.from_count = in[FROM].count;
    request.profile = in[PROFILE].profile;
    request.blocked = in[BLOCKED].hexes;
    request.blocked_count = in[BLOCKED].count;
    request.max_hexes = call_room(call);
    hexmap_flow_result flow;
    if (!call_status(call, hexmap_flow(call->map, &request, call->job->scratch, &flow)) ||
        !reply_hexes_and_costs(call, flow.hexes, flow.costs, flow.count))
        return false;
    write_key(call->out, "next");
    write_open(call->out, '[');
    for (size_t i = 0; i < flow.count; i++) {
        if (flow.costs[i] == 0)
            write_null(call->out);
        else
            write_hex(call->out, flow.next[i], call->coords);
    }
    write_close(call->out, ']');
    return true;
}

const query flow_query = {
    .name = "flow",
    .summary = "The way to a goal from everywhere at once, for steering crowds.",
    .needs_map = true,
    .parameters = {[FROM] = {"from", PARAMETER_HEXES,
                             "Hexes to list even if they cannot be stood on.", .on_map = true},
                   GOAL_PARAMETERS,
                   BUDGET_PARAMETER(false),
                   UNIT_PARAMETERS},
    .reply = {{"hexes", "Hex", "Each hex that has a path to a goal, cheapest first.", .depth = 1},
              {"costs", "integer", "The cost of that path.", .depth = 1},
              {"next", "Hex", "Where to step from each; null at a goal.", .depth = 1,
               .nullable = true}},
    .example = "{\"to\": [[25, 17]], \"budget\": 2}",
    .answer = answer_flow,
};
