/* Fills sixteen lines of a cost table at a time, by sweeping a grid of the map's steps. */
#include "core/move/table/lane_grid.h"
#include "core/move/table/table.h"

#include <math.h>

enum {
    SAMPLED_HEXES = 64,
    OPEN_SIDES_MIN = 3,   /* on average. With fewer, paths wind too much for a sweep */
    SWEEP_SETUP_WORK = 2, /* these two are for each hex of the map */
    SWEEP_WORK = 3,
    SWEPT_LINES_MIN = 3,     /* floods are faster for fewer */
    SWEEPS_FOR_A_HEX_MAX = 8 /* in each lane; with more, floods would be faster */
};

typedef struct sweeper {
    const cost_table_part *table;
    direction way;
    lane_grid grid;
} sweeper;

/* The limit is enough for 512 by 512. Beyond the caches, a sweep would gain little. */
static bool grid_fits(const cost_table_part *table, lane_grid *grid)
{
    uint64_t bytes = hexmap_lane_grid_measure(grid, table->work);
    size_t allowed = table->request->mover.max_state_bytes;
    return bytes <= HEXMAP_COST_TABLE_SPARE_BYTES && (allowed == 0 || bytes <= allowed);
}

/* Judges by a sample of hexes whether the map is no maze, and a way across it fits in a lane. */
static bool ground_suits(const search *work)
{
    const frame *grid = &work->rules.map->frame;
    const double golden_ratio = 0.6180339887; /* spreads the columns evenly */
    double hexes = 0;
    double sides = 0;
    double costs = 0;
    for (int i = 0; i < SAMPLED_HEXES; i++) {
        int32_t column = (int32_t)(fmod(i * golden_ratio, 1) * grid->box.columns);
        int32_t row = (int32_t)((double)i / SAMPLED_HEXES * grid->box.rows);
        uint32_t index = frame_index(
            grid, hexmap_hex_at(grid->box.column + column, grid->box.row + row, grid->box.coords));
        if (!rules_can_stand(&work->rules, index))
            continue;
        hexes++;
        step_list steps;
        for (steps_start(&steps, &work->rules, index, FORWARD); steps_next(&steps); sides++)
            costs += (double)steps.cost;
    }
    double across = fmax(grid->box.columns, grid->box.rows);
    return sides > OPEN_SIDES_MIN * hexes && costs / sides * across < LANE_COST_MAX;
}

double hexmap_table_sweep_work(const cost_table_part *table, size_t line_count, double rival_work)
{
    lane_grid grid;
    if (table->has_states || !grid_fits(table, &grid))
        return INFINITY;
    double hexes =
        fmax((double)hexmap_map_hex_count(table->work->rules.map), (double)grid.size / 2);
    double work = hexes * (SWEEP_SETUP_WORK + SWEEP_WORK * ceil((double)line_count / LANES));
    return work < rival_work && ground_suits(table->work) ? work : INFINITY;
}

/*
 * No step enters a `blocked` hex, and no search goes on from a `must_stop` one. A search from such
 * a hex gets its first steps from add_origin.
 */
static void add_steps_to(sweeper *sweep, hexmap_hex hex, uint32_t index)
{
    search *work = sweep->table->work;
    const frame *map_frame = &work->rules.map->frame;
    if (sweep->way == FORWARD && (work->flags[index] & FLAG_BLOCKED))
        return;
    uint8_t dead_ends = FLAG_MUST_STOP | (sweep->way == BACKWARD ? FLAG_BLOCKED : 0);
    int16_t *costs = sweep->grid.steps[lane_grid_place(&sweep->grid, hex)].from;
    step_list steps;
    steps_start(&steps, &work->rules, index, sweep->way == FORWARD ? BACKWARD : FORWARD);
    while (steps_next(&steps)) {
        if (work->flags[steps.other] & dead_ends)
            continue;
        int16_t cost = lane_grid_admit_step(&sweep->grid, steps.cost);
        if (steps.hextor == HEXMAP_NO_HEXTOR ||
            steps.other != frame_neighbor(map_frame, index, steps.hextor))
            SEARCH_APPEND(work, work->table.far_steps,
                          ((far_step){frame_hex(map_frame, steps.other), hex, cost}));
        else if (cost < costs[steps.hextor])
            costs[steps.hextor] = cost;
    }
}

static void add_steps(sweeper *sweep)
{
    search *work = sweep->table->work;
    const hexmap_map *map = work->rules.map;
    const hexmap_box box = map->frame.box;
    for (int32_t row = 0; row < box.rows && search_poll(work, (size_t)box.columns); row++) {
        for (int32_t column = 0; column < box.columns; column++) {
            hexmap_hex hex = hexmap_hex_at(box.column + column, box.row + row, box.coords);
            uint32_t index = frame_index(&map->frame, hex);
            if (map_cell_at(map, index).terrain != HEXMAP_NONE)
                add_steps_to(sweep, hex, index);
        }
    }
}

static void add_origin(sweeper *sweep, size_t lane, uint32_t index)
{
    search *work = sweep->table->work;
    const frame *map_frame = &work->rules.map->frame;
    hexmap_lane_grid_offer(&sweep->grid, frame_hex(map_frame, index), lane, 0);
    if (!(work->flags[index] & FLAG_MUST_STOP))
        return;
    step_list steps;
    for (steps_start(&steps, &work->rules, index, sweep->way); steps_next(&steps);)
        if (sweep->way == BACKWARD || !(work->flags[steps.other] & FLAG_BLOCKED))
            hexmap_lane_grid_offer(&sweep->grid, frame_hex(map_frame, steps.other), lane,
                                   lane_grid_admit_step(&sweep->grid, steps.cost));
}

static void add_origins(sweeper *sweep, size_t lane, size_t line)
{
    const cost_table_part *table = sweep->table;
    if (sweep->way == FORWARD) {
        add_origin(sweep, lane, table->rows[line].start.index);
        return;
    }
    const table_end *last = table_first_end(table, line + 1);
    for (const table_end *end = table_first_end(table, line); end < last; end++)
        add_origin(sweep, lane, end->index);
}

/* The least cost in each lane for the cells at one position of the lines. */
static void read_lanes(const sweeper *sweep, size_t position, lane_costs *least)
{
    const cost_table_part *table = sweep->table;
    const lane_grid *grid = &sweep->grid;
    if (sweep->way == BACKWARD) {
        *least = grid->costs[lane_grid_place(grid, table->rows[position].hex)];
        return;
    }
    *least = grid->costs[0]; /* which is on the rim, where no way leads */
    const table_end *last = table_first_end(table, position + 1);
    for (const table_end *end = table_first_end(table, position); end < last; end++) {
        hexmap_hex hex = frame_hex(&table->work->rules.map->frame, end->index);
        lanes_relax(least, &grid->costs[lane_grid_place(grid, hex)], 0);
    }
}

/* Returns false if it leaves cells unknown, because their costs may be too great for a lane. */
static bool write_lines(const sweeper *sweep, size_t first, size_t count)
{
    const cost_table_part *table = sweep->table;
    size_t length = line_length(table, (table_line){sweep->way, first});
    bool is_exact = table->work->budget < LANE_COST_MAX;
    bool is_judged = is_exact;
    for (size_t position = 0; position < length && search_poll(table->work, 1); position++) {
        lane_costs least;
        read_lanes(sweep, position, &least);
        for (size_t lane = 0; lane < count; lane++) {
            hexmap_cost *cell = line_cell(table, (table_line){sweep->way, first + lane}, position);
            int cost = lane_cost(&least, lane);
            if (*cell != UNKNOWN_COST)
                continue;
            if (cost == LANE_COST_MAX && !is_judged) {
                is_exact = !hexmap_lane_grid_may_have_overflowed(&sweep->grid);
                is_judged = true;
            }
            if (cost < LANE_COST_MAX || is_exact)
                *cell = table_entry(table, cost < LANE_COST_MAX ? (uint64_t)cost : NO_COST);
        }
    }
    return is_exact || !is_judged;
}

size_t hexmap_table_sweep(const cost_table_part *table, direction way, size_t line_count)
{
    search *work = table->work;
    sweeper sweep = {.table = table, .way = way};
    if (!grid_fits(table, &sweep.grid) || !hexmap_lane_grid_open(&sweep.grid) ||
        !table_reset_search(table))
        return 0;
    hexmap_search_flag_mover(work, &table->request->mover);
    add_steps(&sweep);

    uint64_t most_hexes =
        (uint64_t)SWEEPS_FOR_A_HEX_MAX * LANES * hexmap_map_hex_count(work->rules.map);
    size_t done = 0;
    while (line_count - done >= SWEPT_LINES_MIN) {
        size_t count = line_count - done < LANES ? line_count - done : LANES;
        hexmap_lane_grid_restart(&sweep.grid);
        for (size_t lane = 0; lane < count; lane++)
            add_origins(&sweep, lane, done + lane);
        if (!hexmap_lane_grid_settle(&sweep.grid, most_hexes) || !write_lines(&sweep, done, count))
            break;
        done += count;
    }
    return done;
}
