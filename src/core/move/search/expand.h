/*
 * A search's inner loop, which works on a batch of hexes of equal priority.
 *
 * One hex at a time, each step would wait for the one before, and most branches would be guesses.
 * So a batch goes through three short loops whose turns are independent: relax, estimate, queue.
 * They are kept apart because a load may have to wait until every earlier store knows its address,
 * and a push learns its address last of all.
 */
#ifndef CORE_MOVE_SEARCH_EXPAND_H
#define CORE_MOVE_SEARCH_EXPAND_H

#include "core/move/search/search.h"

enum {
    BATCH_MAX = 8,
    BATCH_SIDES = 8 /* room for a hex's walks, so that a batch's have a bit each in one word */
};

typedef struct batch {
    uint32_t count;
    queue_entry entries[BATCH_MAX];
} batch;

/* A lower bound on the cost that is left after a hex. NULL stands for 0: Dijkstra's algorithm. */
typedef uint64_t search_estimate(const void *guide, uint32_t index);

/*
 * Takes hexes whose priority is the least, `open.floor`. Some may have been taken before at a lower
 * cost; expanding them again changes nothing. False when the search is over.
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

/* Offers each neighbour a label through this hex. Returns a bit for each that takes it. */
static ALWAYS_INLINE uint64_t relax_hex(uint64_t *restrict label, const ptrdiff_t *steps,
                                        const step_cost *walks, uint64_t *restrict offers)
{
    uint64_t here = *label;
    uint64_t taken = 0;
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--) {
        int64_t offer = (int64_t)(here - walks[hextor]); /* negative if the walk is closed */
        int64_t known = (int64_t)label[steps[hextor]];
        label[steps[hextor]] = (uint64_t)(offer > known ? offer : known);
        offers[hextor] = (uint64_t)offer;
        taken = 2 * taken + (offer > known);
    }
    return taken;
}

/* The caller may promise that the search is plain, which leaves the loop with no branch. */
static ALWAYS_INLINE uint64_t relax_batch(const search *work, const batch *taken, direction way,
                                          bool is_plain, uint64_t *restrict offers)
{
    uint64_t improved = 0;
    for (size_t i = 0; i < taken->count; i++) {
        uint32_t index = taken->entries[i].index;
        step_cost walks[HEXMAP_HEXTORS];
        if (is_plain)
            rules_terrain_walks(&work->rules, index, way, walks);
        else if (!search_is_dead_end(work, index))
            rules_walks(&work->rules, index, way, walks);
        else
            continue;
        uint64_t sides =
            relax_hex(&work->labels[index], work->rules.steps, walks, &offers[i * BATCH_SIDES]);
        improved |= sides << i * BATCH_SIDES;
    }
    return improved;
}

static ALWAYS_INLINE queue_entry search_entry(const search *work, uint32_t index, uint64_t label,
                                              search_estimate *estimate, const void *guide)
{
    uint64_t key = work->top - label + (estimate ? estimate(guide, index) : 0);
    return (queue_entry){key, index, (uint32_t)label};
}

static inline void search_queue(search *work, queue_entry entry)
{
    if (entry.key <= work->budget)
        queue_push(&work->open, entry);
}

void hexmap_batch_expand_roads(search *work, const batch *taken, direction way,
                               search_estimate *estimate, const void *guide);

/* Queues each hex that is reached more cheaply through one of the batch. */
static ALWAYS_INLINE void batch_expand(search *work, const batch *taken, direction way,
                                       search_estimate *estimate, const void *guide)
{
    uint64_t offers[BATCH_MAX * BATCH_SIDES];
    uint64_t improved = search_is_plain(work) ? relax_batch(work, taken, way, true, offers)
                                              : relax_batch(work, taken, way, false, offers);

    queue_entry reached[BATCH_MAX * HEXMAP_HEXTORS + 1];
    size_t count = 0;
    for (; improved != 0; improved &= improved - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(improved);
        uint32_t index = taken->entries[bit / BATCH_SIDES].index +
                         (uint32_t)work->rules.steps[bit % BATCH_SIDES];
        reached[count++] = search_entry(work, index, offers[bit], estimate, guide);
    }

    /* Reading one entry ahead takes that load out of the chain from each push to the next. */
    reached[count] = (queue_entry){0};
    queue_entry next = reached[0];
    for (size_t i = 1; i <= count; i++) {
        queue_entry entry = next;
        next = reached[i];
        search_queue(work, entry);
    }
    if (work->rules.roads)
        hexmap_batch_expand_roads(work, taken, way, estimate, guide);
}

#endif
