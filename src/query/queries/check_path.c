/* The check-path query: whether a given move is legal. */
#include "query/queries/movement.h"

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
    KEEP_RESULT(call, stopped_at, &request.hexes[check.failed_at], 1);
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
