/* The flow query: a flow field, which gives the next step towards a goal from every hex. */
#include "query/queries/movement.h"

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
    request.mover = read_mover(in);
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
