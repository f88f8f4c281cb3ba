/* The search that the movement queries share, and its memory, which a scratch keeps. */
#ifndef CORE_MOVE_SEARCH_SEARCH_H
#define CORE_MOVE_SEARCH_SEARCH_H

#include "core/move/rules/rules.h"
#include "core/move/search/queue.h"

#include <hexmap/move.h>

enum {
    SEARCH_POLL_WORK = 1024 /* hexes between calls of the interrupt */
};

/* What a request says about a hex, and what a search has noted. */
enum {
    FLAG_BLOCKED = 1 << 0,
    FLAG_NO_STOP = 1 << 1,
    FLAG_MUST_STOP = 1 << 2,
    FLAG_WANTED = 1 << 3, /* a path's goal, or one of a flow's `from` */
    FLAG_NEAR = 1 << 4,   /* within range of a `to` */
    FLAG_PROBED = 1 << 5
};

/* Of one way of searching for a path. After giving up, the move must be started again. */
typedef enum outcome {
    OUTCOME_NO_PATH,
    OUTCOME_FOUND,
    OUTCOME_GAVE_UP
} outcome;

static inline outcome outcome_of(bool found)
{
    return found ? OUTCOME_FOUND : OUTCOME_NO_PATH;
}

/* A list in memory that only grows. */
typedef struct list {
    growing memory;
    size_t count;
} list;

typedef struct search {
    const hexmap_scratch *scratch;
    hexmap_status status; /* after a failure, the search makes no progress */
    uint64_t work;        /* in hexes, so far */
    uint64_t next_poll;
    move_rules rules;
    uint64_t budget;

    /*
     * By index. A label is `top` less the least cost known. Each search raises the top by more than
     * any move can cost, so earlier labels stand for enormous costs, and clearing is rare.
     */
    uint64_t *labels;
    uint64_t top;
    uint64_t unreached; /* costs from here up */
    uint8_t *flags;
    uint32_t capacity;
    uint32_t cleared;  /* labels zeroed so far by a clearing that was interrupted */
    uint8_t dead_ends; /* the flags of hexes that are reached but not passed through */
    list flagged;      /* of indices, to clear */

    queue open;
    unsigned reader_stripe; /* where it counts itself among an index's readers */

    /* Kept here for the queries, so that their memory is reused. */
    growing changed_costs, spare, hexes, costs, next;
    list goals, found;
    struct search *second; /* for the other end of a path; made on first use */
} search;

/* The scratch's search, with no flags, to give rules and restart. NULL when out of memory. */
search *hexmap_search_open(hexmap_scratch *scratch, const hexmap_map *map);

/* Does all that for a request, whose budget and profile it checks. */
hexmap_status hexmap_search_begin(hexmap_scratch *scratch, const hexmap_map *map,
                                  const hexmap_profile *profile, hexmap_cost budget, search **work);

/* Another search with the same rules, no flags and no labels. NULL when out of memory. */
search *hexmap_search_open_second(search *first);

/* Forgets every label, and keeps the rules and flags. */
void hexmap_search_restart(search *work);

static inline bool search_fail(search *work, hexmap_status status)
{
    if (work->status == HEXMAP_OK)
        work->status = status;
    return false;
}

/* Counts work done, and calls the interrupt now and then. False once the search has failed. */
static inline bool search_poll(search *work, size_t amount)
{
    work->work += amount;
    if (work->work >= work->next_poll) {
        work->next_poll = work->work + SEARCH_POLL_WORK;
        if (scratch_is_interrupted(work->scratch))
            return search_fail(work, HEXMAP_INTERRUPTED);
    }
    return work->status == HEXMAP_OK;
}

static inline bool search_reserve(search *work, growing *memory, size_t count, size_t size)
{
    return growing_reserve(memory, count, size) || search_fail(work, HEXMAP_NO_MEMORY);
}

/* A new last element, to fill in; NULL if the search has run out of memory. */
static inline void *search_append(search *work, list *items, size_t size)
{
    if (!search_reserve(work, &items->memory, items->count + 1, size))
        return NULL;
    return (char *)items->memory.data + items->count++ * size;
}

static inline bool search_append_index(search *work, list *indices, uint32_t index)
{
    uint32_t *last = search_append(work, indices, sizeof index);
    if (last)
        *last = index;
    return last != NULL;
}

static inline void search_flag(search *work, uint32_t index, uint8_t flag)
{
    if (work->flags[index] != 0 || search_append_index(work, &work->flagged, index))
        work->flags[index] |= flag;
}

/* Flags those of the hexes that are on the map. */
void hexmap_search_flag_hexes(search *work, const hexmap_hex *hexes, size_t count, uint8_t flag);

/* Forgets any earlier search, applies the mover's lists to all but the start, and queues that. */
void hexmap_search_start_move(search *work, const hexmap_mover *mover, uint32_t start);

static inline uint64_t search_cost(const search *work, uint32_t index)
{
    return work->top - work->labels[index];
}

/* Nothing beats a cost of 0, so this also keeps a search out of a hex. */
static inline void search_zero_cost(search *work, uint32_t index)
{
    work->labels[index] = work->top;
}

static inline void search_add_source(search *work, uint32_t index)
{
    search_zero_cost(work, index);
    queue_push(&work->open, (queue_entry){0, index, (uint32_t)work->top});
}

static inline bool search_can_stand(const search *work, uint32_t index)
{
    return !(work->flags[index] & FLAG_BLOCKED) && rules_can_stand(&work->rules, index);
}

/* Whether every hex is passed through, and a walk costs only its terrain. */
static inline bool search_is_plain(const search *work)
{
    return work->rules.is_plain && work->dead_ends == 0;
}

static inline bool search_is_dead_end(const search *work, uint32_t index)
{
    return work->dead_ends != 0 && (work->flags[index] & work->dead_ends);
}

/* Leaves in a fresh list only the walks whose other hex costs `cost` less the walk. */
static ALWAYS_INLINE void search_keep_exact_walks(const search *work, step_list *steps,
                                                  uint64_t cost)
{
    const ptrdiff_t *offsets = work->rules.steps;
    const uint64_t *label = &work->labels[steps->index];
    unsigned exact = 0;
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--)
        exact += exact + (label[offsets[hextor]] - steps->walks[hextor] == work->top - cost);
    steps->sides = exact;
}

#endif
