#include "core/move/index/landmarks.h"

#include "core/move/search/expand.h"

enum {
    LANDMARKS_MAX = LANDMARK_BLOCKS_MAX * NARROW_LANES,
    NARROW_CEILING = INT16_MAX - HEXMAP_COST_MAX, /* leaves room for a terrain's cost */
    REGION_LEAST = 16 /* a smaller one is searched as fast without landmarks */
};

/* Regions do not touch, so each has landmarks of its own in the same lanes. */
typedef struct landmark {
    uint32_t index;
    uint32_t sector;
} landmark;

void hexmap_landmarks_widen(const landmarks *marks, landmark_aim *aim, uint32_t index,
                            bool is_first)
{
    const landmark_block *row = landmarks_row(marks, index);
    int16_t terrain = terrain_lane(row, marks->blocks);
    for (uint32_t block = 0; block < marks->blocks; block++) {
        landmark_block *least = &aim->least[block];
        landmark_block *greatest = &aim->greatest_back[block];
        if (is_first)
            *least = row[block];
        for (int lane = 0; marks->is_wide && lane < WIDE_LANES; lane++)
            if (row[block].wide[lane] < least->wide[lane])
                least->wide[lane] = row[block].wide[lane];
        for (int lane = 0; !marks->is_wide && lane < NARROW_LANES; lane++) {
            int16_t value = row[block].narrow[lane];
            int16_t back = (int16_t)(value - terrain);
            least->narrow[lane] =
                (int16_t)(value < least->narrow[lane] ? value : least->narrow[lane]);
            greatest->narrow[lane] =
                narrow_max(back, (int16_t)(is_first ? back : greatest->narrow[lane]));
        }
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
void hexmap_landmarks_choose(search *work, const landmarks *marks, const uint32_t *region,
                             size_t count)
{
    if (!marks->rows || count < REGION_LEAST)
        return;
    const frame *grid = &work->rules.map->frame;
    hexmap_hex center = center_of(grid, region, count);
    uint32_t sectors = marks->blocks * NARROW_LANES;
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
        landmark *last = search_append(work, &work->goals, sizeof *last);
        if (last)
            *last = (landmark){ranges[sector] > 0 ? furthest[sector] : region[0], sector};
    }
}

/* Labels every hex with its cost from or to the sector's landmarks. */
static void search_from(search *work, uint32_t sector, direction way)
{
    hexmap_search_restart(work);
    const landmark *chosen = work->goals.memory.data;
    for (size_t i = 0; i < work->goals.count; i++)
        if (chosen[i].sector == sector)
            search_add_source(work, chosen[i].index);
    for (batch taken; batch_take(work, &taken);)
        batch_expand(work, &taken, way, NULL, NULL);
}

static void store_lane(search *work, landmarks *marks, uint32_t lane, direction way)
{
    uint64_t ceiling = marks->is_wide ? INT32_MAX : NARROW_CEILING;
    for (uint32_t index = 0; index < work->rules.map->frame.size && search_poll(work, 1); index++) {
        uint64_t cost = search_cost(work, index) < ceiling ? search_cost(work, index) : ceiling;
        uint64_t value = way == FORWARD ? cost : ceiling - cost;
        landmark_block *row = marks->rows + (size_t)index * marks->blocks;
        if (marks->is_wide)
            row[lane / WIDE_LANES].wide[lane % WIDE_LANES] = (int32_t)value;
        else
            row[lane / NARROW_LANES].narrow[lane % NARROW_LANES] = (int16_t)value;
    }
}

static void store_terrain_lane(search *work, landmarks *marks)
{
    for (uint32_t index = 0; index < work->rules.map->frame.size && search_poll(work, 1); index++) {
        step_cost cost = rules_terrain_cost(&work->rules, index);
        landmark_block *last = marks->rows + ((size_t)index + 1) * marks->blocks - 1;
        last->narrow[NARROW_LANES - 1] = (int16_t)(cost == STEP_CLOSED ? 0 : cost);
    }
}

void hexmap_landmarks_measure(search *work, landmarks *marks)
{
    if (!marks->rows)
        return;
    /* Another landmark's costs can be up to twice the first's. */
    search_from(work, 0, FORWARD);
    marks->is_wide = work->open.floor > NARROW_CEILING / 2;
    marks->is_reversible = !marks->is_wide && !work->rules.roads && !work->rules.minds_slopes;
    store_lane(work, marks, 0, FORWARD);

    uint32_t lanes = marks->blocks * (marks->is_wide ? WIDE_LANES : NARROW_LANES);
    if (marks->is_reversible) {
        store_terrain_lane(work, marks);
        lanes--;
    }
    for (uint32_t lane = 1; lane < lanes && work->status == HEXMAP_OK; lane++) {
        direction way = marks->is_reversible || lane % 2 == 0 ? FORWARD : BACKWARD;
        search_from(work, marks->is_wide ? 2 * lane : lane, way);
        store_lane(work, marks, lane, way);
    }
}
