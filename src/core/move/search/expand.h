/*
 * The inner loop of Dijkstra's algorithm and of A*. It takes a batch of hexes of equal priority
 * from the queue, and relaxes the steps to their neighbours.
 *
 * Working in batches lets the processor overlap the hexes, where it would otherwise wait for each
 * in turn and mispredict most branches. A batch goes through three short loops: one updates labels,
 * one computes priorities, and one pushes onto the queue. In a single loop, the processor could
 * hold up a hex's loads until it knew which bucket the previous push writes to, and that is the
 * last thing it learns.
 */
#ifndef CORE_MOVE_SEARCH_EXPAND_H
#define CORE_MOVE_SEARCH_EXPAND_H

#include "core/move/search/search.h"

enum {
    BATCH_MAX = 8,
    BATCH_SIDES = 8 /* six, rounded up: a batch's walks have a bit each in a 64-bit word */
};

typedef struct batch {
    uint32_t count;
    queue_entry entries[BATCH_MAX];
} batch;

/* A lower bound on the cost from a hex to the goal. With NULL, A* becomes Dijkstra's algorithm. */
typedef uint64_t heuristic_function(const void *heuristic, uint32_t index);

/*
 * Takes hexes whose priority is the least, `open.last_key`. Some may have been taken before at a
 * lower cost; expanding them again changes nothing. False when the search is over.
 */
static ALWAYS_INLINE bool batch_take(search *work, batch *taken)
{
    const queue_entry *entries = NULL;
    uint32_t count = queue_take(&work->open, BATCH_MAX, &entries);
    taken->count = count;
    for (uint32_t i = 0; i < count; i++)
        taken->entries[i] = entries[i];
    return search_poll(work, count) && count > 0;
}

/* Whether the hex has been queued again since, at a lower cost. */
static inline bool search_is_stale(const search *work, queue_entry entry)
{
    return entry.label != (uint32_t)work->labels[entry.index];
}

/*
 * Compares each neighbour's label with what a walk from a hex would give it, and with `updates`
 * keeps the better. Returns a bit for each neighbour for which the walk is better.
 */
static ALWAYS_INLINE uint64_t relax_hex(uint64_t *restrict label, const ptrdiff_t *steps,
                                        const step_cost *walks, bool updates,
                                        uint64_t *restrict tentatives)
{
    uint64_t here = *label;
    uint64_t taken = 0;
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--) {
        int64_t tentative = (int64_t)(here - walks[hextor]); /* negative if the walk is closed */
        int64_t known = (int64_t)label[steps[hextor]];
        if (updates)
            label[steps[hextor]] = (uint64_t)(tentative > known ? tentative : known);
        tentatives[hextor] = (uint64_t)tentative;
        taken = 2 * taken + (tentative > known);
    }
    return taken;
}

/* If `is_plain` is the constant true, this compiles to a loop with hardly a branch in its body. */
static ALWAYS_INLINE uint64_t relax_batch(const search *work, const batch *taken, direction way,
                                          bool is_plain, bool wraps, uint64_t *restrict tentatives)
{
    uint64_t improved = 0;
    for (size_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        if (search_is_dead_end(work, index))
            continue;
        const ptrdiff_t *offsets = rules_steps_at(&work->rules, index, wraps);
        step_cost walks[HEXMAP_HEXTORS];
        if (is_plain)
            rules_terrain_walks(&work->rules, index, offsets, way, walks);
        else
            rules_walks(&work->rules, index, offsets, way, walks);
        uint64_t sides =
            relax_hex(&work->labels[index], offsets, walks, true, &tentatives[i * BATCH_SIDES]);
        improved |= sides << i * BATCH_SIDES;
    }
    return improved;
}

/*
 * The same, but it works out a walk's whole cost only if its terrain alone would improve a label.
 * That is faster with slopes or surcharges, except at a source, where nearly every walk does.
 */
uint64_t hexmap_batch_relax_lazily(search *work, const batch *taken, direction way,
                                   uint64_t *tentatives);

static ALWAYS_INLINE queue_entry search_entry(const search *work, uint32_t index, uint64_t label,
                                              heuristic_function *estimate, const void *heuristic)
{
    uint64_t key = work->zero_label - label + (estimate ? estimate(heuristic, index) : 0);
    return (queue_entry){key, index, (uint32_t)label};
}

static ALWAYS_INLINE void search_queue(search *work, queue_entry entry)
{
    if (entry.key <= work->budget)
        queue_push(&work->open, entry);
}

void hexmap_batch_expand_roads(search *work, const batch *taken, direction way,
                               heuristic_function *estimate, const void *heuristic);

/* Queues each hex that is reached more cheaply through the batch. `wraps` is rules_wrap's. */
static ALWAYS_INLINE void batch_expand_on(search *work, const batch *taken, direction way,
                                          bool wraps, heuristic_function *estimate,
                                          const void *heuristic)
{
    uint64_t tentatives[BATCH_MAX * BATCH_SIDES];
    uint64_t improved;
    if (work->rules.is_plain)
        improved = relax_batch(work, taken, way, true, wraps, tentatives);
    else if (!work->rules.adjusts_walks || taken->entries[0].label == (uint32_t)work->zero_label)
        improved = relax_batch(work, taken, way, false, wraps, tentatives);
    else
        improved = hexmap_batch_relax_lazily(work, taken, way, tentatives);

    queue_entry reached[BATCH_MAX * HEXMAP_HEXTORS + 1];
    size_t count = 0;
    for (; improved != 0; improved &= improved - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(improved);
        uint32_t from = taken->entries[bit / BATCH_SIDES].index;
        uint32_t index =
            from + (uint32_t)rules_steps_at(&work->rules, from, wraps)[bit % BATCH_SIDES];
        reached[count++] = search_entry(work, index, tentatives[bit], estimate, heuristic);
    }

    /* Each entry is loaded before the previous one is pushed, so that it need not wait for that. */
    reached[count] = (queue_entry){0};
    queue_entry next = reached[0];
    for (size_t i = 1; i <= count; i++) {
        queue_entry entry = next;
        next = reached[i];
        search_queue(work, entry);
    }
    if (work->rules.roads)
        hexmap_batch_expand_roads(work, taken, way, estimate, heuristic);
}

/* The same for any map, at the price of a test for each batch. */
static ALWAYS_INLINE void batch_expand(search *work, const batch *taken, direction way,
                                       heuristic_function *estimate, const void *heuristic)
{
    if (rules_wrap(&work->rules))
        batch_expand_on(work, taken, way, true, estimate, heuristic);
    else
        batch_expand_on(work, taken, way, false, estimate, heuristic);
}

#endif
