/*
 * Traces a route backward from its end, by the same rule as path/trace.c: each hex is the one
 * nearest to the straight line of all that lie on a cheapest move. The memory's `traced` holds
 * every state at the present hex from which the route so far can be finished on time.
 */
#include "core/move/states/route.h"

#include "core/move/path/trace.h"
#include "core/move/search/goal_rule.h"

/* The straightest hex so far. Its `deviation` is INT64_MAX until there is one. */
typedef struct choice {
    uint32_t index;
    placement place;
} choice;

static bool state_equal(const state *a, const state *b)
{
    return pose_equal(a->at, b->at) && a->now.cost == b->now.cost && a->now.left == b->now.left &&
           a->is_stopped == b->is_stopped;
}

/* Adds a state to `traced`, unless it is there at position `first` or later. */
static void add_traced(const unit *mover, size_t first, const state *reached)
{
    state_memory *memory = mover->memory;
    for (size_t i = first; i < memory->traced.count; i++)
        if (state_equal(&memory->traced.items[i], reached))
            return;
    SEARCH_APPEND(mover->work, memory->traced, *reached);
}

static bool leads_to(const unit *mover, const state *from, action next, const state *to)
{
    state after[2];
    for (int i = hexmap_states_after(mover, from, next, to->at, after); i-- > 0;)
        if (state_equal(&after[i], to))
            return true;
    return false;
}

static bool ends_at_cost(const unit *mover, const end_rule *ends, uint32_t number, int facing,
                         uint64_t total)
{
    return least_cost_at(mover, number, facing) == total &&
           is_end(mover, ends, (pose){mover->memory->places.items[number].index, facing});
}

/* Puts the states of the straightest end in `traced`, and returns its copy nearest to `from`. */
static hexmap_hex trace_end(const unit *mover, const end_rule *ends, uint64_t total,
                            hexmap_hex from)
{
    search *work = mover->work;
    state_memory *memory = mover->memory;
    choice best = {.place.deviation = INT64_MAX};
    for (uint32_t number = 0; number < memory->places.count; number++) {
        const place *here = &memory->places.items[number];
        if (!rest_is_nothing(here->rest) || !search_poll(work, 1))
            continue;
        for (pose at = {here->index, 0}; at.facing < mover->facing_count; at.facing++) {
            if (!ends_at_cost(mover, ends, number, at.facing, total))
                continue;
            hexmap_hex hex = frame_hex(&work->rules.map->frame, at.index);
            hexmap_hex target = work->goal.to[hexmap_goal_nearest_target(work, hex)];
            choice end = {at.index, place_end(work->rules.map, from, target, hex)};
            if (is_straighter(end.place, best.place)) {
                best = end;
                memory->traced.count = 0;
            }
            state_list list;
            for (state_list_start(&list, mover, at, total, total); state_list_next(&list);)
                if (best.index == at.index)
                    add_traced(mover, 0, &list.current);
        }
    }
    return map_first_copy(work->rules.map, from, best.place.hex);
}

/*
 * Lists the states at a pose whose costs allow an action of that price to lead to `to`. The action
 * may cost up to `surplus` more.
 */
static ALWAYS_INLINE void start_states_before(state_list *list, const unit *mover, pose from,
                                              const state *to, step_cost price, step_cost surplus)
{
    const turn_rules *turns = &mover->turns;
    uint64_t least_paid = turns_allow_overdraw(turns) ? lesser(price, 1) : price;
    uint64_t most_paid = price + surplus + (turns_are_counted(turns) ? turns->per_turn : 0);
    uint64_t cost = to->now.cost;
    if (least_paid > cost)
        state_list_start(list, mover, from, 1, 0); /* none */
    else
        state_list_start(list, mover, from, cost - lesser(most_paid, cost), cost - least_paid);
}

static void trace_rotations(const unit *mover)
{
    state_memory *memory = mover->memory;
    for (size_t i = 0; i < memory->traced.count && search_poll(mover->work, 1); i++) {
        state to = memory->traced.items[i];
        for (int sense = -1; sense <= 1; sense += 2) {
            pose from = {to.at.index, facing_after(to.at.facing, -sense)};
            state_list list;
            for (start_states_before(&list, mover, from, &to, mover->rotate_cost, 0);
                 state_list_next(&list);)
                if (leads_to(mover, &list.current, unit_rotation(mover, from, sense), &to))
                    add_traced(mover, 0, &list.current);
        }
    }
}

/*
 * Appends to `traced` the states from which a step leads to the one at position `i`, and which are
 * at the straightest hex so far. Those begin at position `first`. `hex` is where the
 * trace has placed the present hex.
 */
static void trace_step(const unit *mover, size_t i, size_t first, const hexmap_hex line[2],
                       hexmap_hex hex, choice *best)
{
    search *work = mover->work;
    state to = mover->memory->traced.items[i];
    step_cost surplus = mover->reverse_cost != STEP_CLOSED ? mover->reverse_cost : 0;
    step_list steps;
    steps_start(&steps, &work->rules, to.at.index, BACKWARD);
    if (unit_has_facing(mover))
        steps.sides = 1U << to.at.facing | 1U << opposite_hextor(to.at.facing);
    while (steps_next(&steps)) {
        work->visited++;
        pose from = {steps.other, to.at.facing};
        state_list list;
        for (start_states_before(&list, mover, from, &to, steps.cost, surplus);
             state_list_next(&list);) {
            choice before = {from.index,
                             place_step(&steps, line[0], line[1], hex, rules_wrap(&work->rules))};
            if (is_straighter(best->place, before.place))
                continue;
            int hextor =
                steps.hextor == HEXMAP_NO_HEXTOR ? HEXMAP_NO_HEXTOR : opposite_hextor(steps.hextor);
            if (!leads_to(mover, &list.current, unit_step(mover, from, to.at.index, hextor), &to))
                continue;
            if (is_straighter(before.place, best->place))
                mover->memory->traced.count = first;
            *best = before;
            add_traced(mover, first, &list.current);
        }
    }
}

/* Appends the hex of the traced states to the route. True if that is where the move starts. */
static bool extend_route(const unit *mover)
{
    state_memory *memory = mover->memory;
    route_hex here = {memory->traced.items[0].at.index, 0};
    bool is_start = false;
    for (size_t i = 0; i < memory->traced.count; i++) {
        here.facings |= 1U << memory->traced.items[i].at.facing;
        is_start |= memory->traced.items[i].now.cost == 0;
    }
    /* With turns, a move that falls behind the labels can catch up, when points are lost anyway. */
    if (turns_are_counted(&mover->turns))
        here.facings = ALL_HEXTORS;
    SEARCH_APPEND(mover->work, memory->route, here);
    return is_start;
}

void hexmap_route_trace(const unit *mover, const end_rule *ends, uint64_t total)
{
    search *work = mover->work;
    state_memory *memory = mover->memory;
    memory->route.count = memory->traced.count = 0;
    hexmap_hex line[2] = {frame_hex(&work->rules.map->frame, mover->start.index)};
    line[1] = trace_end(mover, ends, total, line[0]);
    hexmap_hex hex = line[1];
    while (search_poll(work, 1)) {
        if (unit_has_facing(mover))
            trace_rotations(mover);
        if (extend_route(mover))
            return;
        size_t count = memory->traced.count;
        choice best = {.place.deviation = INT64_MAX};
        for (size_t i = 0; i < count; i++)
            trace_step(mover, i, count, line, hex, &best);
        hex = best.place.hex;
        memory->traced.count -= count;
        /* Every state has one before it. Were that ever not so, this loop would not end. */
        if (memory->traced.count == 0 && work->status == HEXMAP_OK)
            search_fail(work, HEXMAP_BAD_VALUE);
        for (size_t i = 0; i < memory->traced.count; i++)
            memory->traced.items[i] = memory->traced.items[count + i];
    }
}
