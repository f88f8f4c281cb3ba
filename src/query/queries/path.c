/* The path query: a cheapest move to a goal. */
#include "query/queries/movement.h"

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
