/*
 * Lists every action from every pose, and searches them by Bellman and Ford over states of (pose,
 * points left, stopped). A given move is checked by trying every timetable.
 */
#include "core/move/reference_states.h"

#include "core/move/reference_geometry.h"
#include "support/suite.h"

#include <stdlib.h>

/* The unit's points, and whether must_stop has stopped it. Without turns `left` is always 0. */
typedef struct turn_state {
    int32_t left;
    bool stopped;
} turn_state;

enum {
    TURN_STATES = 2 * (REFERENCE_PER_TURN_MAX + 1)
};

static size_t index_of(turn_state now)
{
    return 2 * (size_t)now.left + now.stopped;
}

static turn_state state_at(size_t index)
{
    return (turn_state){(int32_t)(index / 2), index % 2 == 1};
}

static size_t state_count(const reference *slow)
{
    EXPECT(slow->mover.per_turn <= REFERENCE_PER_TURN_MAX, "too many points for the reference");
    return 2 * ((size_t)slow->mover.per_turn + 1);
}

/* Takes an action, first waiting if asked to. Gives the points that go by, or NO_WAY. */
static hexmap_cost take(const reference *slow, turn_state *now, bool waits, action next)
{
    const hexmap_mover *mover = &slow->mover;
    hexmap_cost lost = 0;
    if (waits) {
        lost = now->left;
        *now = (turn_state){mover->per_turn, false};
    }
    if (now->stopped)
        return NO_WAY;
    now->stopped = next.stops;
    if (mover->per_turn == 0)
        return next.cost;
    bool may_overdraw =
        (mover->overdraw == HEXMAP_OVERDRAW_FIRST && now->left == mover->per_turn) ||
        (mover->overdraw == HEXMAP_OVERDRAW_ANY && now->left > 0);
    if (next.cost > now->left && !may_overdraw)
        return NO_WAY;
    hexmap_cost paid = next.cost < now->left ? next.cost : now->left;
    now->left -= (int32_t)paid;
    return lost + paid;
}

static bool may_wait(const reference *slow, pose start, pose at)
{
    return slow->mover.per_turn > 0 && reference_may_end(slow, start, at);
}

/* A graph of actions. Node 6 * i + f is the ith of some hexes, with facing f. */
typedef struct edge {
    size_t from, to;
    action taken;
    bool may_wait_before;
} edge;

typedef struct graph {
    const reference *slow;
    pose start;
    const hexmap_hex *hexes;
    size_t node_count;
    edge *edges;
    size_t edge_count;
} graph;

static pose pose_of(const graph *moves, size_t node)
{
    return (pose){moves->hexes[node / HEXMAP_HEXTORS], (int)(node % HEXMAP_HEXTORS)};
}

static void add_edge(graph *moves, size_t from, size_t to)
{
    const reference *slow = moves->slow;
    action taken = reference_action(slow, moves->start, pose_of(moves, from), pose_of(moves, to));
    if (taken.fault == HEXMAP_REASON_NONE)
        moves->edges[moves->edge_count++] =
            (edge){from, to, taken, may_wait(slow, moves->start, pose_of(moves, from))};
}

static void add_steps(graph *moves, size_t from, size_t to)
{
    size_t facings = reference_rotates(moves->slow) ? HEXMAP_HEXTORS : 1;
    for (size_t facing = 0; facing < facings; facing++)
        add_edge(moves, HEXMAP_HEXTORS * from + facing, HEXMAP_HEXTORS * to + facing);
}

/* A graph with every rotation, and room for that many steps between its hexes. */
static graph graph_new(const reference *slow, pose start, const hexmap_hex *hexes, size_t count,
                       size_t steps)
{
    graph moves = {slow, start, hexes, HEXMAP_HEXTORS * count, NULL, 0};
    moves.edges = calloc(HEXMAP_HEXTORS * (2 * count + steps), sizeof *moves.edges);
    for (size_t node = 0; reference_rotates(slow) && node < moves.node_count; node++) {
        size_t first = node - node % HEXMAP_HEXTORS;
        add_edge(&moves, node, first + (node + 1) % HEXMAP_HEXTORS);
        add_edge(&moves, node, first + (node + HEXMAP_HEXTORS - 1) % HEXMAP_HEXTORS);
    }
    return moves;
}

static bool lower(effort *best, effort other)
{
    bool is_less =
        other.cost < best->cost || (other.cost == best->cost && other.rotations < best->rotations);
    if (is_less)
        *best = other;
    return is_less;
}

static bool relax(const reference *slow, const edge *along, effort (*best)[TURN_STATES])
{
    bool changed = false;
    for (size_t i = 0, count = state_count(slow); i < count; i++) {
        effort so_far = best[along->from][i];
        for (int waits = 0; so_far.cost != NO_WAY && waits <= along->may_wait_before; waits++) {
            turn_state now = state_at(i);
            hexmap_cost gone = take(slow, &now, waits, along->taken);
            if (gone != NO_WAY)
                changed |= lower(
                    &best[along->to][index_of(now)],
                    (effort){so_far.cost + gone, so_far.rotations + along->taken.is_rotation});
        }
    }
    return changed;
}

/* Gives the best move that ends at each node, and frees the graph's edges. */
static effort *search(graph *moves, size_t start_position)
{
    const reference *slow = moves->slow;
    effort(*best)[TURN_STATES] = calloc(moves->node_count, sizeof *best);
    for (size_t node = 0; node < moves->node_count; node++)
        for (size_t i = 0; i < TURN_STATES; i++)
            best[node][i].cost = NO_WAY;
    size_t first = HEXMAP_HEXTORS * start_position + (size_t)moves->start.facing;
    best[first][index_of((turn_state){slow->mover.left, false})].cost = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < moves->edge_count; i++)
            changed |= relax(slow, &moves->edges[i], best);
    }

    effort *ends = calloc(moves->node_count, sizeof *ends);
    for (size_t node = 0; node < moves->node_count; node++) {
        ends[node].cost = NO_WAY;
        for (size_t i = 0; i < TURN_STATES; i++)
            lower(&ends[node], best[node][i]);
        if (!reference_may_end(slow, moves->start, pose_of(moves, node)))
            ends[node].cost = NO_WAY;
    }
    free(best);
    free(moves->edges);
    return ends;
}

effort *reference_ends(const reference *slow, pose start)
{
    graph moves = graph_new(slow, start, slow->hexes, slow->count, slow->step_count);
    for (size_t i = 0; i < slow->step_count; i++)
        add_steps(&moves, slow->steps[i].from, slow->steps[i].to);
    return search(&moves, reference_position(slow, start.hex));
}

effort reference_along(const reference *slow, pose start, const hexmap_hex *route, size_t count,
                       const hexmap_path_request *goal)
{
    graph moves = graph_new(slow, start, route, count, count);
    for (size_t i = 1; i < count; i++)
        add_steps(&moves, i - 1, i);
    effort *ends = search(&moves, 0);
    effort best = {NO_WAY, 0};
    for (size_t node = moves.node_count - HEXMAP_HEXTORS; node < moves.node_count; node++)
        if (reference_meets(slow, goal, pose_of(&moves, node)))
            lower(&best, ends[node]);
    free(ends);
    return best;
}

bool reference_allows_facing(const reference *slow, unsigned end_facings, int facing)
{
    return !reference_rotates(slow) || end_facings == 0 || (end_facings >> facing & 1);
}

static bool is_clear(const reference *slow, hexmap_hex from, hexmap_hex to,
                     const hexmap_sight *sight)
{
    hexmap_shot shot;
    return hexmap_line_of_fire(slow->map, from, to, sight, slow->scratch, &shot) == HEXMAP_OK &&
           shot.clear;
}

bool reference_meets(const reference *slow, const hexmap_path_request *request, pose end)
{
    if (!reference_allows_facing(slow, request->end_facings, end.facing))
        return false;
    body covered = reference_body(slow, end);
    for (size_t part = 0; part < (request->within > 0 ? covered.count : 1); part++) {
        for (size_t i = 0; i < request->to_count; i++) {
            int32_t range = reference_range(slow, covered.hexes[part], request->to[i]);
            if (range >= request->min_within && range <= request->within &&
                (!request->sight ||
                 is_clear(slow, covered.hexes[part], request->to[i], request->sight)))
                return true;
        }
    }
    return false;
}

/* A move that is being checked. Action i leads to hex i, so there is no action 0. */
typedef struct move {
    action actions[REFERENCE_MOVE_MAX];
    bool may_wait_at[REFERENCE_MOVE_MAX];
} move;

/* Fills in the least time from each index and state to `last`, working backward. */
static void time_to_go(const reference *slow, const move *given, size_t last,
                       hexmap_cost (*to_go)[TURN_STATES])
{
    for (size_t i = 0; i < TURN_STATES; i++)
        to_go[last][i] = 0;
    for (size_t at = last; at-- > 0;) {
        for (size_t i = 0; i < state_count(slow); i++) {
            to_go[at][i] = NO_WAY;
            for (int waits = 0; waits <= given->may_wait_at[at]; waits++) {
                turn_state now = state_at(i);
                hexmap_cost gone = take(slow, &now, waits, given->actions[at + 1]);
                hexmap_cost rest = gone == NO_WAY ? NO_WAY : to_go[at + 1][index_of(now)];
                if (rest != NO_WAY && gone + rest < to_go[at][i])
                    to_go[at][i] = gone + rest;
            }
        }
    }
}

/* Writes the costs up to `last` of the soonest timetable that waits latest; false if it has none.
 */
static bool keep_timetable(const reference *slow, const move *given, size_t last,
                           hexmap_cost *costs)
{
    static hexmap_cost to_go[REFERENCE_MOVE_MAX][TURN_STATES];
    time_to_go(slow, given, last, to_go);
    turn_state now = {slow->mover.left, false};
    if (to_go[0][index_of(now)] == NO_WAY)
        return false;
    costs[0] = 0;
    for (size_t at = 0; at < last; at++) {
        turn_state hurried = now;
        hexmap_cost gone = take(slow, &hurried, false, given->actions[at + 1]);
        bool waits =
            gone == NO_WAY || to_go[at + 1][index_of(hurried)] != to_go[at][index_of(now)] - gone;
        costs[at + 1] = costs[at] + take(slow, &now, waits, given->actions[at + 1]);
    }
    return true;
}

static pose pose_in(const reference *slow, const hexmap_check_path_request *request, size_t at)
{
    return (pose){request->hexes[at], reference_rotates(slow) ? request->facings[at] : 0};
}

static hexmap_reason fault_at(const reference *slow, const hexmap_check_path_request *request,
                              size_t at, move *given, hexmap_cost *costs)
{
    pose start = pose_in(slow, request, 0);
    pose here = pose_in(slow, request, at);
    if (!hexmap_map_contains(slow->map, here.hex))
        return HEXMAP_REASON_OFF_MAP;
    given->may_wait_at[at] = may_wait(slow, start, here);
    if (at > 0) {
        given->actions[at] = reference_action(slow, start, pose_in(slow, request, at - 1), here);
        if (given->actions[at].fault != HEXMAP_REASON_NONE)
            return given->actions[at].fault;
    }
    if (!keep_timetable(slow, given, at, costs))
        return slow->mover.per_turn > 0 ? HEXMAP_REASON_NO_STOP : HEXMAP_REASON_MUST_STOP;
    if (at == request->hex_count - 1 && !reference_may_end(slow, start, here))
        return HEXMAP_REASON_NO_STOP;
    return costs[at] > request->budget ? HEXMAP_REASON_OVER_BUDGET : HEXMAP_REASON_NONE;
}

hexmap_check_path_result reference_check(const reference *slow,
                                         const hexmap_check_path_request *request,
                                         hexmap_cost costs[REFERENCE_MOVE_MAX])
{
    static move given;
    EXPECT(request->hex_count <= REFERENCE_MOVE_MAX, "too long a move for the reference");
    hexmap_check_path_result result = {.costs = costs};
    for (size_t at = 0; at < request->hex_count; at++) {
        result.reason = fault_at(slow, request, at, &given, costs);
        if (result.reason != HEXMAP_REASON_NONE) {
            result.failed_at = at;
            break;
        }
        if (reference_may_end(slow, pose_in(slow, request, 0), pose_in(slow, request, at)))
            result.count = at + 1;
    }
    result.valid = result.reason == HEXMAP_REASON_NONE;
    if (result.count > 0)
        keep_timetable(slow, &given, result.count - 1, costs);
    if (result.valid)
        result.cost = costs[result.count - 1];
    else if (result.count > 0)
        result.stop_at = result.count - 1;
    return result;
}

int64_t reference_turn(const reference *slow, hexmap_cost cost)
{
    int64_t turn = 0;
    for (hexmap_cost turn_ends = slow->mover.left; turn_ends < cost; turn++)
        turn_ends += slow->mover.per_turn;
    return turn;
}
