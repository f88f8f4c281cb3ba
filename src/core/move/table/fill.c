/*
 * Chooses how to fill a cost table. The work of floods and sweeps can be told from ranges. That of
 * paths depends on the ground and the index, so it is measured: paths fill cells for as long as
 * those so far promise to finish sooner. Work is counted in hexes of a flood, and no choice changes
 * a cost.
 */
#include "core/move/path/path.h"
#include "core/move/states/queries.h"
#include "core/move/table/table.h"

#include <math.h>

enum {
    PATH_SETUP_WORK = 32,
    PATH_WORK_FOR_A_HEX = 3,  /* A* has a heuristic to work out, and smaller batches */
    PATH_WORK_FOR_A_STEP = 8, /* the least that is usual, for each step of a path's range */
    TRIAL_SHARE = 64,         /* paths may use one part in this many before they are judged */
    LOCAL_SHARE = 3 /* a local flood should cover less than one part in this many of the map */
};

/* Fills one cell, and returns the work that it took. */
static double find_path(const cost_table_part *table, size_t row, size_t column)
{
    search *work = table->work;
    /* Bidirectional A* balances its two sides by their work, so each path must count from 0. */
    work->next_poll = work->next_poll > work->visited ? work->next_poll - work->visited : 0;
    work->visited = 0;
    hexmap_path_request request = {.from = table->rows[row].hex,
                                   .to = &table->to[column],
                                   .to_count = 1,
                                   .within = work->goal.within,
                                   .min_within = work->goal.min_within,
                                   .sight = work->goal.sight,
                                   .budget = table->request->budget,
                                   .mover = table_mover(table, row),
                                   .max_hexes = SIZE_MAX};
    uint32_t start = table->rows[row].start.index;
    table_aim_at(table, column);
    if (table_reset_search(table))
        *table_cell(table, row, column) = table->has_states
                                              ? hexmap_states_path_cost(work, &request, start)
                                              : hexmap_find_path_cost(work, &request, start);
    return PATH_SETUP_WORK + PATH_WORK_FOR_A_HEX * (double)work->visited;
}

/* How far a search for a cell has to go on open ground. */
static int32_t cell_range(const cost_table_part *table, size_t row, size_t column)
{
    return map_own_range(table->work->rules.map, table->rows[row].hex, table->to[column]);
}

static double map_hexes(const cost_table_part *table)
{
    return (double)hexmap_map_hex_count(table->work->rules.map);
}

/* What a line's unknown cells ask for. */
typedef struct line_estimate {
    double cells, ranges; /* their number, and the sum of their ranges */
    double flood_work;
} line_estimate;

static double least_path_work(line_estimate asked)
{
    return PATH_SETUP_WORK * asked.cells + PATH_WORK_FOR_A_STEP * asked.ranges;
}

/* It stops counting once it is plain that a flood would cover the map, and still beat paths. */
static line_estimate estimate_line(const cost_table_part *table, table_line line)
{
    search *work = table->work;
    uint64_t most_steps = work->budget / rules_least_step(&work->rules);
    double hexes = map_hexes(table);
    line_estimate asked = {0};
    size_t i = 0;
    for (; i < line_length(table, line) &&
           (asked.flood_work < hexes || least_path_work(asked) <= hexes);
         i++) {
        if (*line_cell(table, line, i) != UNKNOWN_COST)
            continue;
        uint64_t steps = (uint64_t)cell_range(table, line_row(line, i), line_column(line, i));
        double range = (double)(int64_t)(steps < most_steps ? steps : most_steps);
        double disk = 3 * range * (range + 1) + PATH_SETUP_WORK;
        asked.flood_work = disk > asked.flood_work ? disk : asked.flood_work;
        asked.ranges += range;
        asked.cells++;
    }
    search_poll(work, i / CHEAP_ITEMS_FOR_A_HEX);
    asked.flood_work = fmin(asked.flood_work, hexes);
    return asked;
}

/*
 * Fills some lines by paths, but gives up and returns false if the rest look like taking more than
 * `rival_work`. It goes along the diagonals, so that the first paths are a fair sample.
 */
static bool try_paths(const cost_table_part *table, table_line first, size_t line_count,
                      line_estimate all, double rival_work)
{
    if (least_path_work(all) > rival_work)
        return false;
    size_t length = line_length(table, first);
    double spent = 0;
    double done = 0;
    for (size_t shift = 0; shift < length; shift++) {
        for (size_t i = 0; i < line_count && table->work->status == HEXMAP_OK; i++) {
            table_line line = {first.way, first.number + i};
            size_t row = line_row(line, (i + shift) % length);
            size_t column = line_column(line, (i + shift) % length);
            if (*table_cell(table, row, column) != UNKNOWN_COST)
                continue;
            spent += find_path(table, row, column);
            done++;
            if (spent > rival_work / TRIAL_SHARE && spent / done * (all.cells - done) > rival_work)
                return false;
        }
    }
    return true;
}

void hexmap_table_fill(const cost_table_part *table)
{
    bool by_columns = !table->has_states && table->column_count < table->row_count;
    const table_line first = {by_columns ? BACKWARD : FORWARD, 0};
    size_t line_count = by_columns ? table->column_count : table->row_count;
    search *work = table->work;

    line_estimate all = {0};
    for (table_line line = first; line.number < line_count && work->status == HEXMAP_OK;
         line.number++) {
        line_estimate one = estimate_line(table, line);
        all.cells += one.cells;
        all.ranges += one.ranges;
        all.flood_work += one.flood_work;
    }
    double sweep_work = hexmap_table_sweep_work(table, line_count, all.flood_work);
    if (try_paths(table, first, line_count, all, fmin(all.flood_work, sweep_work)))
        return;
    table_line line = first;
    if (sweep_work < all.flood_work)
        line.number = hexmap_table_sweep(table, first.way, line_count);
    bool is_local = all.flood_work < (double)line_count * map_hexes(table) / LOCAL_SHARE;
    hexmap_table_flood(table, line, line_count, is_local);
}
