/*
 * The check-path query: follows a given move step by step, and reports the first rule that it
 * breaks.
 */
#include "core/move/states/timetable.h"
#include "core/reserved.h"

static const char *const reason_names[HEXMAP_REASON_COUNT] = {
    [HEXMAP_REASON_OFF_MAP] = "off_map",         [HEXMAP_REASON_NOT_ADJACENT] = "not_adjacent",
    [HEXMAP_REASON_IMPASSABLE] = "impassable",   [HEXMAP_REASON_BLOCKED] = "blocked",
    [HEXMAP_REASON_MUST_STOP] = "must_stop",     [HEXMAP_REASON_NO_STOP] = "no_stop",
    [HEXMAP_REASON_OVER_BUDGET] = "over_budget", [HEXMAP_REASON_FACING] = "facing",
};

const char *hexmap_reason_name(hexmap_reason reason)
{
    return (unsigned)reason < HEXMAP_REASON_COUNT ? reason_names[reason] : NULL;
}

hexmap_check_path_request hexmap_check_path_defaults(void)
{
    return (hexmap_check_path_request){.budget = HEXMAP_NO_BUDGET};
}

/* Whether a road that the unit uses runs that way, even if it is impassable there. */
static bool has_road(const unit *mover, uint32_t from, uint32_t to)
{
    const move_rules *rules = &mover->work->rules;
    const road_link *link = unit_can_jump(mover) ? rules_link_between(rules, from, to) : NULL;
    for (; link; link = road_parallel_link(link))
        if (link->leaves && rules_uses_link(rules, link))
            return true;
    return false;
}

/* Finds the step or rotation that leads from one pose to the next, or the reason why none does. */
static hexmap_reason find_action(const unit *mover, pose from, pose to, action *next)
{
    if (unit_has_facing(mover) && to.index == from.index) {
        int sense = to.facing == facing_after(from.facing, 1) ? 1 : -1;
        if (to.facing != facing_after(from.facing, sense))
            return HEXMAP_REASON_FACING;
        *next = unit_rotation(mover, from, sense);
        return HEXMAP_REASON_NONE;
    }
    int hextor = rules_hextor(&mover->work->rules, from.index, to.index);
    if (hextor == HEXMAP_NO_HEXTOR && !has_road(mover, from.index, to.index))
        return HEXMAP_REASON_NOT_ADJACENT;
    if (to.facing != from.facing || unit_facing_cost(mover, from.facing, hextor) == STEP_CLOSED)
        return HEXMAP_REASON_FACING;
    *next = unit_step(mover, from, to.index, hextor);
    return HEXMAP_REASON_NONE;
}

/* Checks the next action, and adds it to the timetable. */
static hexmap_reason check_action(timetable *table, pose from, pose to, bool is_last)
{
    const turn_rules *turns = &table->mover->turns;
    action next;
    hexmap_reason reason = find_action(table->mover, from, to, &next);
    if (reason != HEXMAP_REASON_NONE)
        return reason;
    moment whole_turn = {0, turns->per_turn};
    if (next.price == STEP_CLOSED || !moment_pay(turns, &whole_turn, next.price))
        return HEXMAP_REASON_IMPASSABLE;
    if (next.is_blocked)
        return HEXMAP_REASON_BLOCKED;
    if (!timetable_add(table, next))
        return turns_are_counted(turns) ? HEXMAP_REASON_NO_STOP : HEXMAP_REASON_MUST_STOP;
    if (is_last && !next.may_end)
        return HEXMAP_REASON_NO_STOP;
    return table->now.cost > table->mover->work->budget ? HEXMAP_REASON_OVER_BUDGET
                                                        : HEXMAP_REASON_NONE;
}

/* False if the hex is not on the map. */
static bool find_pose(const search *work, const hexmap_check_path_request *request, size_t at,
                      pose *found)
{
    found->facing = work->rules.has_facing ? request->facings[at] : 0;
    return map_find_wrapped(work->rules.map, request->hexes[at], &found->index);
}

/* Sets all of the verdict but its lists. */
static __attribute__((flatten)) hexmap_check_path_result
check_actions(search *work, const hexmap_check_path_request *request)
{
    pose from;
    unit mover;
    timetable table;
    hexmap_search_flag_mover(work, &request->mover);
    if (!find_pose(work, request, 0, &from) ||
        !hexmap_unit_start(&mover, work, &request->mover, from) ||
        !hexmap_timetable_start(&table, &mover, request->hex_count))
        return (hexmap_check_path_result){.reason = HEXMAP_REASON_OFF_MAP};

    for (size_t at = 1; at < request->hex_count && search_poll(work, (size_t)mover.shape.count);
         at++) {
        size_t stop_at = table.last_rest;
        pose to;
        hexmap_reason reason = find_pose(work, request, at, &to)
                                   ? check_action(&table, from, to, at == request->hex_count - 1)
                                   : HEXMAP_REASON_OFF_MAP;
        if (reason != HEXMAP_REASON_NONE)
            return (hexmap_check_path_result){
                .failed_at = at, .reason = reason, .count = stop_at + 1, .stop_at = stop_at};
        from = to;
    }
    return (hexmap_check_path_result){
        .valid = true, .cost = (hexmap_cost)table.now.cost, .count = request->hex_count};
}

static bool has_valid_facings(const search *work, const hexmap_check_path_request *request)
{
    if (!request->facings)
        return !work->rules.has_facing;
    for (size_t at = 0; at < request->hex_count; at++)
        if ((unsigned)request->facings[at] >= HEXMAP_HEXTORS)
            return false;
    return true;
}

hexmap_status hexmap_check_path(const hexmap_map *map, const hexmap_check_path_request *request,
                                hexmap_scratch *scratch, hexmap_check_path_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    if (request->hex_count == 0)
        return HEXMAP_BAD_VALUE;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, &request->mover, request->budget, 0, &work);
    if (status != HEXMAP_OK)
        return status;
    if (!has_valid_facings(work, request))
        return HEXMAP_BAD_VALUE;
    hexmap_check_path_result verdict = check_actions(work, request);
    verdict.costs = verdict.count > 0 ? work->states.schedule.items : NULL;
    verdict.turns = hexmap_list_turns(work, &request->mover, verdict.costs, verdict.count);
    if (work->status == HEXMAP_OK)
        *result = verdict;
    return work->status;
}
