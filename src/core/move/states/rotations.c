/*
 * Chooses the rotations along a route, by dynamic programming over its hexes. Lost points can make
 * a costlier beginning end just as soon, so for each hex it keeps every way there that no other
 * beats in both time and rotations.
 */
#include "core/move/states/route.h"
#include "core/move/states/timetable.h"

#include <string.h>

/* A move's last action, and the state that it leads to. */
typedef struct leg {
    state reached;
    action last;
    bool is_beaten;
    size_t before; /* the leg that it follows */
    size_t rotations;
} leg;

typedef struct planner {
    const unit *mover;
    uint64_t total;
    uint64_t safe_lead; /* a move that is further ahead than this is never caught up */
    size_t first;       /* the first leg at the present hex */
    unsigned facings;   /* that are of use there */
} planner;

static bool beats(const planner *plan, const leg *a, const leg *b)
{
    return a->reached.at.facing == b->reached.at.facing &&
           state_dominates(&a->reached, &b->reached) &&
           (a->rotations <= b->rotations ||
            a->reached.now.cost + plan->safe_lead < b->reached.now.cost);
}

static void add_leg(const planner *plan, const leg *added)
{
    const unit *mover = plan->mover;
    state_memory *memory = mover->memory;
    leg *legs = memory->legs.items;
    for (size_t i = plan->first; i < memory->legs.count; i++) {
        if (beats(plan, &legs[i], added))
            return;
        legs[i].is_beaten |= beats(plan, added, &legs[i]);
    }
    if (search_poll(mover->work, 1 + (memory->legs.count - plan->first) / HEXMAP_HEXTORS) &&
        hexmap_labels_leave_room(mover, (memory->legs.count + 1) * sizeof(leg)))
        SEARCH_APPEND(mover->work, memory->legs, *added);
}

static void add_action(const planner *plan, size_t before, action next, pose to)
{
    leg from = plan->mover->memory->legs.items[before];
    size_t rotations = from.rotations + (to.facing != from.reached.at.facing);
    state after[2];
    int count = hexmap_states_after(plan->mover, &from.reached, next, to, after);
    for (int i = 0; i < count; i++)
        if (after[i].now.cost <= plan->total)
            add_leg(plan, &(leg){after[i], next, false, before, rotations});
}

static void add_rotations(const planner *plan)
{
    const state_memory *memory = plan->mover->memory;
    for (size_t i = plan->first; i < memory->legs.count; i++) {
        for (int sense = 1; sense >= -1 && !memory->legs.items[i].is_beaten; sense -= 2) {
            pose from = memory->legs.items[i].reached.at;
            pose to = {from.index, facing_after(from.facing, sense)};
            if (plan->facings >> to.facing & 1)
                add_action(plan, i, unit_rotation(plan->mover, from, sense), to);
        }
    }
}

static void step_to(planner *plan, route_hex next)
{
    const state_memory *memory = plan->mover->memory;
    size_t i = plan->first;
    plan->first = memory->legs.count;
    plan->facings = next.facings;
    for (; i < plan->first; i++) {
        pose from = memory->legs.items[i].reached.at;
        if (memory->legs.items[i].is_beaten || !(next.facings >> from.facing & 1))
            continue;
        int hextor = rules_hextor(&plan->mover->work->rules, from.index, next.index);
        add_action(plan, i, unit_step(plan->mover, from, next.index, hextor),
                   (pose){next.index, from.facing});
    }
}

static size_t best_last_leg(const planner *plan, const end_rule *ends)
{
    const state_memory *memory = plan->mover->memory;
    const leg *legs = memory->legs.items;
    size_t best = SIZE_MAX;
    for (size_t i = plan->first; i < memory->legs.count; i++)
        if ((best == SIZE_MAX || legs[i].rotations < legs[best].rotations) &&
            is_end(plan->mover, ends, legs[i].reached.at))
            best = i;
    return best;
}

static void write_move(const unit *mover, size_t last)
{
    search *work = mover->work;
    state_memory *memory = mover->memory;
    const leg *legs = memory->legs.items;
    size_t count = memory->route.count + legs[last].rotations;
    timetable table;
    if (!search_reserve_result(work, count) || !SEARCH_RESERVE(work, memory->facings, count) ||
        !hexmap_timetable_start(&table, mover, count))
        return;
    for (size_t at = count, i = last; at-- > 0; i = legs[i].before) {
        work->result.hexes.items[at] = frame_hex(&work->rules.map->frame, legs[i].reached.at.index);
        memory->facings.items[at] = legs[i].reached.at.facing;
        memory->actions.items[at] = legs[i].last;
    }
    for (size_t at = 1; at < count; at++)
        timetable_add(&table, memory->actions.items[at]);
    memcpy(work->result.costs.items, memory->schedule.items, count * sizeof(hexmap_cost));
    work->result.count = count;
}

void hexmap_route_write_move(const unit *mover, const end_rule *ends, uint64_t total)
{
    state_memory *memory = mover->memory;
    const route_hex *next = &memory->route.items[memory->route.count - 1];
    planner plan = {.mover = mover,
                    .total = total,
                    .safe_lead = turns_are_counted(&mover->turns) ? 2 * mover->turns.per_turn : 0,
                    .facings = next->facings};
    memory->legs.count = 0;
    add_leg(&plan, &(leg){.reached = unit_first_state(mover)});
    for (;;) {
        if (unit_has_facing(mover))
            add_rotations(&plan);
        if (next == memory->route.items)
            break;
        step_to(&plan, *--next);
    }
    size_t last = best_last_leg(&plan, ends);
    if (mover->work->status == HEXMAP_OK)
        write_move(mover, last);
}
