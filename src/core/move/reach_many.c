/*
 * Reach from several sources, merged at the least cost.
 *
 * With one label for each hex, this is a single run of Dijkstra's algorithm from all of them. That
 * is exact although the lists then spare every start: a move that passes through another source
 * costs more than that source's own. Turns, a facing and a body break that argument, so then each
 * source has a search of its own, and the ends are merged.
 */
#include "core/move/reach_many.h"

#include "core/map/wrap.h"
#include "core/move/search/expand.h"
#include "core/move/search/goal_rule.h"
#include "core/move/states/queries.h"

/* The least cost of ending on one hex in one facing, and the first source that has it. */
typedef struct merged_end {
    hexmap_cost cost;
    pose at;
    int32_t source;
    uint32_t next; /* 1 + the position of another end on this hex, or 0 */
} merged_end;

static bool list_starts(search *work, const hexmap_reach_request *request)
{
    work->starts.count = 0;
    for (size_t i = 0; i < request->source_count; i++) {
        pose start = {0,
                      request->source_facings ? request->source_facings[i] : request->mover.facing};
        if ((unsigned)start.facing >= HEXMAP_HEXTORS)
            return search_fail(work, HEXMAP_BAD_VALUE);
        if (!map_find_wrapped(work->rules.map, request->sources[i], &start.index))
            return search_fail(work, HEXMAP_OFF_MAP);
        SEARCH_APPEND(work, work->starts, start);
    }
    return work->status == HEXMAP_OK;
}

/* The array keeps what earlier queries left in it. */
static bool reserve_by_hex(search *work)
{
    return hexmap_growing_reserve_zeroed(&work->by_hex.memory, work->rules.map->frame.size,
                                         sizeof(uint32_t)) ||
           search_fail(work, HEXMAP_NO_MEMORY);
}

static bool list_end(search *work, uint32_t index, hexmap_cost cost, int32_t source)
{
    search_result *result = &work->result;
    if (!search_reserve_result(work, result->count + 1) ||
        !SEARCH_RESERVE(work, result->groups, result->count + 1))
        return false;
    result->hexes.items[result->count] = frame_hex(&work->rules.map->frame, index);
    result->costs.items[result->count] = cost;
    result->groups.items[result->count++] = source;
    return true;
}

/* The first source among those of the hexes from which a cheapest move steps into this one. */
static uint32_t source_before(const search *work, uint32_t index)
{
    uint64_t cost = search_cost(work, index);
    uint32_t first = UINT32_MAX;
    step_list steps;
    steps_start(&steps, &work->rules, index, BACKWARD);
    search_keep_tight_walks(work, &steps, cost);
    while (steps_next(&steps)) {
        bool is_tight = search_cost(work, steps.other) + steps.cost == cost &&
                        !(work->flags[steps.other] & (FLAG_BLOCKED | FLAG_MUST_STOP));
        if (is_tight && work->by_hex.items[steps.other] < first)
            first = work->by_hex.items[steps.other];
    }
    return first;
}

static void start_from_all(search *work, const hexmap_mover *mover)
{
    const pose *starts = work->starts.items;
    hexmap_search_start_move(work, mover, starts[0].index);
    work->by_hex.items[starts[0].index] = 0;
    for (uint32_t i = 1; i < work->starts.count; i++) {
        uint32_t index = starts[i].index;
        bool is_repeat = search_cost(work, index) == 0 && !(work->flags[index] & FLAG_BLOCKED);
        if (is_repeat)
            continue;
        work->flags[index] = 0;
        work->by_hex.items[index] = i;
        search_add_source(work, index);
    }
}

static void flood_from_all(search *work, const hexmap_reach_request *request)
{
    start_from_all(work, &request->mover);
    uint32_t *sources = work->by_hex.items;
    for (batch taken; work->result.count <= request->max_hexes && batch_take(work, &taken);) {
        uint64_t cost = work->open.last_key;
        for (uint32_t i = 0; i < taken.count; i++) {
            uint32_t index = taken.entries[i].index;
            if (search_cost(work, index) != cost)
                continue;
            if (cost > 0)
                sources[index] = source_before(work, index);
            if (!(work->flags[index] & FLAG_NO_STOP) &&
                (!request->has_goal ||
                 hexmap_goal_is_met(work, frame_hex(&work->rules.map->frame, index))))
                list_end(work, index, (hexmap_cost)cost, (int32_t)sources[index]);
        }
        if (cost < work->budget)
            batch_expand(work, &taken, FORWARD, NULL, NULL);
    }
}

/* `by_hex` and `merged` form a sparse set (Briggs and Torczon, 1993), which needs no clearing. */
static void merge_end(search *work, merged_end end)
{
    merged_end *ends = work->merged.items;
    uint32_t *newest = &work->by_hex.items[end.at.index];
    bool has_hex =
        *newest > 0 && *newest <= work->merged.count && ends[*newest - 1].at.index == end.at.index;
    end.next = has_hex ? *newest : 0;
    for (uint32_t place = end.next; place != 0; place = ends[place - 1].next) {
        merged_end *known = &ends[place - 1];
        if (known->at.facing != end.at.facing)
            continue;
        if (end.cost < known->cost) {
            known->cost = end.cost;
            known->source = end.source;
        }
        return;
    }
    SEARCH_APPEND(work, work->merged, end);
    *newest = (uint32_t)work->merged.count;
}

static void merge_result(search *work, int32_t source)
{
    const search_result *result = &work->result;
    const int *facings = listed_facings(work);
    for (size_t i = 0; i < result->count && search_poll(work, 1); i++) {
        pose at = {frame_index(&work->rules.map->frame, result->hexes.items[i]),
                   facings ? facings[i] : 0};
        merge_end(work, (merged_end){.cost = result->costs.items[i], .at = at, .source = source});
    }
}

/* The queue sorts them by cost. */
static void list_merged(search *work)
{
    hexmap_search_reset(work);
    if (!SEARCH_RESERVE(work, work->states.facings, work->merged.count + 1))
        return;
    for (size_t i = work->merged.count; i-- > 0 && search_poll(work, 1);)
        queue_push(&work->open,
                   (queue_entry){(uint64_t)work->merged.items[i].cost, (uint32_t)i, 0});
    for (const queue_entry *entry;
         search_poll(work, 1) && queue_take(&work->open, 1, &entry) > 0;) {
        const merged_end *end = &work->merged.items[entry->index];
        work->states.facings.items[work->result.count] = end->at.facing;
        list_end(work, end->at.index, end->cost, end->source);
    }
}

/* Each search overwrites the result, into which the lists may point, so they are read first. */
static void merge_searches(search *work, const hexmap_reach_request *request)
{
    hexmap_reach_request single = *request;
    size_t max_bytes = request->mover.max_state_bytes;
    single.mover.has_facing |= request->source_facings != NULL;
    hexmap_search_flag_mover(work, &request->mover);
    work->merged.count = 0;
    for (size_t i = 0; i < work->starts.count && search_poll(work, 1); i++) {
        single.mover.facing = work->starts.items[i].facing;
        hexmap_states_reach(work, &single, work->starts.items[i].index);
        merge_result(work, (int32_t)i);
        size_t merged_bytes = work->merged.count * sizeof(merged_end);
        if (work->merged.count > request->max_hexes)
            search_fail(work, HEXMAP_TOO_LARGE);
        else if (max_bytes > 0 && merged_bytes >= max_bytes)
            search_fail(work, HEXMAP_NO_MEMORY);
        else if (max_bytes > 0)
            single.mover.max_state_bytes = max_bytes - merged_bytes;
    }
    list_merged(work);
}

void hexmap_reach_many(search *work, const hexmap_reach_request *request)
{
    if (!list_starts(work, request) || work->starts.count == 0 || !reserve_by_hex(work) ||
        (request->has_goal && !hexmap_goal_copy_targets(work)))
        return;
    if (hexmap_move_has_states(work, &request->mover))
        merge_searches(work, request);
    else
        flood_from_all(work, request);
}
