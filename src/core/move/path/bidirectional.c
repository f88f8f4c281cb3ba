/*
 * A hex's potential is half its bound to the end, less half its bound from the start. The forward
 * search adds that to its costs and the backward one subtracts it, so a hex's two priorities add up
 * to the cost of the best move through it. Once the least priorities left add up to more than the
 * cheapest move known, one search or the other has settled each hex of each cheapest move.
 */
#include "core/move/path/bidirectional.h"

#include "core/move/search/expand.h"

enum {
    WAITING_WEIGHT = 32 /* hexes searched that count as much as one that is next in the queue */
};

typedef struct meeting {
    search *sides[2]; /* by direction */
    landmarks marks;
    const landmark_block *start_row, *end_row;
    uint64_t least; /* of the moves that join up at the hexes in the forward search's `found` */
    uint64_t most_ties;
    bool gave_up;
} meeting;

/* A long search is always coming to labels and cells that are not cached. */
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

static ALWAYS_INLINE uint64_t potential(const meeting *meet, const landmarks *marks, uint32_t index,
                                        direction way)
{
    landmarks_prefetch_around(marks, &meet->sides[way]->rules.map->frame, index);
    prefetch_lines_around(meet->sides[way], index);
    const landmark_block *row = landmarks_row(marks, index);
    /* No move passes through a hex with no terrain cost, and its row would mislead. */
    if (way == BACKWARD && marks->is_reversible && terrain_lane(row, marks->blocks) == 0)
        return STEP_CLOSED;
    uint64_t ahead = landmarks_bound_between(marks, row, meet->end_row);
    uint64_t behind = landmarks_bound_between(marks, meet->start_row, row);
    /* This rounds down whatever the sign. A negative one wraps, and adding a cost brings it back.
     */
    uint64_t forward = (ahead + behind) / 2 - behind;
    return way == FORWARD ? forward : -forward;
}

/* Compiles the loops for the usual number of landmarks apart from the rest. */
static ALWAYS_INLINE uint64_t potential_of(const meeting *meet, uint32_t index, direction way)
{
    if (meet->marks.blocks != LANDMARK_BLOCKS_MAX)
        return potential(meet, &meet->marks, index, way);
    landmarks full = meet->marks;
    full.blocks = LANDMARK_BLOCKS_MAX;
    return potential(meet, &full, index, way);
}

static ALWAYS_INLINE uint64_t forward_potential(const void *meet, uint32_t index)
{
    return potential_of(meet, index, FORWARD);
}

static ALWAYS_INLINE uint64_t backward_potential(const void *meet, uint32_t index)
{
    return potential_of(meet, index, BACKWARD);
}

static inline void note_if_met(meeting *meet, uint32_t index)
{
    search *work = meet->sides[FORWARD];
    uint64_t cost = search_cost(work, index) + search_cost(meet->sides[BACKWARD], index);
    if (cost > meet->least)
        return;
    if (cost < meet->least)
        work->found.count = 0;
    meet->least = cost;
    search_append_index(work, &work->found, index);
}

/* Settles every hex of one side's least priority. False if that side can go no further. */
static ALWAYS_INLINE bool advance(meeting *meet, direction way, search_estimate *estimate)
{
    search *side = meet->sides[way];
    const uint64_t *other_labels = meet->sides[way == FORWARD ? BACKWARD : FORWARD]->labels;
    uint64_t limit = side->work + meet->most_ties;
    for (batch taken; !meet->gave_up && batch_take(side, &taken);) {
        for (uint32_t i = 0; i < taken.count; i++)
            __builtin_prefetch(&other_labels[taken.entries[i].index]);
        batch_expand(side, &taken, way, estimate, meet);
        for (uint32_t i = 0; i < taken.count; i++)
            note_if_met(meet, taken.entries[i].index);
        if (!queue_has_tie(&side->open))
            return true;
        meet->gave_up = side->work > limit;
    }
    return false;
}

static bool advance_side(meeting *meet, direction way)
{
    return way == FORWARD ? advance(meet, FORWARD, forward_potential)
                          : advance(meet, BACKWARD, backward_potential);
}

/* The side with the lesser goes next, so one that is walled in soon runs dry. */
static uint64_t burden(const search *side)
{
    return side->work + (uint64_t)WAITING_WEIGHT * queue_least_count(&side->open);
}

static void search_until_met(meeting *meet)
{
    const search *ahead = meet->sides[FORWARD];
    const search *behind = meet->sides[BACKWARD];
    bool goes_on = advance_side(meet, FORWARD) && advance_side(meet, BACKWARD);
    while (goes_on && ahead->open.floor + behind->open.floor + 1 < meet->least)
        goes_on = advance_side(meet, burden(ahead) <= burden(behind) ? FORWARD : BACKWARD);
}

/* Follows the backward search's labels from where the two met, and gives forward ones instead. */
static void label_onward(meeting *meet)
{
    search *work = meet->sides[FORWARD];
    search *behind = meet->sides[BACKWARD];
    for (size_t done = 0; done < work->found.count && search_poll(work, 1); done++) {
        uint32_t index = ((const uint32_t *)work->found.memory.data)[done];
        uint64_t left = meet->least - search_cost(work, index);
        step_list steps;
        steps_start(&steps, &work->rules, index, FORWARD);
        search_keep_exact_walks(behind, &steps, left);
        while (steps_next(&steps)) {
            if (search_cost(behind, steps.other) + steps.cost != left ||
                search_cost(work, steps.other) == 0)
                continue;
            work->labels[steps.other] = work->labels[index] - steps.cost;
            behind->labels[steps.other] = 0; /* so that it is listed once */
            search_append_index(work, &work->found, steps.other);
        }
    }
}

/* With one end, a hex that stops a move is as good as blocked. */
static void start_side(search *side, const search *flagged, uint32_t source, uint32_t end)
{
    const uint32_t *indices = flagged->flagged.memory.data;
    for (size_t i = 0; i < flagged->flagged.count; i++)
        if (indices[i] != end && (flagged->flags[indices[i]] & (FLAG_BLOCKED | FLAG_MUST_STOP)))
            search_zero_cost(side, indices[i]);
    side->dead_ends = 0;
    search_add_source(side, source);
}

outcome hexmap_meet(search *work, const landmarks *marks, uint32_t start, uint32_t end,
                    uint64_t most_ties)
{
    hexmap_search_restart(work);
    work->found.count = 0;
    search *behind = hexmap_search_open_second(work);
    if (!behind)
        return outcome_of(search_fail(work, HEXMAP_NO_MEMORY));
    behind->budget = work->budget < work->unreached ? work->budget : work->unreached - 1;
    start_side(work, work, start, end);
    start_side(behind, work, end, end);

    meeting meet = {.sides = {work, behind},
                    .marks = *marks,
                    .start_row = landmarks_row(marks, start),
                    .end_row = landmarks_row(marks, end),
                    .least = behind->budget,
                    .most_ties = most_ties};
    search_until_met(&meet);
    if (behind->status != HEXMAP_OK)
        return outcome_of(search_fail(work, behind->status));
    if (meet.gave_up)
        return OUTCOME_GAVE_UP;
    label_onward(&meet);
    hexmap_queue_clear(&work->open);
    work->open.floor = meet.least;
    return outcome_of(work->found.count > 0);
}
