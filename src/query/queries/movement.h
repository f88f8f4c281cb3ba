/* The parameters and reply members that the movement queries share. */
#ifndef QUERY_QUERIES_MOVEMENT_H
#define QUERY_QUERIES_MOVEMENT_H

#include "query/common/reply.h"

/* The indices of their parameters. */
enum {
    HEXES,
    FROM,
    TO,
    WITHIN,
    BUDGET,
    PROFILE,
    BLOCKED,
    NO_STOP,
    MUST_STOP
};

/* clang-format off */
#define GOAL_PARAMETERS \
    [TO] = {"to", PARAMETER_HEXES, "The goals; any one will do.", .required = true, \
            .on_map = true}, \
    [WITHIN] = {"within", PARAMETER_INTEGER, \
                "How many steps from a goal is near enough; 0 by default.", \
                .max = 4 * HEXMAP_COORD_MAX}
#define BUDGET_PARAMETER(is_required) \
    [BUDGET] = {"budget", PARAMETER_INTEGER, "The most that a move may cost.", \
                .required = (is_required)}
#define UNIT_PARAMETERS \
    [PROFILE] = {"profile", PARAMETER_PROFILE, \
                 .summary = "How the unit moves: a profile's name, or one written out."}, \
    [BLOCKED] = {"blocked", PARAMETER_HEXES, .summary = "Hexes that cannot be entered: enemies."}
#define MOVER_PARAMETERS \
    UNIT_PARAMETERS, \
    [NO_STOP] = {"no_stop", PARAMETER_HEXES, \
                 .summary = "Hexes that can be crossed, but where no move ends: friends."}, \
    [MUST_STOP] = {"must_stop", PARAMETER_HEXES, \
                   .summary = "Hexes that end the move once entered: zones of control."}
/* clang-format on */

hexmap_mover read_mover(const argument *in);
hexmap_cost read_budget(const argument *in);

/* Counts the work of starting a search with the call's profile. */
bool count_profile(const query_call *call);

bool reply_hexes_and_costs(query_call *call, const hexmap_hex *hexes, const hexmap_cost *costs,
                           size_t count);

#endif
