/* The reach query: everywhere that a unit can move to. */
#include "query/queries/movement.h"
#include "query/queries/state_memory.h"

static hexmap_status search_reach(const query_call *call, const void *request, void *result)
{
    return hexmap_reach(call->map, request, call->job->scratch, result);
}

static bool answer_reach(query_call *call)
{
    const argument *in = call->in;
    hexmap_reach_request request = hexmap_reach_defaults();
    if (!read_mover(call, &request.mover) || !check_goal(call) ||
        !read_end_facings(call, &request.end_facings))
        return false;
    request.from = in[FROM].hex;
    request.has_goal = in[TO].given;
    SET_GOAL(request, in);
    request.budget = read_budget(in);
    request.max_hexes = call_room(call);
    hexmap_reach_result reach;
    if (!search_within_quota(call, search_reach, &request, &request.mover, &reach) ||
        !reply_hexes_and_costs(call, reach.hexes, reach.costs, reach.count))
        return false;
    reply_turns(call, reach.turns, reach.count);
    reply_facings(call, reach.facings, reach.count);
    return true;
}

const query reach_query = {
    .name = "reach",
    .summary = "Everywhere that a unit can end a move.",
    .needs_map = true,
    .parameters = {[FROM] = HEX_ON_MAP("from", "Where the unit stands."),
                   GOAL_PARAMETERS(false),
                   BUDGET_PARAMETER(true),
                   MOVE_PARAMETERS},
    .reply = {{"hexes", "Hex", "Where a move can end, cheapest first.", .depth = 1},
              {"costs", "integer", "The cost of getting to each.", .depth = 1},
              TURNS_MEMBER,
              FACINGS_MEMBER},
    .example = "{\"from\": [24, 17], \"budget\": 2}",
    .answer = answer_reach,
};
