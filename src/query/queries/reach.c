/* The reach query: everywhere that a unit, or any of several, can move to. */
#include "query/queries/movement.h"
#include "query/queries/state_memory.h"

static hexmap_status search_reach(const query_call *call, const void *request, void *result)
{
    return hexmap_reach(call->map, request, call->job->scratch, result);
}

static bool read_starts(const query_call *call, hexmap_reach_request *request)
{
    const argument *from = &call->in[FROM];
    const argument *facing = &call->in[FACING];
    if (!from->is_list && !facing->is_list) {
        request->from = from->hex;
        return true;
    }
    request->sources = from->is_list ? from->hexes : &from->hex;
    request->source_count = from->is_list ? from->count : 1;
    request->source_facings = facing->is_list ? facing->integers : NULL;
    return call_check_beside(call, FACING, request->source_count, "unit");
}

static void reply_sources(query_call *call, const hexmap_reach_result *reach)
{
    KEEP_RESULT(call, groups, reach->sources, reach->count);
    reply_int32s(call, "sources", reach->sources, reach->count);
}

static bool reply_fringe(query_call *call, const hexmap_reach_result *reach)
{
    if (!call_list(call, reach->fringe_count))
        return false;
    KEEP_RESULT(call, fringe, reach->fringe, reach->fringe_count);
    write_key(call->out, "fringe");
    write_hexes(call->out, reach->fringe, reach->fringe_count, call->coords);
    return true;
}

static bool answer_reach(query_call *call)
{
    const argument *in = call->in;
    hexmap_reach_request request = hexmap_reach_defaults();
    if (!read_mover(call, &request.mover) || !check_goal(call) ||
        !read_end_facings(call, &request.end_facings) || !read_starts(call, &request))
        return false;
    request.lists_fringe = in[FRINGE].boolean;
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
    if (request.source_count > 1)
        reply_sources(call, &reach);
    return !request.lists_fringe || reply_fringe(call, &reach);
}

const query reach_query = {
    .name = "reach",
    .summary = "Everywhere that a unit, or any of several, can end a move.",
    .needs_map = true,
    .parameters = {[FROM] = {"from", PARAMETER_HEX, "Where the unit stands, or a list for several.",
                             .required = true, .on_map = true, .or_list = true},
                   GOAL_PARAMETERS(false),
                   BUDGET_PARAMETER(true),
                   MOVE_PARAMETERS(true),
                   [FRINGE] = {"fringe", PARAMETER_BOOLEAN,
                               .summary = "Whether to list the hexes just beyond."}},
    .reply = {{"hexes", "Hex", "Where a move can end, cheapest first.", .depth = 1},
              {"costs", "integer", "The cost of getting to each.", .depth = 1},
              TURNS_MEMBER,
              FACINGS_MEMBER,
              {"sources", "integer",
               "With two or more from, the index of the first that has that cost.", .depth = 1,
               .optional = true},
              {"fringe", "Hex",
               "With fringe, the hexes that are beside a listed one and not listed.", .depth = 1,
               .optional = true}},
    .example = "{\"from\": [24, 17], \"budget\": 2}",
    .answer = answer_reach,
};
