/* Sweeps a grid of lanes. The one loop is compiled for any processor, and again for AVX2. */
#include "core/move/table/lane_grid.h"

#include <string.h>

enum {
    SWEPT_FOR_A_HEX = 8 /* sweeping this many hexes counts as searching one */
};

static const hexmap_hex sides[HEXMAP_HEXTORS] = {{1, 0},  {1, -1}, {0, -1},
                                                 {-1, 0}, {-1, 1}, {0, 1}};

/* The hextors to the hex before in a line, and to the two neighbours in the line before. */
typedef struct sweep_order {
    int along, across, diagonal;
} sweep_order;

static const sweep_order orders[] = {{3, 2, 1}, {0, 5, 4}, {2, 3, 4},
                                     {5, 0, 1}, {0, 2, 1}, {3, 5, 4}};

static size_t count_tiles(const lane_grid *grid)
{
    return (size_t)(grid->tiles_wide + 2) * (size_t)(grid->tiles_high + 2);
}

static size_t count_bytes(const lane_grid *grid)
{
    return (grid->size + 1) * sizeof(lane_costs) + grid->size * sizeof(lane_steps) +
           count_tiles(grid);
}

/* In a staggered box, the least and greatest q and r are still those of its corners. */
uint64_t hexmap_lane_grid_measure(lane_grid *grid, search *work)
{
    hexmap_box box = work->rules.map->frame.box;
    hexmap_hex least = {INT32_MAX, INT32_MAX};
    hexmap_hex most = {INT32_MIN, INT32_MIN};
    for (int corner = 0; corner < 4; corner++) {
        hexmap_hex hex = hexmap_hex_at(box.column + corner % 2 * (box.columns - 1),
                                       box.row + corner / 2 * (box.rows - 1), box.coords);
        least = (hexmap_hex){hex.q < least.q ? hex.q : least.q, hex.r < least.r ? hex.r : least.r};
        most = (hexmap_hex){hex.q > most.q ? hex.q : most.q, hex.r > most.r ? hex.r : most.r};
    }
    *grid = (lane_grid){.work = work,
                        .first = least,
                        .tiles_wide = (most.q - least.q) / TILE_SIDE + 1,
                        .tiles_high = (most.r - least.r) / TILE_SIDE + 1};
    grid->width = grid->tiles_wide * TILE_SIDE + 2;
    uint64_t size = (uint64_t)grid->width * (uint64_t)(grid->tiles_high * TILE_SIDE + 2);
    grid->size = (size_t)size;
    return size < UINT32_MAX / (2 * sizeof(lane_costs)) ? count_bytes(grid) : UINT64_MAX;
}

bool hexmap_lane_grid_open(lane_grid *grid)
{
    table_memory *memory = &grid->work->table;
    if (!SEARCH_RESERVE(grid->work, memory->grid, count_bytes(grid)))
        return false;
    size_t padding = -(uintptr_t)memory->grid.items % sizeof(lane_costs);
    grid->costs = (void *)(memory->grid.items + padding);
    grid->steps = (void *)(grid->costs + grid->size);
    grid->pending = (void *)(grid->steps + grid->size);
    for (size_t place = 0; place < grid->size; place++)
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            grid->steps[place].from[hextor] = LANE_COST_MAX;
    memory->far_steps.count = 0;
    return true;
}

void hexmap_lane_grid_restart(lane_grid *grid)
{
    memset(grid->costs, LANE_COST_MAX + INT16_MIN, grid->size * sizeof *grid->costs);
    memset(grid->pending, 0, count_tiles(grid));
}

static inline uint8_t *pending_at(const lane_grid *grid, hexmap_hex tile)
{
    return &grid->pending[(ptrdiff_t)(tile.r + 1) * (grid->tiles_wide + 2) + tile.q + 1];
}

/* Tiles have neighbours as hexes do, and each is told by which hextors it touches this one. */
static ALWAYS_INLINE void note_change(const lane_grid *grid, hexmap_hex tile)
{
    static const uint8_t leading_back[HEXMAP_HEXTORS] = {1 << 3 | 1 << 4, 1 << 4, 1 << 4 | 1 << 5,
                                                         1 << 0 | 1 << 1, 1 << 1, 1 << 1 | 1 << 2};
    uint8_t *pending = pending_at(grid, tile);
    ptrdiff_t row = grid->tiles_wide + 2;
    *pending = ALL_HEXTORS;
#pragma GCC unroll 6
    for (int side = 0; side < HEXMAP_HEXTORS; side++)
        pending[sides[side].r * row + sides[side].q] |= leading_back[side];
}

static void note_change_at(const lane_grid *grid, hexmap_hex hex)
{
    hexmap_hex offset = hexmap_subtract(hex, grid->first);
    note_change(grid, (hexmap_hex){offset.q / TILE_SIDE, offset.r / TILE_SIDE});
}

void hexmap_lane_grid_offer(lane_grid *grid, hexmap_hex hex, size_t lane, int cost)
{
    lane_costs *costs = &grid->costs[lane_grid_place(grid, hex)];
    if (cost >= lane_cost(costs, lane))
        return;
    (*costs)[lane] = (int16_t)(cost + INT16_MIN);
    note_change_at(grid, hex);
}

/* Where a sweep starts in a block of hexes or of tiles: in the corner that it leaves behind. */
static ALWAYS_INLINE hexmap_hex first_corner(sweep_order order, int32_t wide, int32_t high)
{
    hexmap_hex behind = hexmap_add(sides[order.along], sides[order.across]);
    return (hexmap_hex){behind.q > 0 ? wide - 1 : 0, behind.r > 0 ? high - 1 : 0};
}

static ALWAYS_INLINE ptrdiff_t offset_of(const lane_grid *grid, hexmap_hex step)
{
    return (ptrdiff_t)step.r * grid->width + step.q;
}

static ALWAYS_INLINE bool any_lane_is_set(const lane_costs *lanes)
{
    uint64_t words[sizeof *lanes / sizeof(uint64_t)];
    memcpy(words, lanes, sizeof words);
    return (words[0] | words[1] | words[2] | words[3]) != 0;
}

/* Returns whether any cost fell. */
static ALWAYS_INLINE bool sweep_tile(const lane_grid *grid, hexmap_hex tile, sweep_order order)
{
    ptrdiff_t along = offset_of(grid, sides[order.along]);
    ptrdiff_t across = offset_of(grid, sides[order.across]);
    ptrdiff_t first =
        offset_of(grid, (hexmap_hex){tile.q * TILE_SIDE + 1, tile.r * TILE_SIDE + 1}) +
        offset_of(grid, first_corner(order, TILE_SIDE, TILE_SIDE));
    ptrdiff_t diagonal = offset_of(grid, sides[order.diagonal]);
    lane_costs *costs = grid->costs + first;
    const lane_steps *steps = grid->steps + first;
    lane_costs changes = {0};
    for (int line = 0; line < TILE_SIDE; line++, costs -= across, steps -= across) {
        lane_costs before = costs[along];
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < TILE_SIDE; i++) {
            ptrdiff_t at = -i * along;
            lane_costs least = costs[at];
            lanes_relax(&least, &costs[at + across], steps[at].from[order.across]);
            lanes_relax(&least, &costs[at + diagonal], steps[at].from[order.diagonal]);
            lanes_relax(&least, &before, steps[at].from[order.along]);
            changes |= least ^ costs[at];
            costs[at] = before = least;
        }
    }
    return any_lane_is_set(&changes);
}

/* Takes the tiles in the same order as the hexes of each. Returns how many it swept. */
static ALWAYS_INLINE uint64_t sweep_in_order(const lane_grid *grid, sweep_order order)
{
    unsigned hextors = 1U << order.along | 1U << order.across | 1U << order.diagonal;
    bool by_rows = sides[order.along].r == 0;
    int32_t lines = by_rows ? grid->tiles_high : grid->tiles_wide;
    int32_t length = by_rows ? grid->tiles_wide : grid->tiles_high;
    hexmap_hex start = first_corner(order, grid->tiles_wide, grid->tiles_high);
    uint64_t swept = 0;
    for (; lines-- > 0; start = hexmap_subtract(start, sides[order.across])) {
        hexmap_hex tile = start;
        for (int32_t i = 0; i < length; i++, tile = hexmap_subtract(tile, sides[order.along])) {
            if (!(*pending_at(grid, tile) & hextors))
                continue;
            if (sweep_tile(grid, tile, order))
                note_change(grid, tile);
            *pending_at(grid, tile) &= (uint8_t)~hextors;
            swept++;
        }
    }
    return swept;
}

/* The loop is unrolled so that each order gets a sweep of its own, with constant directions. */
static ALWAYS_INLINE uint64_t sweep_round_on(const lane_grid *given)
{
    const lane_grid grid = *given;
    uint64_t swept = 0;
#pragma GCC unroll 6
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        swept += sweep_in_order(&grid, orders[i]);
    return swept;
}

#if defined(__x86_64__) || defined(__i386__)
static __attribute__((target("avx2"))) uint64_t sweep_round_with_avx2(const lane_grid *grid)
{
    return sweep_round_on(grid);
}
#endif

static uint64_t sweep_round(const lane_grid *grid)
{
#if defined(__x86_64__) || defined(__i386__)
    if (__builtin_cpu_supports("avx2"))
        return sweep_round_with_avx2(grid);
#endif
    return sweep_round_on(grid);
}

static void take_far_steps(lane_grid *grid)
{
    const table_memory *memory = &grid->work->table;
    for (size_t i = 0; i < memory->far_steps.count; i++) {
        far_step step = memory->far_steps.items[i];
        lane_costs *costs = &grid->costs[lane_grid_place(grid, step.to)];
        lane_costs known = *costs;
        lanes_relax(costs, &grid->costs[lane_grid_place(grid, step.from)], step.cost);
        lane_costs changes = known ^ *costs;
        if (any_lane_is_set(&changes))
            note_change_at(grid, step.to);
    }
}

bool hexmap_lane_grid_settle(lane_grid *grid, uint64_t most_hexes)
{
    size_t overhead = count_tiles(grid) * HEXMAP_HEXTORS + grid->work->table.far_steps.count;
    for (uint64_t hexes = 0; hexes <= most_hexes;) {
        take_far_steps(grid);
        uint64_t swept = sweep_round(grid) * TILE_SIDE * TILE_SIDE;
        if (!search_poll(grid->work, (size_t)(swept + overhead) / SWEPT_FOR_A_HEX))
            return false;
        if (swept == 0)
            return true;
        hexes += swept + overhead;
    }
    return false;
}

/* A path that costs too much for a lane passes a hex whose cost is within a step of the limit. */
bool hexmap_lane_grid_may_have_overflowed(const lane_grid *grid)
{
    if (grid->greatest_step >= LANE_COST_MAX)
        return true;
    lane_costs least = (lane_costs){0} + INT16_MAX;
    for (size_t place = 0; place < grid->size; place++) {
        /* What can be added to a cost before the limit. LANE_COST_MAX itself wraps to the most. */
        lane_costs room = (-2 - grid->costs[place]) & INT16_MAX;
        lanes_relax(&least, &room, 0);
    }
    for (int lane = 0; lane < LANES; lane++)
        if ((uint64_t)least[lane] < grid->greatest_step)
            return true;
    return false;
}
