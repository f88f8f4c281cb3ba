/* The cost-table query: the cost of a path from each of some hexes to each of some goals. */
#include "query/queries/movement.h"
#include "query/queries/state_memory.h"

static hexmap_status search_table(const query_call *call, const void *request, void *result)
{
    return hexmap_cost_table(call->map, request, call->job->scratch, result);
}

static bool read_facings(query_call *call, hexmap_cost_table_request *request)
{
    const argument *facing = &call->in[FACING];
    request->facings = facing->is_list ? facing->integers : NULL;
    return call_check_beside(call, FACING, request->from_count, "unit");
}

static void reply_rows(query_call *call, const hexmap_cost *costs, size_t rows, size_t columns)
{
    write_open_member(call->out, "costs", '[');
    for (size_t row = 0; row < rows; row++) {
        write_open(call->out, '[');
        for (size_t i = row * columns; i < (row + 1) * columns; i++) {
            if (costs[i] == HEXMAP_NO_PATH)
                write_null(call->out);
            else
                write_integer(call->out, costs[i]);
        }
        write_close(call->out, ']');
    }
    write_close(call->out, ']');
}

static bool answer_cost_table(query_call *call)
{
    const argument *in = call->in;
    hexmap_cost_table_request request = hexmap_cost_table_defaults();
    request.from = in[FROM].hexes;
    request.from_count = in[FROM].count;
    SET_GOAL(request, in);
    request.budget = read_budget(in);
    if (!read_mover(call, &request.mover) || !read_facings(call, &request) || !check_goal(call) ||
        !read_end_facings(call, &request.end_facings) ||
        !call_list(call, (uint64_t)request.from_count * request.to_count))
        return false;
    hexmap_cost_table_result table;
    bool searched = search_with_spare_memory(call, search_table, &request, &request.mover, &table,
                                             HEXMAP_COST_TABLE_SPARE_BYTES);
    ask_for_index(call, request.mover.profile);
    if (searched)
        reply_rows(call, table.costs, request.from_count, request.to_count);
    return searched;
}

const query cost_table_query = {
    .name = "cost-table",
    .summary = "The cost of a path from each of several units to each of several goals.",
    .needs_map = true,
    .parameters = {[FROM] = {"from", PARAMETER_HEXES, "Where the units stand: a row for each.",
                             .required = true, .on_map = true},
                   [TO] = {"to", PARAMETER_HEXES, "The goals: a column for each.", .required = true,
                           .on_map = true},
                   NEAR_GOAL_PARAMETERS,
                   BUDGET_PARAMETER(false),
                   MOVE_PARAMETERS(true)},
    .reply = {{"costs", "integer",
               "A row for each from, with the cost to each to; null where there is no path.",
               .depth = 2, .nullable = true}},
    .example = "{\"from\": [[23, 19], [23, 17]], \"to\": [[27, 18], [26, 17], [25, 17]]}",
    .answer = answer_cost_table,
};
