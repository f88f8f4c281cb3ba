/*
 * A cost table that is being filled, and the methods that fill it. Each method writes only costs
 * that are final, so another can take over wherever it stops.
 */
#ifndef CORE_MOVE_TABLE_TABLE_H
#define CORE_MOVE_TABLE_TABLE_H

#include "core/move/states/labels.h"

#define UNKNOWN_COST (-2)

enum {
    CHEAP_ITEMS_FOR_A_HEX = 8 /* going through this many cells or flags counts as searching a hex */
};

typedef struct table_row {
    hexmap_hex hex; /* the map's own */
    pose start;
} table_row;

/* A place where a move meets a column's goal. */
typedef struct table_end {
    uint32_t index;
    unsigned facings; /* a bit for each. A unit with no facing has the facing 0 */
} table_end;

/* All the rows, and a run of the columns that is short enough for their ends to be listed. */
typedef struct cost_table_part {
    search *work;
    const hexmap_cost_table_request *request;
    bool has_states;
    const table_row *rows;
    size_t row_count;
    const hexmap_hex *to; /* by column; the map's own */
    size_t column_count;
    hexmap_cost *cells;
} cost_table_part;

static inline hexmap_cost *table_cell(const cost_table_part *table, size_t row, size_t column)
{
    return &table->cells[row * table->request->to_count + column];
}

/* What a cell holds for a least cost, which may be NO_COST. */
static inline hexmap_cost table_entry(const cost_table_part *table, uint64_t cost)
{
    return cost <= table->work->budget ? (hexmap_cost)cost : HEXMAP_NO_PATH;
}

/* A column's ends run from its own first end to that of the next column. */
static inline const table_end *table_first_end(const cost_table_part *table, size_t column)
{
    const table_memory *memory = &table->work->table;
    return memory->ends.items + memory->first_ends.items[column];
}

/* The request's mover, as it stands at the start of a row. */
static inline hexmap_mover table_mover(const cost_table_part *table, size_t row)
{
    hexmap_mover mover = table->request->mover;
    mover.has_facing = true;
    mover.facing = table->rows[row].start.facing;
    return mover;
}

/* Resets the search for another move, and counts the work of flagging the mover's lists again. */
static inline bool table_reset_search(const cost_table_part *table)
{
    size_t listed = mover_list_length(&table->request->mover);
    hexmap_search_reset(table->work);
    return search_poll(table->work, 1 + listed / CHEAP_ITEMS_FOR_A_HEX);
}

/* Makes one column's `to` the search's whole goal. */
static inline void table_aim_at(const cost_table_part *table, size_t column)
{
    search *work = table->work;
    work->goal.to = &table->to[column];
    work->goal.to_count = 1;
    work->targets.count = 0;
}

/* A row if it is searched FORWARD, from its start, or a column if BACKWARD, from its ends. */
typedef struct table_line {
    direction way;
    size_t number;
} table_line;

static inline size_t line_length(const cost_table_part *table, table_line line)
{
    return line.way == FORWARD ? table->column_count : table->row_count;
}

/* These two give the place in the table of a line's cell. */
static inline size_t line_row(table_line line, size_t position)
{
    return line.way == FORWARD ? line.number : position;
}

static inline size_t line_column(table_line line, size_t position)
{
    return line.way == FORWARD ? position : line.number;
}

static inline hexmap_cost *line_cell(const cost_table_part *table, table_line line, size_t position)
{
    return table_cell(table, line_row(line, position), line_column(line, position));
}

/* Lists the ends of as many columns as it has room for, and drops the others from `table`. */
void hexmap_table_list_ends(cost_table_part *table);

/* Fills every cell, by the methods that promise to be fastest. */
void hexmap_table_fill(const cost_table_part *table);

/*
 * Fills the lines from `first` on, each by one flood. Only a move without states can be searched
 * BACKWARD. With `is_local` it looks out for goals that are walled in, which would otherwise make
 * it cover the whole map.
 */
void hexmap_table_flood(const cost_table_part *table, table_line first, size_t line_count,
                        bool is_local);

/* The work of sweeping that many lines, or infinity if it cannot be less than `rival_work`. */
double hexmap_table_sweep_work(const cost_table_part *table, size_t line_count, double rival_work);

/* Fills lines from the first, for as long as sweeping goes well. Returns how many. */
size_t hexmap_table_sweep(const cost_table_part *table, direction way, size_t line_count);

#endif
