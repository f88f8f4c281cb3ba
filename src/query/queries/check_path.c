/* The check-path query: whether a given move is legal. */
#include "query/queries/movement.h"

static bool read_move(query_call *call, hexmap_check_path_request *request)
{
    const argument *in = call->in;
    request->hexes = in[HEXES].hexes;
    request->hex_count = in[HEXES].count;
    request->facings = in[FACINGS].hextors;
    request->budget = read_budget(in);
    if (request->hex_count == 0)
        return call_fail(call, HEXES, PROBLEM_BAD_VALUE,
                         "a move needs at least one hex: the one where it starts");
    if (in[FACINGS].given && in[FACINGS].count != request->hex_count)
        return call_fail(call, FACINGS, PROBLEM_BAD_VALUE,
                         "there are %zu for %zu hexes; give one for each hex", in[FACINGS].count,
                         request->hex_count);
    return read_mover(call, &request->mover);
}

static bool answer_check_path(query_call *call)
{
    hexmap_check_path_request request = hexmap_check_path_defaults();
    hexmap_check_path_result check;
    if (!read_move(call, &request) || !job_work(call->job, request.hex_count) ||
        !call_status(call, hexmap_check_path(call->map, &request, call->job->scratch, &check)) ||
        !call_list(call, check.count))
        return false;
    reply_boolean(call, "valid", check.valid);
    if (check.valid) {
        reply_integer(call, "cost", check.cost);
    } else {
        KEEP_RESULT(call, stopped_at, &request.hexes[check.failed_at], 1);
        reply_integer(call, "failed_at", (int64_t)check.failed_at);
        write_key(call->out, "reason");
        write_string(call->out, hexmap_reason_name(check.reason));
        reply_integer_if(call, "stop_at", check.count > 0, (int64_t)check.stop_at);
    }
    reply_costs(call, check.costs, check.count);
    reply_turns(call, check.turns, check.count);
    return true;
}

const query check_path_query = {
    .name = "check-path",
    .summary = "Whether a move, such as one that a client sent, is legal.",
    .needs_map = true,
    .parameters =
        {[HEXES] = {"hexes", PARAMETER_HEXES, "The move, from where the unit stands.",
                    .required = true},
         BUDGET_PARAMETER(false),
         STEP_PARAMETERS,
         TURN_PARAMETERS,
         [FACINGS] = {"facings", PARAMETER_HEXTORS,
                      .summary = "The facing at each hex; needed if the profile has rotate_cost."}},
    .reply = {{"valid", "boolean", .summary = "Whether it is legal."},
              {"cost", "integer", "If so, its cost.", .optional = true},
              {"failed_at", "integer", "If not, the first index that fails.", .optional = true},
              {"reason", "Reason", "If not, why.", .optional = true},
              {"stop_at", "integer", "If not, the last index before that where it may end.",
               .nullable = true, .optional = true},
              {"costs", "integer", "The running cost at each hex, as far as stop_at if it fails.",
               .depth = 1},
              TURNS_MEMBER},
    .example = "{\"hexes\": [[23, 17], [24, 17], [25, 17], [26, 17]], \"budget\": 4}",
    .answer = answer_check_path,
};
