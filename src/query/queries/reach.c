/* The reach query: everywhere that a unit can move to. */
#include "query/queries/movement.h"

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
