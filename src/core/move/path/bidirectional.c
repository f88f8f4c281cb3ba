/*
 * Bidirectional A* with average potentials (Ikeda and others, 1994). A hex's potential is half its
 * lower bound to the end, minus half its lower bound from the start. The forward search adds that
 * to its costs and the backward search subtracts it, so a hex's two priorities add up to the cost
 * of the best move through it. Once the least priorities left add up to more than the cheapest move
 * known, every hex of every cheapest move has been settled by one search or the other.
 */
#include "core/move/path/bidirectional.h"

#include "core/move/search/expand.h"

enum {
    WAITING_WEIGHT = 32 /* in a side's workload, a hex about to be expanded counts this much */
};

typedef struct bidirectional {
    search *sides[2]; /* by direction */
    landmarks table;
    const landmark_block *start_row, *end_row;
    uint64_t least; /* the cost of the cheapest moves known, which pass through `on_path` */
    uint64_t max_ties;
    bool gave_up;
} bidirectional;

/* A long search keeps reaching labels and cells that are not in the cache. */
static ALWAYS_INLINE void prefetch_lines_around(const search *side, uint32_t index)
{
    const hexmap_map *map = side->rules.map;
    const hexmap_cell *cell = (const hexmap_cell *)map->cells.dense + index;
    const uint64_t *label = &side->labels[index];
    __builtin_prefetch(cell - map->frame.stride);
    __builtin_prefetch(cell + map->frame.stride);
    __builtin_prefetch(label - map->frame.stride);
    __builtin_prefetch(label + map->frame.stride);
}

static ALWAYS_INLINE uint64_t potential(const bidirectional *both, const landmarks *table,
                                        uint32_t index, direction way)
{
    landmarks_prefetch_around(table, &both->sides[way]->rules.map->frame, index);
    prefetch_lines_around(both->sides[way], index);
    const landmark_block *row = landmarks_row(table, index);
    /* A terrain lane of 0 marks an impassable hex, whose row gives no valid bound. */
    if (way == BACKWARD && table->is_reversible && terrain_lane(row, table->blocks) == 0)
        return STEP_CLOSED;
    uint64_t ahead = landmarks_bound_between(table, row, both->end_row);
    uint64_t behind = landmarks_bound_between(table, both->start_row, row);
    /* (ahead - behind) / 2, rounded down. If it is negative it wraps, until a cost is added. */
    uint64_t forward = (ahead + behind) / 2 - behind;
    return way == FORWARD ? forward : -forward;
}

/* A full index is the usual case, and a constant row length lets the compiler unroll its loops. */
static ALWAYS_INLINE uint64_t potential_of(const bidirectional *both, uint32_t index, direction way)
{
    if (both->table.blocks != LANDMARK_BLOCKS_MAX)
        return potential(both, &both->table, index, way);
    landmarks full = both->table;
    full.blocks = LANDMARK_BLOCKS_MAX;
    return potential(both, &full, index, way);
}

static ALWAYS_INLINE uint64_t forward_potential(const void *both, uint32_t index)
{
    return potential_of(both, index, FORWARD);
}

static ALWAYS_INLINE uint64_t backward_potential(const void *both, uint32_t index)
{
    return potential_of(both, index, BACKWARD);
}

static inline void record_if_joined(bidirectional *both, uint32_t index)
{
    search *work = both->sides[FORWARD];
    uint64_t cost = search_cost(work, index) + search_cost(both->sides[BACKWARD], index);
    if (cost > both->least)
        return;
    if (cost < both->least)
        work->on_path.count = 0;
    both->least = cost;
    SEARCH_APPEND(work, work->on_path, index);
}

/* Settles every hex of one side's least priority. False if that side can go no further. */
static ALWAYS_INLINE bool advance(bidirectional *both, direction way, bool wraps,
                                  heuristic_function *estimate)
{
    search *side = both->sides[way];
    const uint64_t *other_labels = both->sides[way == FORWARD ? BACKWARD : FORWARD]->labels;
    uint64_t limit = side->visited + both->max_ties;
    for (batch taken; !both->gave_up && batch_take(side, &taken);) {
        for (uint32_t i = 0; i < taken.count; i++)
            __builtin_prefetch(&other_labels[taken.entries[i].index]);
        batch_expand_on(side, &taken, way, wraps, estimate, both);
        for (uint32_t i = 0; i < taken.count; i++)
            record_if_joined(both, taken.entries[i].index);
        if (!queue_has_tie(&side->open))
            return true;
        both->gave_up = side->visited > limit;
    }
    return false;
}

static bool advance_side(bidirectional *both, direction way)
{
    if (rules_wrap(&both->sides[way]->rules))
        return way == FORWARD ? advance(both, FORWARD, true, forward_potential)
                              : advance(both, BACKWARD, true, backward_potential);
    return way == FORWARD ? advance(both, FORWARD, false, forward_potential)
                          : advance(both, BACKWARD, false, backward_potential);
}

/* The side with less work goes next, so a side that is walled in soon runs out of hexes. */
static uint64_t workload(const search *side)
{
    return side->visited + (uint64_t)WAITING_WEIGHT * queue_least_count(&side->open);
}

static void search_until_proven(bidirectional *both)
{
    const search *ahead = both->sides[FORWARD];
    const search *behind = both->sides[BACKWARD];
    bool goes_on = advance_side(both, FORWARD) && advance_side(both, BACKWARD);
    while (goes_on && ahead->open.last_key + behind->open.last_key + 1 < both->least)
        goes_on = advance_side(both, workload(ahead) <= workload(behind) ? FORWARD : BACKWARD);
}

/* The trace reads only forward labels, so this extends them from the meeting hexes to the end. */
static void label_second_half(bidirectional *both)
{
    search *work = both->sides[FORWARD];
    search *behind = both->sides[BACKWARD];
    for (size_t done = 0; done < work->on_path.count && search_poll(work, 1); done++) {
        uint32_t index = work->on_path.items[done];
        uint64_t left = both->least - search_cost(work, index);
        step_list steps;
        steps_start(&steps, &work->rules, index, FORWARD);
        search_keep_tight_walks(behind, &steps, left);
        while (steps_next(&steps)) {
            if (search_cost(behind, steps.other) + steps.cost != left ||
                search_cost(work, steps.other) == 0)
                continue;
            work->labels[steps.other] = work->labels[index] - steps.cost;
            behind->labels[steps.other] = 0; /* so that it is listed once */
            SEARCH_APPEND(work, work->on_path, steps.other);
        }
    }
}

/* With a single goal, any other `must_stop` hex is as useless as a blocked one. */
static void start_side(search *side, const search *flagged, uint32_t source, uint32_t end)
{
    const uint32_t *indices = flagged->flagged.items;
    for (size_t i = 0; i < flagged->flagged.count; i++)
        if (indices[i] != end && (flagged->flags[indices[i]] & (FLAG_BLOCKED | FLAG_MUST_STOP)))
            search_zero_cost(side, indices[i]);
    side->dead_ends = 0;
    search_add_source(side, source);
}

outcome hexmap_search_bidirectional(search *work, const landmarks *table, uint32_t start,
                                    uint32_t end, uint64_t max_ties)
{
    hexmap_search_restart(work);
    work->on_path.count = 0;
    search *behind = hexmap_search_open_backward(work);
    if (!behind) {
        search_fail(work, HEXMAP_NO_MEMORY);
        return OUTCOME_NO_PATH;
    }
    behind->budget = work->budget < work->unreached ? work->budget : work->unreached - 1;
    start_side(work, work, start, end);
    start_side(behind, work, end, end);

    bidirectional both = {.sides = {work, behind},
                          .table = *table,
                          .start_row = landmarks_row(table, start),
                          .end_row = landmarks_row(table, end),
                          .least = behind->budget,
                          .max_ties = max_ties};
    search_until_proven(&both);
    if (behind->status != HEXMAP_OK) {
        search_fail(work, behind->status);
        return OUTCOME_NO_PATH;
    }
    if (both.gave_up)
        return OUTCOME_GAVE_UP;
    label_second_half(&both);
    hexmap_queue_clear(&work->open);
    work->open.last_key = both.least;
    return work->on_path.count > 0 ? OUTCOME_FOUND : OUTCOME_NO_PATH;
}
