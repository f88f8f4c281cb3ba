/*
 * Fills a row or a column of a cost table by Dijkstra's algorithm, which stops at the last goal. It
 * watches only the first cell that is not final, so the inner loop need not look for goals.
 * Meanwhile it can check whether that cell's goal is walled in.
 */
#include "core/move/search/enclosure.h"
#include "core/move/search/expand.h"
#include "core/move/search/goals.h"
#include "core/move/states/state_search.h"
#include "core/move/table/table.h"

enum {
    HEXES_BETWEEN_CHECKS = 32,
    ENCLOSURE_INTERVAL = 128 /* hexes of the flood for each call of the enclosure check */
};

typedef struct line_flood {
    const cost_table_part *table;
    table_line line;
    state_search *states; /* NULL if the move has none */

    enclosure_check enclosure;
    size_t checked_position; /* the cell that `enclosure` is about, or SIZE_MAX */
    uint64_t next_check;     /* it may go on once the search has visited this many hexes */
} line_flood;

static uint64_t cost_of_hex(const search *work, uint32_t index)
{
    uint64_t cost = search_cost(work, index);
    return cost < work->unreached ? cost : NO_COST;
}

static uint64_t cost_of_poses(const unit *mover, table_end end)
{
    uint32_t number = place_at(mover, end.index);
    uint64_t least = NO_COST;
    for (pose at = {end.index, 0}; number != NO_PLACE && at.facing < mover->facing_count;
         at.facing++) {
        uint64_t cost =
            end.facings >> at.facing & 1 ? least_cost_at(mover, number, at.facing) : NO_COST;
        if (cost < least && unit_may_end(mover, at))
            least = cost;
    }
    return least;
}

/* The least cost so far for one of the line's cells. */
static ALWAYS_INLINE uint64_t least_cost(const line_flood *flood, size_t position)
{
    const cost_table_part *table = flood->table;
    if (flood->line.way == BACKWARD)
        return cost_of_hex(table->work, table->rows[position].start.index);
    uint64_t least = NO_COST;
    const table_end *last = table_first_end(table, position + 1);
    for (const table_end *end = table_first_end(table, position); end < last; end++) {
        uint64_t cost = flood->states ? cost_of_poses(&flood->states->mover, *end)
                                      : cost_of_hex(table->work, end->index);
        least = cost < least ? cost : least;
    }
    return least;
}

static size_t count_ends(const line_flood *flood, size_t position)
{
    const size_t *first_ends = flood->table->work->table.first_ends.items;
    return flood->line.way == FORWARD ? first_ends[position + 1] - first_ends[position] : 1;
}

/* Fills the cell if its cost is final, given that the flood will find none below `settled`. */
static ALWAYS_INLINE bool try_cell(const line_flood *flood, size_t position, uint64_t settled)
{
    hexmap_cost *cell = line_cell(flood->table, flood->line, position);
    if (*cell != UNKNOWN_COST)
        return true;
    uint64_t cost = least_cost(flood, position);
    if (cost <= settled)
        *cell = table_entry(flood->table, cost);
    size_t effort = count_ends(flood, position) / CHEAP_ITEMS_FOR_A_HEX;
    return (effort == 0 || search_poll(flood->table->work, effort)) && cost <= settled;
}

static void add_goal(line_flood *flood, uint32_t index)
{
    search *work = flood->table->work;
    SEARCH_APPEND(work, work->goals, ((goal){.index = index}));
    flood->enclosure.touched_search |= cost_of_hex(work, index) != NO_COST;
}

static void unflag_around_goals(search *work, size_t kept)
{
    for (size_t i = kept; i < work->around_goals.count; i++)
        work->flags[work->around_goals.items[i]] &= (uint8_t)~FLAG_LEADS_TO_GOAL;
}

/* The hexes of pockets that were found to be closed keep their flags, for the later cells. */
static void start_enclosure_check(line_flood *flood, size_t position)
{
    const cost_table_part *table = flood->table;
    search *work = table->work;
    unflag_around_goals(work, flood->enclosure.kept);
    flood->checked_position = position;
    flood->enclosure = enclosure_start(work, flood->line.way, flood->enclosure.kept);
    work->goals.count = 0;
    if (flood->line.way == BACKWARD)
        add_goal(flood, table->rows[position].start.index);
    else
        for (size_t i = 0; i < count_ends(flood, position); i++)
            add_goal(flood, table_first_end(table, position)[i].index);
}

/* Fills the cell if its goal proves to be walled in. A new cell gets one check at once. */
static bool try_enclosure(line_flood *flood, size_t position)
{
    search *work = flood->table->work;
    bool is_enclosed = false;
    if (flood->checked_position != position) {
        start_enclosure_check(flood, position);
        is_enclosed = work->goals.count == 0 || hexmap_goals_are_enclosed(&flood->enclosure, work);
    }
    while (!is_enclosed && !flood->enclosure.touched_search && flood->next_check <= work->visited &&
           search_poll(work, ENCLOSURE_HEXES)) {
        flood->next_check += ENCLOSURE_INTERVAL;
        is_enclosed = hexmap_goals_are_enclosed(&flood->enclosure, work);
    }
    if (is_enclosed) {
        *line_cell(flood->table, flood->line, position) = HEXMAP_NO_PATH;
        flood->enclosure.kept = work->around_goals.count;
    }
    return is_enclosed && search_poll(work, 1);
}

static ALWAYS_INLINE bool expand_hexes(search *work, direction way, bool wraps, size_t count)
{
    uint64_t until = work->visited + count;
    for (batch taken; work->visited < until;) {
        if (!batch_take(work, &taken))
            return false;
        batch_expand_on(work, &taken, way, wraps, NULL, NULL);
    }
    return true;
}

/* Takes the flood about `count` hexes further. False once it is over. */
static bool advance(const line_flood *flood, size_t count)
{
    search *work = flood->table->work;
    if (flood->states)
        return hexmap_states_run(flood->states, work->states.places.count + count);
    if (rules_wrap(&work->rules))
        return expand_hexes(work, flood->line.way, true, count);
    return flood->line.way == FORWARD ? expand_hexes(work, FORWARD, false, count)
                                      : expand_hexes(work, BACKWARD, false, count);
}

static void start_at_ends(const cost_table_part *table, size_t column)
{
    hexmap_search_start_backward(table->work, &table->request->mover);
    const table_end *last = table_first_end(table, column + 1);
    for (const table_end *end = table_first_end(table, column); end < last; end++)
        search_add_end(table->work, end->index);
}

static bool start(const line_flood *flood)
{
    const cost_table_part *table = flood->table;
    search *work = table->work;
    work->around_goals.count = 0;
    if (!flood->states && !table_reset_search(table))
        return false;
    if (flood->line.way == BACKWARD) {
        start_at_ends(table, flood->line.number);
        return true;
    }
    hexmap_mover mover = table_mover(table, flood->line.number);
    uint32_t index = table->rows[flood->line.number].start.index;
    if (!flood->states) {
        hexmap_search_start_move(work, &mover, index);
    } else if (hexmap_unit_start_search(&flood->states->mover, work, &mover, index)) {
        hexmap_bounds_clear(&flood->states->bounds, &flood->states->mover);
        hexmap_states_start(flood->states, NULL);
    }
    return work->status == HEXMAP_OK;
}

/* Leaves only the flags of the mover's lists, which the next row's search uses again. */
static void restore_flags(const line_flood *flood, size_t flagged_before)
{
    search *work = flood->table->work;
    unflag_around_goals(work, 0);
    search_unflag_after(work, flagged_before);
    hexmap_unit_restore_lists(&flood->states->mover);
}

static void flood_line(const cost_table_part *table, table_line line, bool is_local)
{
    search *work = table->work;
    size_t length = line_length(table, line);
    size_t position = 0;
    while (position < length && *line_cell(table, line, position) != UNKNOWN_COST)
        position++;
    state_search states;
    line_flood flood = {.table = table,
                        .line = line,
                        .states = table->has_states ? &states : NULL,
                        .checked_position = SIZE_MAX,
                        .next_check = work->visited};
    size_t flagged = work->flagged.count;
    if (position == length || !start(&flood))
        return;

    while (position < length &&
           advance(&flood, HEXES_BETWEEN_CHECKS + count_ends(&flood, position))) {
        while (position < length && (try_cell(&flood, position, work->open.last_key) ||
                                     (is_local && try_enclosure(&flood, position))))
            position++;
    }
    for (; position < length && work->status == HEXMAP_OK; position++)
        try_cell(&flood, position, NO_COST);
    if (flood.states)
        restore_flags(&flood, flagged);
}

void hexmap_table_flood(const cost_table_part *table, table_line first, size_t line_count,
                        bool is_local)
{
    search *work = table->work;
    if (table->has_states && table_reset_search(table))
        hexmap_search_flag_mover(work, &table->request->mover);
    for (table_line line = first; line.number < line_count && search_poll(work, 1); line.number++)
        flood_line(table, line, is_local);
}
