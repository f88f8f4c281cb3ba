/* Schedules a move's actions, going back to the last place of rest when the unit has to wait. */
#include "core/move/states/timetable.h"

bool hexmap_timetable_start(timetable *table, const unit *mover, size_t pose_count)
{
    state_memory *memory = mover->memory;
    moment start = {0, mover->turns.first_left};
    *table = (timetable){.mover = mover, .count = 1, .at_rest = start, .now = start};
    if (!SEARCH_RESERVE(mover->work, memory->schedule, pose_count) ||
        !SEARCH_RESERVE(mover->work, memory->actions, pose_count))
        return false;
    memory->schedule.items[0] = 0;
    memory->actions.items[0] = (action){.may_end = true};
    return true;
}

bool hexmap_timetable_wait(timetable *table)
{
    const turn_rules *turns = &table->mover->turns;
    if (table->has_waited || !turns_are_counted(turns))
        return false;
    table->has_waited = true;
    table->now = moment_after_wait(turns, table->at_rest);
    for (size_t at = table->last_rest + 1; at <= table->count; at++)
        if (!timetable_act(table, at))
            return false;
    return true;
}

const int64_t *hexmap_list_turns(search *work, const hexmap_mover *given, const hexmap_cost *costs,
                                 size_t count)
{
    state_memory *memory = &work->states;
    if (given->per_turn == 0 || !SEARCH_RESERVE(work, memory->turns, count + 1))
        return NULL; /* the spare element keeps an empty list from being NULL */
    turn_rules turns = hexmap_turn_rules_for(given);
    for (size_t i = 0; i < count; i++)
        memory->turns.items[i] = (int64_t)turn_of(&turns, (uint64_t)costs[i]);
    return memory->turns.items;
}
