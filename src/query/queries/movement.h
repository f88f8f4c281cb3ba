/* The parameters and reply members that the movement queries share. */
#ifndef QUERY_QUERIES_MOVEMENT_H
#define QUERY_QUERIES_MOVEMENT_H

#include "query/common/reply.h"

/* The indices of their parameters. Those that no one query has together share an index. */
enum {
    FROM,
    HEXES = FROM,
    TO,
    WITHIN,
    MIN_WITHIN,
    SIGHT,
    BUDGET,
    PROFILE,
    BLOCKED,
    NO_STOP,
    MUST_STOP,
    EXTRA,
    PER_TURN,
    LEFT,
    OVERDRAW,
    FACING,
    FACINGS = FACING,
    END_FACING,
    CLOSEST,
    FRINGE = CLOSEST
};

extern const char *const overdraw_names[];

/* clang-format off */
#define GOAL_PARAMETERS(is_required) \
    [TO] = {"to", PARAMETER_HEXES, "The goals; any one will do.", .required = (is_required), \
            .on_map = true}, \
    NEAR_GOAL_PARAMETERS
#define NEAR_GOAL_PARAMETERS \
    [WITHIN] = {"within", PARAMETER_INTEGER, \
                "How many steps from a goal is near enough; 0 by default.", \
                .max = 4 * HEXMAP_COORD_MAX}, \
    [MIN_WITHIN] = {"min_within", PARAMETER_INTEGER, \
                    "How many steps from that goal is far enough; 0 by default.", \
                    .max = 4 * HEXMAP_COORD_MAX}, \
    [SIGHT] = {"sight", PARAMETER_SIGHT, \
               .summary = "Whether the move must end with a clear line of fire to that goal."}
#define BUDGET_PARAMETER(is_required) \
    [BUDGET] = {"budget", PARAMETER_INTEGER, "The most that a move may cost.", \
                .required = (is_required)}

/* What a step costs, and which hexes are open. */
#define GROUND_PARAMETERS \
    [PROFILE] = {"profile", PARAMETER_PROFILE, \
                 .summary = "How the unit moves: a profile's name, or one written out."}, \
    [BLOCKED] = {"blocked", PARAMETER_HEXES, .summary = "Hexes that cannot be entered: enemies."}
#define STEP_PARAMETERS \
    GROUND_PARAMETERS, \
    [NO_STOP] = {"no_stop", PARAMETER_HEXES, \
                 .summary = "Hexes that can be crossed, but where no move ends: friends."}, \
    [MUST_STOP] = {"must_stop", PARAMETER_HEXES, \
                   .summary = "Hexes that end the move, or the turn, once entered: zones of " \
                              "control."}, \
    [EXTRA] = {"extra", PARAMETER_EXTRA, .summary = "Costs that are added to some steps: danger."}
#define TURN_PARAMETERS \
    [PER_TURN] = {"per_turn", PARAMETER_INTEGER, \
                  "The points that the unit gets each turn, for a move of several turns.", \
                  .min = 1, .max = HEXMAP_PER_TURN_MAX}, \
    [LEFT] = {"left", PARAMETER_INTEGER, \
              "The points that it has now, up to per_turn, which is the default.", \
              .max = HEXMAP_PER_TURN_MAX}, \
    [OVERDRAW] = {"overdraw", PARAMETER_CHOICE, \
                  "When a step may cost more than is left; never by default.", \
                  .choices = overdraw_names}

/*
 * All that a search takes, apart from where it starts, its goal and its budget. With `for_many`,
 * `facing` may be a list beside `from`.
 */
#define MOVE_PARAMETERS(for_many) \
    STEP_PARAMETERS, \
    TURN_PARAMETERS, \
    [FACING] = {"facing", PARAMETER_INTEGER, \
                (for_many) ? "The hextor that the units face, or a list beside from; needed if " \
                             "their profile has rotate_cost." \
                           : "The hextor that the unit faces; needed if its profile has rotate_cost.", \
                .or_list = (for_many), .max = HEXMAP_HEXTORS - 1}, \
    [END_FACING] = {"end_facing", PARAMETER_HEXTORS, \
                    .summary = "The facings in which the move may end; any by default."}

#define TURNS_MEMBER \
    {"turns", "integer", "With per_turn, the turn in which each is reached; 0 is this one.", \
     .depth = 1, .optional = true}
#define FACINGS_MEMBER \
    {"facings", "integer", "With rotate_cost, the unit's facing at each.", .depth = 1, \
     .optional = true}
/* clang-format on */

/* Each of these that returns bool gives false, with the job's problem set, to end the query. */

/* Checks the parameters of the unit against each other, and counts the work of setting it up. */
bool read_mover(query_call *call, hexmap_mover *mover);

/* Checks the parameters of the goal against each other. */
bool check_goal(const query_call *call);

/* As a set of bits, for a request's `end_facings`. */
bool read_end_facings(const query_call *call, unsigned *end_facings);

hexmap_cost read_budget(const argument *in);

/* After a search by paths: has an index built, if one is now worth it. */
void ask_for_index(const query_call *call, const hexmap_profile *profile);

/* Sets the goal of any of the core's requests that has one. */
#define SET_GOAL(request, in)                                                                      \
    do {                                                                                           \
        (request).to = (in)[TO].hexes;                                                             \
        (request).to_count = (in)[TO].count;                                                       \
        (request).within = (int32_t)(in)[WITHIN].integer;                                          \
        (request).min_within = (int32_t)(in)[MIN_WITHIN].integer;                                  \
        (request).sight = (in)[SIGHT].sight;                                                       \
    } while (0)

/* Each writes the member or members that it names. */
bool reply_hexes_and_costs(query_call *call, const hexmap_hex *hexes, const hexmap_cost *costs,
                           size_t count);
void reply_costs(query_call *call, const hexmap_cost *costs, size_t count);

/* These write nothing for a move without turns, or without facing. */
void reply_turns(query_call *call, const int64_t *turns, size_t count);
void reply_facings(query_call *call, const int *facings, size_t count);

#endif
