/*
 * Chooses ALT landmarks round the rim of each region, or all over one that crosses a seam, and
 * measures their costs by Dijkstra's algorithm.
 */
#include "core/move/index/landmarks.h"

#include "core/move/search/expand.h"

enum {
    LANDMARKS_MAX = LANDMARK_BLOCKS_MAX * NARROW_LANES,
    NARROW_CEILING = INT16_MAX - HEXMAP_COST_MAX, /* leaves room for a terrain's cost */
    CANDIDATES_MAX = 1024, /* for landmarks that are spread all over a region */
    REGION_HEXES_MIN = 16  /* a smaller region is searched as fast without landmarks */
};

/* These two go lane by lane, over copies, so that compilers make vector instructions of them. */
static void widen_narrow_block(landmark_block values, int16_t terrain, landmark_bounds *bounds,
                               uint32_t block)
{
    landmark_block least = bounds->least[block];
    landmark_block back = bounds->greatest_back[block];
    for (int lane = 0; lane < NARROW_LANES; lane++) {
        int16_t value = values.narrow[lane];
        least.narrow[lane] = (int16_t)(value < least.narrow[lane] ? value : least.narrow[lane]);
        back.narrow[lane] = narrow_max((int16_t)(value - terrain), back.narrow[lane]);
    }
    bounds->least[block] = least;
    bounds->greatest_back[block] = back;
}

static void widen_wide_block(landmark_block values, landmark_block *least)
{
    for (int lane = 0; lane < WIDE_LANES; lane++)
        least->wide[lane] =
            values.wide[lane] < least->wide[lane] ? values.wide[lane] : least->wide[lane];
}

void hexmap_landmarks_widen(const landmarks *table, landmark_bounds *bounds, uint32_t index,
                            bool is_first)
{
    const landmark_block *row = landmarks_row(table, index);
    int16_t terrain = terrain_lane(row, table->blocks);
    for (uint32_t block = 0; block < table->blocks; block++) {
        if (is_first) {
            bounds->least[block] = row[block];
            for (int lane = 0; lane < NARROW_LANES; lane++)
                bounds->greatest_back[block].narrow[lane] = INT16_MIN;
        }
        if (table->is_wide)
            widen_wide_block(row[block], &bounds->least[block]);
        else
            widen_narrow_block(row[block], terrain, bounds, block);
    }
}

static hexmap_hex center_of(const frame *grid, const uint32_t *region, size_t count)
{
    int64_t q = 0;
    int64_t r = 0;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = frame_hex(grid, region[i]);
        q += hex.q;
        r += hex.r;
    }
    return (hexmap_hex){(int32_t)(q / (int64_t)count), (int32_t)(r / (int64_t)count)};
}

/* Which of `sectors` equal parts of its ring about (0, 0) a hex lies in. */
static uint32_t sector_of(hexmap_hex hex, int32_t range, uint32_t sectors)
{
    int64_t side = 0;
    for (; hex.q <= 0 || hex.r < 0; side++)
        hex = (hexmap_hex){hex.q + hex.r, -hex.q};
    return (uint32_t)((side * range + hex.r) * sectors / ((int64_t)HEXMAP_HEXTORS * range));
}

/* A landmark is best behind the start or beyond the goal, so they are spread round the rim. */
static void choose_round_rim(search *work, uint32_t sectors, const uint32_t *region, size_t count,
                             landmark_list *chosen)
{
    const frame *grid = &work->rules.map->frame;
    hexmap_hex center = center_of(grid, region, count);
    uint32_t furthest[LANDMARKS_MAX] = {0};
    int32_t ranges[LANDMARKS_MAX] = {0};
    for (size_t i = 0; i < count && search_poll(work, 1); i++) {
        hexmap_hex hex = frame_hex(grid, region[i]);
        int32_t range = hexmap_range(center, hex);
        uint32_t sector = range > 0 ? sector_of(hexmap_subtract(hex, center), range, sectors) : 0;
        if (range > ranges[sector]) {
            ranges[sector] = range;
            furthest[sector] = region[i];
        }
    }
    for (uint32_t sector = 0; sector < sectors; sector++) {
        landmark mark = {ranges[sector] > 0 ? furthest[sector] : region[0], sector};
        SEARCH_APPEND(work, *chosen, mark);
    }
}

/*
 * A region that goes round the world may have no rim. So this is farthest-point sampling: each
 * landmark is the candidate that is furthest from those before it.
 */
static void choose_all_over(search *work, uint32_t sectors, const uint32_t *region, size_t count,
                            landmark_list *chosen)
{
    const hexmap_map *map = work->rules.map;
    size_t candidates = count < CANDIDATES_MAX ? count : CANDIDATES_MAX;
    hexmap_hex hexes[CANDIDATES_MAX];
    int32_t ranges[CANDIDATES_MAX];
    for (size_t i = 0; i < candidates; i++) {
        hexes[i] = frame_hex(&map->frame, region[(uint64_t)i * count / candidates]);
        ranges[i] = INT32_MAX;
    }
    size_t furthest = candidates - 1;
    for (uint32_t sector = 0; sector < sectors && search_poll(work, candidates); sector++) {
        hexmap_hex latest = hexes[furthest];
        landmark mark = {frame_index(&map->frame, latest), sector};
        SEARCH_APPEND(work, *chosen, mark);
        furthest = 0;
        for (size_t i = 0; i < candidates; i++) {
            int32_t range = map_own_range(map, latest, hexes[i]);
            ranges[i] = range < ranges[i] ? range : ranges[i];
            furthest = ranges[i] > ranges[furthest] ? i : furthest;
        }
    }
}

static bool touches_seam(const seam *joined, const uint32_t *region, size_t count)
{
    for (size_t i = 0; joined && i < count; i++)
        if (joined->kind_at[region[i]] != SEAM_NONE)
            return true;
    return false;
}

void hexmap_landmarks_choose(search *work, const landmarks *table, const uint32_t *region,
                             size_t count, landmark_list *chosen)
{
    if (!table->rows || count < REGION_HEXES_MIN)
        return;
    uint32_t sectors = table->blocks * NARROW_LANES;
    if (touches_seam(work->rules.seam, region, count))
        choose_all_over(work, sectors, region, count, chosen);
    else
        choose_round_rim(work, sectors, region, count, chosen);
}

static ALWAYS_INLINE void settle_all(search *work, direction way, bool wraps)
{
    for (batch taken; batch_take(work, &taken);)
        batch_expand_on(work, &taken, way, wraps, NULL, NULL);
}

/* Labels every hex with its cost from or to the sector's landmarks. */
static void search_from(search *work, const landmark_list *chosen, uint32_t sector, direction way)
{
    hexmap_search_restart(work);
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->items[i].sector == sector)
            search_add_source(work, chosen->items[i].index);
    if (rules_wrap(&work->rules))
        settle_all(work, way, true);
    else
        settle_all(work, way, false);
}

static void store_lane(search *work, landmarks *table, uint32_t lane, direction way)
{
    uint64_t ceiling = table->is_wide ? INT32_MAX : NARROW_CEILING;
    for (uint32_t index = 0; index < work->rules.map->frame.size && search_poll(work, 1); index++) {
        uint64_t cost = search_cost(work, index) < ceiling ? search_cost(work, index) : ceiling;
        uint64_t value = way == FORWARD ? cost : ceiling - cost;
        landmark_block *row = table->rows + (size_t)index * table->blocks;
        if (table->is_wide)
            row[lane / WIDE_LANES].wide[lane % WIDE_LANES] = (int32_t)value;
        else
            row[lane / NARROW_LANES].narrow[lane % NARROW_LANES] = (int16_t)value;
    }
}

static void store_terrain_lane(search *work, landmarks *table)
{
    for (uint32_t index = 0; index < work->rules.map->frame.size && search_poll(work, 1); index++) {
        step_cost cost = rules_terrain_cost(&work->rules, index);
        landmark_block *last = table->rows + ((size_t)index + 1) * table->blocks - 1;
        last->narrow[NARROW_LANES - 1] = (int16_t)(cost == STEP_CLOSED ? 0 : cost);
    }
}

/* Whether a lane holds costs from its landmark, or costs to it. */
static direction lane_direction(const landmarks *table, int lane)
{
    return table->is_reversible || lane % 2 == 0 ? FORWARD : BACKWARD;
}

void hexmap_landmarks_measure(search *work, landmarks *table, const landmark_list *chosen)
{
    if (!table->rows)
        return;
    /* The first landmark decides whether 16 bits will do. Another's costs can be twice as high. */
    search_from(work, chosen, 0, FORWARD);
    table->is_wide = work->open.last_key > NARROW_CEILING / 2;
    table->is_reversible = !table->is_wide && rules_are_reversible(&work->rules);
    store_lane(work, table, 0, FORWARD);

    uint32_t lanes = table->blocks * (table->is_wide ? WIDE_LANES : NARROW_LANES);
    if (table->is_reversible) {
        store_terrain_lane(work, table);
        lanes--;
    }
    for (uint32_t lane = 1; lane < lanes && work->status == HEXMAP_OK; lane++) {
        direction way = lane_direction(table, (int)lane);
        search_from(work, chosen, table->is_wide ? 2 * lane : lane, way);
        store_lane(work, table, lane, way);
    }
}

static landmark_block *row_to_change(const landmarks *table, uint32_t index)
{
    return table->rows + (size_t)index * table->blocks;
}

void hexmap_landmarks_forget(landmarks *table, uint32_t index)
{
    if (!table->rows)
        return;
    landmark_block *row = row_to_change(table, index);
    int16_t terrain = terrain_lane(row, table->blocks);
    for (uint32_t block = 0; block < table->blocks; block++) {
        for (int lane = 0; table->is_wide && lane < WIDE_LANES; lane++)
            row[block].wide[lane] = lane_direction(table, lane) == FORWARD ? INT32_MAX : 0;
        for (int lane = 0; !table->is_wide && lane < NARROW_LANES; lane++)
            row[block].narrow[lane] = lane_direction(table, lane) == FORWARD ? NARROW_CEILING : 0;
    }
    if (table->is_reversible)
        row[table->blocks - 1].narrow[NARROW_LANES - 1] = terrain;
}

void hexmap_landmarks_note_entry(landmarks *table, uint32_t index, step_cost cost)
{
    if (!table->is_reversible)
        return;
    int16_t *terrain = &row_to_change(table, index)[table->blocks - 1].narrow[NARROW_LANES - 1];
    if (*terrain == 0 || cost < (step_cost)*terrain)
        *terrain = (int16_t)(cost < HEXMAP_COST_MAX ? cost : HEXMAP_COST_MAX);
}

/* Lowers each value of `other` to at most `cost` above that of `row`. It becomes vector code. */
static bool relax_reversible(const landmark_block *restrict row, landmark_block *restrict other,
                             uint32_t blocks, step_cost cost)
{
    int16_t limit = (int16_t)(cost < INT16_MAX ? cost : INT16_MAX);
    int16_t most[NARROW_LANES] = {0};
    for (uint32_t block = 0; block < blocks; block++) {
        for (int lane = 0; lane < NARROW_LANES; lane++) {
            int16_t rise = (int16_t)(other[block].narrow[lane] - row[block].narrow[lane]);
            int16_t excess = (int16_t)(narrow_max(rise, limit) - limit);
            other[block].narrow[lane] = (int16_t)(other[block].narrow[lane] - excess);
            most[lane] = narrow_max(excess, most[lane]);
        }
    }
    return greatest_lane(most) > 0;
}

/* Relaxes the lanes of one direction. A cost to a landmark falls when its value rises. */
static bool relax_one_way(const landmarks *table, const landmark_block *row, landmark_block *other,
                          step_cost cost, direction way)
{
    int64_t sign = way == FORWARD ? 1 : -1;
    int lanes = table->is_wide ? WIDE_LANES : NARROW_LANES;
    bool has_changed = false;
    for (uint32_t block = 0; block < table->blocks; block++) {
        for (int lane = way == FORWARD ? 0 : 1; lane < lanes; lane += 2) {
            int64_t here = table->is_wide ? row[block].wide[lane] : row[block].narrow[lane];
            int64_t there = table->is_wide ? other[block].wide[lane] : other[block].narrow[lane];
            if (sign * (there - here) <= (int64_t)cost)
                continue;
            has_changed = true;
            if (table->is_wide)
                other[block].wide[lane] = (int32_t)(here + sign * (int64_t)cost);
            else
                other[block].narrow[lane] = (int16_t)(here + sign * (int64_t)cost);
        }
    }
    return has_changed;
}

bool hexmap_landmarks_relax(landmarks *table, uint32_t index, uint32_t other, step_cost cost,
                            direction way)
{
    if (!table->rows || index == other)
        return false;
    const landmark_block *row = landmarks_row(table, index);
    landmark_block *other_row = row_to_change(table, other);
    if (!table->is_reversible)
        return relax_one_way(table, row, other_row, cost, way);
    if (way == FORWARD)
        return relax_reversible(row, other_row, table->blocks, cost);
    /* The bounds assume a reverse step, which pays for the other hex's terrain instead. */
    step_cost terrain = (step_cost)terrain_lane(other_row, table->blocks);
    return terrain != 0 &&
           relax_reversible(row, other_row, table->blocks,
                            cost + terrain - (step_cost)terrain_lane(row, table->blocks));
}
