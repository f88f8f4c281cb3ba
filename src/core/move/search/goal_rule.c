/*
 * Tests hexes against a goal. The `to` are sorted by row, so that a test looks only at those whose
 * rows are in range or, if those are many, searches for each hex in range. A line of fire is walked
 * only to those that are in range themselves.
 */
#include "core/move/search/goal_rule.h"

#include "core/reserved.h"
#include "core/sight/context.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOKUP_WORK = 8 /* a binary search of the targets takes as long as searching this many hexes */
};

/* A copy of the request's sight, whose `opaque` hexes are marked once for all its lines. */
typedef struct goal_sight {
    sight_context context;
    hexmap_sight options;
    hexmap_hex opaque[];
} goal_sight;

static hexmap_status begin_sight(search *work, const hexmap_sight *options, hexmap_scratch *scratch)
{
    if (HAS_UNKNOWN_FIELD(options))
        return HEXMAP_UNKNOWN_FIELD;
    size_t opaque_size = options->opaque_count * sizeof(hexmap_hex);
    if (!growing_reserve(&work->sight.memory, sizeof(goal_sight) + opaque_size, 1))
        return HEXMAP_NO_MEMORY;
    goal_sight *sight = work->sight.items;
    sight->options = *options;
    if (opaque_size > 0)
        sight->options.opaque = memcpy(sight->opaque, options->opaque, opaque_size);
    return hexmap_sight_begin(&sight->context, work->rules.map, &sight->options, scratch);
}

static bool take_targets_round(search *work, goal_terms *terms)
{
    if (!array_reserve(&work->own_to, terms->to_count + 1))
        return false;
    for (size_t i = 0; i < terms->to_count; i++)
        work->own_to.items[i] = map_own_hex(work->rules.map, terms->to[i]);
    terms->to = work->own_to.items;
    return true;
}

hexmap_status hexmap_goal_begin(search *work, goal_terms terms, hexmap_scratch *scratch)
{
    if (terms.min_within < 0 || terms.min_within > terms.within)
        return HEXMAP_BAD_VALUE;
    if (rules_wrap(&work->rules) && !take_targets_round(work, &terms))
        return HEXMAP_NO_MEMORY;
    uint32_t index;
    for (size_t i = 0; i < terms.to_count; i++)
        if (!map_find_hex(work->rules.map, terms.to[i], &index))
            return HEXMAP_OFF_MAP;
    hexmap_status status = terms.sight ? begin_sight(work, terms.sight, scratch) : HEXMAP_OK;
    if (status == HEXMAP_OK)
        work->goal = terms;
    work->targets.count = 0;
    return status;
}

void hexmap_goal_end(search *work)
{
    if (work->goal.sight)
        hexmap_sight_end(&work->sight.items->context);
    work->goal.sight = NULL;
}

bool hexmap_goal_copy_targets(search *work)
{
    size_t count = work->goal.to_count;
    if (work->targets.count > 0 || count == 0)
        return true;
    if (!SEARCH_RESERVE(work, work->targets, count))
        return false;
    hexmap_hex *targets = memcpy(work->targets.items, work->goal.to, count * sizeof *targets);
    qsort(targets, count, sizeof *targets, compare_hexes);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !hexmap_equal(targets[i], targets[i - 1]))
            targets[work->targets.count++] = targets[i];
    return true;
}

/* The position of the first target whose row is `row` or later. */
static size_t first_in_row(const search *work, int64_t row)
{
    size_t low = 0;
    for (size_t high = work->targets.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (work->targets.items[middle].r < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct target_run {
    const hexmap_hex *first, *end;
} target_run;

/* Whether a hex in range of this one can be in a distant row, because the seam lies between. */
static bool range_meets_far_rows(const periods *world, hexmap_hex hex, int32_t range)
{
    return (world->shorter.r != 0 || world->longer.r != 0) &&
           hexmap_periods_clearance(world, hex) < range;
}

/* Lists the targets within range by a binary search for each hex there. Some may come up twice. */
static target_run look_up_disk(search *work, hexmap_hex center, int32_t range)
{
    work->near_targets.count = 0;
    for (int32_t r = -range; r <= range; r++) {
        for (int32_t q = r < 0 ? -range - r : -range; q <= (r < 0 ? range : range - r); q++) {
            hexmap_hex hex = map_own_hex(work->rules.map, hexmap_add(center, (hexmap_hex){q, r}));
            if (bsearch(&hex, work->targets.items, work->targets.count, sizeof hex, compare_hexes))
                SEARCH_APPEND(work, work->near_targets, hex);
        }
    }
    const hexmap_hex *found = work->near_targets.items;
    return (target_run){found, found ? found + work->near_targets.count : NULL};
}

/* Some targets, among which are all those in range of a hex. None once the search has failed. */
static target_run targets_near(search *work, hexmap_hex hex, int32_t range)
{
    if (!hexmap_goal_copy_targets(work) || work->targets.count == 0)
        return (target_run){0};
    const hexmap_hex *targets = work->targets.items;
    target_run run = {targets + first_in_row(work, (int64_t)hex.r - range),
                      targets + first_in_row(work, (int64_t)hex.r + range + 1)};
    if (rules_wrap(&work->rules) && range_meets_far_rows(&work->rules.map->periods, hex, range))
        run = (target_run){targets, targets + work->targets.count};
    uint64_t scan_work = (uint64_t)(run.end - run.first) / TARGETS_FOR_EACH_HEX;
    uint64_t disk_hexes = 3 * (uint64_t)range * ((uint64_t)range + 1) + 1;
    bool looks_up = disk_hexes < scan_work / LOOKUP_WORK;
    if (!search_poll(work, (size_t)(looks_up ? disk_hexes * LOOKUP_WORK : scan_work)))
        return (target_run){0};
    return looks_up ? look_up_disk(work, hex, range) : run;
}

static bool can_see(search *work, hexmap_hex from, hexmap_hex to)
{
    bool is_clear = false;
    hexmap_status status = hexmap_sight_is_clear(&work->sight.items->context, from, to, &is_clear);
    if (status != HEXMAP_OK && status != HEXMAP_OFF_MAP)
        return search_fail(work, status);
    return is_clear;
}

bool hexmap_goal_is_met(search *work, hexmap_hex hex)
{
    const goal_terms *terms = &work->goal;
    hex = map_own_hex(work->rules.map, hex);
    target_run run = targets_near(work, hex, terms->within);
    for (const hexmap_hex *target = run.first; target != run.end; target++) {
        int32_t range = map_own_range(work->rules.map, hex, *target);
        if (range < terms->min_within || range > terms->within)
            continue;
        if (!terms->sight || can_see(work, hex, *target))
            return true;
        if (!search_poll(work, 1))
            break;
    }
    return false;
}

int32_t hexmap_goal_range(search *work, hexmap_hex hex, int32_t limit)
{
    target_run run = targets_near(work, hex, limit);
    for (const hexmap_hex *target = run.first; target != run.end; target++) {
        int32_t range = map_own_range(work->rules.map, hex, *target);
        limit = range < limit ? range : limit;
    }
    return limit;
}

uint32_t hexmap_goal_nearest_target(search *work, hexmap_hex hex)
{
    uint32_t nearest = 0;
    int32_t least = INT32_MAX;
    for (uint32_t i = 0; i < work->goal.to_count; i++) {
        int32_t range = map_own_range(work->rules.map, hex, work->goal.to[i]);
        if (range < least) {
            least = range;
            nearest = i;
        }
    }
    search_poll(work, work->goal.to_count / TARGETS_FOR_EACH_HEX);
    return nearest;
}
