/* The path query: a cheapest move to a goal. */
#include "query/queries/movement.h"
#include "query/queries/state_memory.h"

static hexmap_status search_path(const query_call *call, const void *request, void *result)
{
    return hexmap_path(call->map, request, call->job->scratch, result);
}

static bool answer_path(query_call *call)
{
    const argument *in = call->in;
    hexmap_path_request request = hexmap_path_defaults();
    if (!read_mover(call, &request.mover) || !check_goal(call) ||
        !read_end_facings(call, &request.end_facings))
        return false;
    request.from = in[FROM].hex;
    SET_GOAL(request, in);
    request.closest = in[CLOSEST].boolean;
    request.budget = read_budget(in);
    request.max_hexes = call_room(call);
    hexmap_path_result path;
    bool searched = search_within_quota(call, search_path, &request, &request.mover, &path);
    ask_for_index(call, request.mover.profile);
    if (!searched)
        return false;
    reply_boolean(call, "found", path.found);
    if (path.count == 0)
        return true;
    reply_integer(call, "cost", path.cost);
    if (!reply_hexes_and_costs(call, path.hexes, path.costs, path.count))
        return false;
    reply_turns(call, path.turns, path.count);
    reply_facings(call, path.facings, path.count);
    return true;
}

const query path_query = {
    .name = "path",
    .summary = "A cheapest move to a goal, as straight as it can be.",
    .needs_map = true,
    .parameters =
        {[FROM] = HEX_ON_MAP("from", "Where the unit stands."),
         GOAL_PARAMETERS(true),
         BUDGET_PARAMETER(false),
         MOVE_PARAMETERS(false),
         [CLOSEST] = {"closest", PARAMETER_BOOLEAN,
                      .summary = "Whether to get as near as it can, if no move meets the goal."}},
    .reply = {{"found", "boolean", .summary = "Whether there is such a move."},
              {"cost", "integer", "Its cost, or that of the closest move.", .optional = true},
              {"hexes", "Hex", "Its hexes, starting with from.", .depth = 1, .optional = true},
              {"costs", "integer", "The running cost at each.", .depth = 1, .optional = true},
              TURNS_MEMBER,
              FACINGS_MEMBER},
    .example = "{\"from\": [23, 19], \"to\": [[27, 18]]}",
    .answer = answer_path,
};
