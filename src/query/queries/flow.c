/* The flow query: a flow field, which gives the next step towards a goal from every hex. */
#include "query/queries/movement.h"

/* A flow has one cost for each hex, which is not enough for turns, facing or a body. */
static bool check_unit_is_simple(const query_call *call)
{
    if (call->in[PER_TURN].given)
        return call_fail(call, PER_TURN, PROBLEM_BAD_VALUE,
                         "a flow cannot count turns; leave it out, or ask path for each unit");
    hexmap_profile profile = hexmap_profile_resolve(call->map, call->in[PROFILE].profile);
    return (!profile.has_rotate_cost && profile.footprint_count == 0) ||
           call_fail(call, PROFILE, PROBLEM_BAD_VALUE,
                     "a flow cannot take a profile with a %s; give another profile, or ask path "
                     "for each unit",
                     profile.has_rotate_cost ? "rotate_cost" : "footprint");
}

static bool answer_flow(query_call *call)
{
    const argument *in = call->in;
    hexmap_flow_request request = hexmap_flow_defaults();
    if (!check_unit_is_simple(call) || !read_mover(call, &request.mover) || !check_goal(call))
        return false;
    SET_GOAL(request, in);
    request.budget = read_budget(in);
    request.from = in[FROM].hexes;
    request.from_count = in[FROM].count;
    request.max_hexes = call_room(call);
    hexmap_flow_result flow;
    if (!call_status(call, hexmap_flow(call->map, &request, call->job->scratch, &flow)) ||
        !reply_hexes_and_costs(call, flow.hexes, flow.costs, flow.count))
        return false;
    KEEP_RESULT(call, next, flow.next, flow.count);
    write_open_member(call->out, "next", '[');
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
                   GOAL_PARAMETERS(true),
                   BUDGET_PARAMETER(false),
                   STEP_PARAMETERS,
                   [PER_TURN] = {"per_turn", PARAMETER_INTEGER,
                                 "Always refused, since a flow cannot count turns.", .min = 1,
                                 .max = HEXMAP_PER_TURN_MAX}},
    .reply = {{"hexes", "Hex", "Each hex that has a path to a goal, cheapest first.", .depth = 1},
              {"costs", "integer", "The cost of that path.", .depth = 1},
              {"next", "Hex", "Where to step from each; null at a goal.", .depth = 1,
               .nullable = true}},
    .example = "{\"to\": [[25, 17]], \"budget\": 2}",
    .answer = answer_flow,
};
