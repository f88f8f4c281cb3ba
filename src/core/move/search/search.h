/*
 * The state of a shortest-path search (Dijkstra's algorithm or A*), which all movement queries
 * share. A scratch keeps it from one query to the next, so that its memory is reused.
 */
#ifndef CORE_MOVE_SEARCH_SEARCH_H
#define CORE_MOVE_SEARCH_SEARCH_H

#include "core/move/rules/rules.h"
#include "core/move/search/queue.h"
#include "core/move/search/state_memory.h"
#include "core/move/search/table_memory.h"
#include "core/storage/array.h"

#include <hexmap/move.h>

enum {
    SEARCH_POLL_WORK = 1024 /* hexes between calls of the interrupt */
};

/* What a request says about a hex, and what a search has noted. */
enum {
    FLAG_BLOCKED = 1 << 0,
    FLAG_NO_STOP = 1 << 1,
    FLAG_MUST_STOP = 1 << 2,
    FLAG_WANTED = 1 << 3,        /* a path's goal, or one of a flow's `from` */
    FLAG_IN_RANGE = 1 << 4,      /* within range of a `to` */
    FLAG_LEADS_TO_GOAL = 1 << 5, /* reached by the check for enclosed goals */
    FLAG_ARRIVED = 1 << 6,       /* a flow's goal that is `no_stop` */
    FLAG_LISTED = 1 << 7         /* in a reach, or in its fringe */
};

typedef LIST_OF(uint32_t) index_list;

/* Whether a comes first by r, and then by q: how every tie between hexes is settled. */
static inline bool hex_precedes(hexmap_hex a, hexmap_hex b)
{
    return a.r != b.r ? a.r < b.r : a.q < b.q;
}

/* That order for qsort, of hexes or of structs that begin with one. */
static inline int compare_hexes(const void *left, const void *right)
{
    hexmap_hex a = *(const hexmap_hex *)left;
    hexmap_hex b = *(const hexmap_hex *)right;
    return (int)hex_precedes(b, a) - (int)hex_precedes(a, b);
}

/*
 * The lists that a query returns. A request may point into the last result, so a query must finish
 * reading its request's lists before it grows or writes these.
 */
typedef struct search_result {
    size_t count;
    ARRAY_OF(hexmap_hex) hexes;
    ARRAY_OF(hexmap_cost) costs;
    ARRAY_OF(hexmap_hex) next; /* only for a flow */
    ARRAY_OF(int32_t) groups;  /* a reach's sources, or the regions of some hexes */
    LIST_OF(hexmap_hex) fringe;
    LIST_OF(size_t) sizes; /* of regions */
} search_result;

/* A request's goal. */
typedef struct goal_terms {
    const hexmap_hex *to;
    size_t to_count;
    int32_t within, min_within;
    const hexmap_sight *sight;
} goal_terms;

typedef struct search {
    const hexmap_scratch *scratch;
    hexmap_status status; /* after a failure, the search makes no progress */
    uint64_t visited;     /* the work done so far, in hexes */
    uint64_t next_poll, poll_interval;
    move_rules rules;
    uint64_t budget;
    unsigned end_facings; /* a bit for each in which the move may end; all if it has no facing */

    /*
     * A hex's label is `zero_label` minus the least known cost of reaching it. Each search raises
     * `zero_label` by more than any move can cost. The labels that earlier searches left then read
     * as costs of `unreached` or more, so the array seldom has to be cleared.
     */
    uint64_t *labels; /* by index */
    uint64_t zero_label;
    uint64_t unreached;
    uint8_t *flags;     /* by index */
    uint32_t capacity;  /* of `labels` and `flags` */
    uint32_t cleared;   /* labels zeroed so far by a clearing that was interrupted */
    uint8_t dead_ends;  /* the flags of hexes that are reached but not passed through */
    index_list flagged; /* the hexes whose flags must be cleared afterwards */

    queue open;
    unsigned reader_stripe; /* which of an index's reader counts this thread uses */

    rules_memory profile_memory; /* what `rules` points to */
    surcharges extra;
    goal_terms goal; /* set by hexmap_goal_begin. Its `to` are the map's own hexes */
    LIST_OF(struct goal) goals;
    search_result result;

    /* Each of these belongs to one file, and is kept here so that its memory is reused. */
    ARRAY_OF(hexmap_hex) own_to;       /* goal_rule.c: the `to`, taken round a map that wraps */
    LIST_OF(hexmap_hex) targets;       /* goal_rule.c: the `to`, sorted; empty until needed */
    LIST_OF(hexmap_hex) near_targets;  /* goal_rule.c: those in range of one hex */
    ARRAY_OF(struct goal_sight) sight; /* goal_rule.c: one, followed by its `opaque` hexes */
    index_list around_goals;           /* enclosure.c: its breadth-first queue */
    index_list on_path;                /* bidirectional.c: hexes on the cheapest paths */
    struct search *backward;           /* bidirectional.c: the search from the goal */
    LIST_OF(struct waypoint) ends;     /* trace.c: the goals to try, best first */
    LIST_OF(struct waypoint) trail;    /* trace.c: the path so far, from its end */
    ARRAY_OF(struct destination) destinations; /* flow.c: by index, where the flow leads */
    LIST_OF(struct pose) starts;               /* reach_many.c: the sources */
    ARRAY_OF(uint32_t) by_hex;         /* reach_many.c: by index, a source or a merged end */
    LIST_OF(struct merged_end) merged; /* reach_many.c: the ends from all the sources so far */
    LIST_OF(struct visit) visits;      /* regions.c: the depth-first search's stack */
    index_list exits;      /* regions.c: where the steps lead that it has still to try */
    index_list unassigned; /* regions.c: hexes that were visited, and have no component yet */
    LIST_OF(struct component) components; /* regions.c: those that are complete */
    state_memory states;
    table_memory table;
} search;

/*
 * Returns the scratch's search with its flags cleared, or NULL when out of memory. The caller must
 * then set its rules and restart it.
 */
search *hexmap_search_open(hexmap_scratch *scratch, const hexmap_map *map);

/*
 * Opens a search for a request, and checks and applies these parts of it. `end_facings` is 0 for
 * all. The search must be restarted before its labels are used.
 */
hexmap_status hexmap_search_begin(hexmap_scratch *scratch, const hexmap_map *map,
                                  const hexmap_mover *mover, hexmap_cost budget,
                                  unsigned end_facings, search **begun);

/* Returns a second, fresh search with the same rules, or NULL when out of memory. */
search *hexmap_search_open_backward(search *forward);

/* Forgets every label, and keeps the rules and flags. */
void hexmap_search_restart(search *work);

/* Forgets the flags, the goals and the result as well. */
void hexmap_search_reset(search *work);

/* Records the first failure. Always returns false. */
static inline bool search_fail(search *work, hexmap_status status)
{
    if (work->status == HEXMAP_OK)
        work->status = status;
    return false;
}

/* Counts work done, and calls the interrupt now and then. False once the search has failed. */
static inline bool search_poll(search *work, size_t amount)
{
    work->visited += amount;
    if (work->visited >= work->next_poll) {
        work->next_poll = work->visited + work->poll_interval;
        if (scratch_is_interrupted(work->scratch))
            return search_fail(work, HEXMAP_INTERRUPTED);
    }
    return work->status == HEXMAP_OK;
}

static inline bool search_reserve(search *work, growing *memory, size_t count, size_t size)
{
    return growing_reserve(memory, count, size) || search_fail(work, HEXMAP_NO_MEMORY);
}

/* These two take an ARRAY_OF or a LIST_OF, and fail the search if memory runs out. */
#define SEARCH_RESERVE(work, array, wanted)                                                        \
    search_reserve(work, &(array).memory, wanted, sizeof *(array).items)
#define SEARCH_APPEND(work, list, item)                                                            \
    do {                                                                                           \
        if (SEARCH_RESERVE(work, list, (list).count + 1))                                          \
            (list).items[(list).count++] = (item);                                                 \
    } while (0)

static inline bool search_reserve_result(search *work, size_t count)
{
    return SEARCH_RESERVE(work, work->result.hexes, count) &&
           SEARCH_RESERVE(work, work->result.costs, count);
}

/* A flag is set only if the hex can be listed for clearing. */
static inline void search_flag(search *work, uint32_t index, uint8_t flag)
{
    if (work->flags[index] == 0) {
        if (!SEARCH_RESERVE(work, work->flagged, work->flagged.count + 1))
            return;
        work->flagged.items[work->flagged.count++] = index;
    }
    work->flags[index] |= flag;
}

/* Clears the hexes that got their first flag after `flagged` had that many. */
static inline void search_unflag_after(search *work, size_t count)
{
    while (work->flagged.count > count)
        work->flags[work->flagged.items[--work->flagged.count]] = 0;
}

static inline size_t mover_list_length(const hexmap_mover *mover)
{
    return mover->blocked_count + mover->no_stop_count + mover->must_stop_count;
}

/* Flags the hexes of the mover's lists. */
void hexmap_search_flag_mover(search *work, const hexmap_mover *mover);

/* Starts afresh from one hex, and applies the mover's lists to every other. */
void hexmap_search_start_move(search *work, const hexmap_mover *mover, uint32_t start);

/*
 * Starts afresh, to search from the ends of a move, which search_add_end then gives. A move can
 * start on a `blocked` or `must_stop` hex, so the search reaches those and goes no further.
 */
void hexmap_search_start_backward(search *work, const hexmap_mover *mover);

static inline uint64_t search_cost(const search *work, uint32_t index)
{
    return work->zero_label - work->labels[index];
}

/* No step can improve on a cost of 0, so this also serves to keep a search out of a hex. */
static inline void search_zero_cost(search *work, uint32_t index)
{
    work->labels[index] = work->zero_label;
}

static inline void search_add_source(search *work, uint32_t index)
{
    search_zero_cost(work, index);
    queue_push(&work->open, (queue_entry){0, index, (uint32_t)work->zero_label});
}

static inline void search_add_end(search *work, uint32_t index)
{
    work->flags[index] &= (uint8_t)~FLAG_MUST_STOP; /* the move ends here in any case */
    search_add_source(work, index);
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

/*
 * Narrows a list that has just been started to its tight walks: those whose cost, added to the
 * other hex's, is exactly `cost`.
 */
static ALWAYS_INLINE void search_keep_tight_walks(const search *work, step_list *steps,
                                                  uint64_t cost)
{
    const ptrdiff_t *offsets = steps->offsets;
    const uint64_t *label = &work->labels[steps->index];
    unsigned tight = 0;
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--)
        tight += tight + (label[offsets[hextor]] - steps->walks[hextor] == work->zero_label - cost);
    steps->sides = tight;
}

#endif
