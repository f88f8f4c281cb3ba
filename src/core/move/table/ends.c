/*
 * Lists the ends of each column of a cost table. They do not depend on where a move starts, so
 * ranges and lines of fire are worked out once for all the rows.
 */
#include "core/move/states/ends.h"

#include "core/move/index/index.h"
#include "core/move/search/goals.h"
#include "core/move/table/table.h"

enum {
    ENDS_AT_A_TIME = 1 << 18 /* so that wide goals take no more memory than one map's hexes */
};

/* Only a unit that starts on a hex can end there if it is occupied or impassable. */
static ALWAYS_INLINE void add_hex(search *work, uint32_t index)
{
    if (search_can_stand(work, index) && !(work->flags[index] & FLAG_NO_STOP))
        SEARCH_APPEND(work, work->table.ends, ((table_end){index, 1}));
}

/* The region that holds all of some ends. NO_REGION if there is none, or no index. */
static inline uint16_t common_region(const path_index *index, const table_end *ends, size_t count)
{
    uint16_t region = index && count > 0 ? index->regions[ends[0].index] : NO_REGION;
    for (size_t i = 1; i < count && region != NO_REGION; i++)
        region = index->regions[ends[i].index] == region ? region : NO_REGION;
    return region;
}

/*
 * Fills the cells that need no search: a unit that is there already, or cannot get there. The hexes
 * that meet the goal have FLAG_WANTED.
 */
static ALWAYS_INLINE void start_column(const cost_table_part *table, size_t column,
                                       const path_index *index)
{
    search *work = table->work;
    size_t count = work->table.ends.count - work->table.first_ends.items[column];
    uint16_t region = common_region(index, table_first_end(table, column), count);
    for (size_t row = 0; row < table->row_count; row++) {
        uint32_t start = table->rows[row].start.index;
        bool is_cut_off = count == 0 || (region != NO_REGION && index->regions[start] != region &&
                                         index->regions[start] != NO_REGION);
        hexmap_cost cost = is_cut_off ? HEXMAP_NO_PATH : UNKNOWN_COST;
        *table_cell(table, row, column) = work->flags[start] & FLAG_WANTED ? 0 : cost;
    }
}

/* For the usual goal, which is the `to` itself. */
static void list_one_hex(const cost_table_part *table, size_t column, const path_index *index)
{
    search *work = table->work;
    uint32_t end = frame_index(&work->rules.map->frame, table->to[column]);
    add_hex(work, end);
    work->flags[end] |= FLAG_WANTED;
    start_column(table, column, index);
    work->flags[end] &= FLAGS_OF_LISTS;
}

/* Makes the column's `to` the goal, and lists the hexes within a range of it in `goals`. */
static void find_in_range(const cost_table_part *table, size_t column, int32_t range)
{
    table_aim_at(table, column);
    hexmap_goals_find_in_range(table->work, range, SIZE_MAX);
}

/* Takes the flags that a column has set off its hexes, and keeps those of the mover's lists. */
static void forget_range(search *work, size_t flagged_before)
{
    for (size_t i = 0; i < work->goals.count; i++)
        work->flags[work->goals.items[i].index] &= FLAGS_OF_LISTS;
    search_unflag_after(work, flagged_before);
    work->goals.count = 0;
}

static void list_hexes(const cost_table_part *table, size_t column, const path_index *index)
{
    search *work = table->work;
    size_t flagged = work->flagged.count;
    find_in_range(table, column, work->goal.within);
    for (size_t i = 0; i < work->goals.count && search_poll(work, 1); i++) {
        goal end = work->goals.items[i];
        if (goal_is_selective(&work->goal) && !hexmap_goal_is_met(work, end.hex))
            continue;
        search_flag(work, end.index, FLAG_WANTED);
        add_hex(work, end.index);
    }
    start_column(table, column, index);
    forget_range(work, flagged);
}

/* The lists spare the hexes that a unit covers at its start, so each row applies them itself. */
static void list_poses(const cost_table_part *table, size_t column, const unit *mover)
{
    search *work = table->work;
    const end_rule ends = {.kind = ENDS_AT_GOAL};
    int32_t within = useful_range(work->goal.within);
    size_t flagged = work->flagged.count;
    find_in_range(table, column, within > 0 ? within + mover->shape.radius : 0);
    for (size_t i = 0; i < work->goals.count && search_poll(work, 1); i++) {
        table_end end = {work->goals.items[i].index, 0};
        for (pose at = {end.index, 0}; at.facing < mover->facing_count; at.facing++)
            if ((work->end_facings >> at.facing & 1) && hexmap_is_near_enough(mover, &ends, at))
                end.facings |= 1U << at.facing;
        if (end.facings != 0)
            SEARCH_APPEND(work, work->table.ends, end);
    }
    for (size_t row = 0; row < table->row_count; row++)
        *table_cell(table, row, column) = UNKNOWN_COST;
    forget_range(work, flagged);
}

void hexmap_table_list_ends(cost_table_part *table)
{
    search *work = table->work;
    table_memory *memory = &work->table;
    if (!SEARCH_RESERVE(work, memory->first_ends, table->column_count + 1) ||
        !SEARCH_RESERVE(work, memory->ends, 1))
        return;
    unit mover;
    hexmap_search_reset(work);
    hexmap_search_flag_mover(work, &table->request->mover);
    if (table->has_states)
        hexmap_unit_start(&mover, work, &table->request->mover, table->rows[0].start);

    bool is_one_hex = work->goal.within == 0 && !work->goal.sight;
    index_pin pin = hexmap_index_pin_for(work);
    size_t column = 0;
    memory->first_ends.items[0] = memory->ends.count = 0;
    while (column < table->column_count && memory->ends.count < ENDS_AT_A_TIME &&
           search_poll(work, 1 + table->row_count / CHEAP_ITEMS_FOR_A_HEX)) {
        if (table->has_states)
            list_poses(table, column, &mover);
        else if (is_one_hex)
            list_one_hex(table, column, pin.index);
        else
            list_hexes(table, column, pin.index);
        memory->first_ends.items[++column] = memory->ends.count;
    }
    index_unpin(pin);
    table->column_count = column;
}
