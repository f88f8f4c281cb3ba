#include "core/move/search/search.h"

#include "core/move/search/huge_pages.h"

#include <stdlib.h>
#include <string.h>

static void free_search(search *work)
{
    void *blocks[] = {work->labels,
                      work->flags,
                      work->flagged.memory.data,
                      work->changed_costs.data,
                      work->spare.data,
                      work->hexes.data,
                      work->costs.data,
                      work->next.data,
                      work->goals.memory.data,
                      work->found.memory.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    hexmap_queue_free(&work->open);
    free(work);
}

static void free_searches(void *state)
{
    search *first = state;
    if (first->second)
        free_search(first->second);
    free_search(first);
}

/* Fresh zeroed memory costs nothing until it is touched, which growing the old would do. */
static bool make_room(search *work, uint32_t size)
{
    if (size <= work->capacity)
        return true;
    free(work->labels);
    free(work->flags);
    work->labels = calloc(size, sizeof *work->labels);
    work->flags = calloc(size, sizeof *work->flags);
    prefer_huge_pages(work->labels, size * sizeof *work->labels);
    work->capacity = work->labels && work->flags ? size : 0;
    return work->capacity > 0;
}

void hexmap_search_restart(search *work)
{
    /* No cheapest move enters a hex twice. The least span keeps it above every landmark's value. */
    uint64_t dearest_step =
        (uint64_t)2 * HEXMAP_COST_MAX + (uint64_t)work->rules.climb * UINT16_MAX;
    work->unreached = work->rules.map->frame.size * dearest_step + UINT32_MAX;
    work->top += work->unreached;
    if (work->top >= STEP_CLOSED) {
        memset(work->labels, 0, work->capacity * sizeof *work->labels);
        work->top = work->unreached;
    }
    work->cleared = 0;
    hexmap_queue_clear(&work->open);
}

/*
 * Clears the labels well before a restart would have to, since on a large map that takes long. It
 * can be interrupted, and the next request carries on from there. The search may be NULL.
 */
static bool clear_labels_if_due(search *work, const hexmap_scratch *scratch)
{
    const uint32_t labels_between_polls = 16 * SEARCH_POLL_WORK;
    if (!work || work->top < STEP_CLOSED / 2)
        return true;
    while (work->cleared < work->capacity) {
        uint32_t left = work->capacity - work->cleared;
        uint32_t count = left < labels_between_polls ? left : labels_between_polls;
        memset(work->labels + work->cleared, 0, count * sizeof *work->labels);
        work->cleared += count;
        if (work->cleared < work->capacity && scratch_is_interrupted(scratch))
            return false;
    }
    work->top = work->cleared = 0;
    return true;
}

static void clear_flags_and_lists(search *work)
{
    const uint32_t *flagged = work->flagged.memory.data;
    for (size_t i = 0; i < work->flagged.count; i++)
        work->flags[flagged[i]] = 0;
    work->flagged.count = work->goals.count = work->found.count = 0;
}

/* The search may be NULL. */
static search *prepare(search *work, const hexmap_scratch *scratch, const hexmap_map *map)
{
    if (!work)
        return NULL;
    clear_flags_and_lists(work);
    if (!make_room(work, map->frame.size))
        return NULL;

    work->scratch = scratch;
    work->status = HEXMAP_OK;
    work->open.status = &work->status;
    work->work = 0;
    work->next_poll = SEARCH_POLL_WORK;
    work->budget = HEXMAP_NO_BUDGET;
    work->dead_ends = 0;
    return work;
}

search *hexmap_search_open(hexmap_scratch *scratch, const hexmap_map *map)
{
    if (!scratch->move.state)
        scratch->move = (scratch_part){calloc(1, sizeof(search)), free_searches};
    return prepare(scratch->move.state, scratch, map);
}

search *hexmap_search_open_second(search *first)
{
    if (!first->second)
        first->second = calloc(1, sizeof(search));
    search *second = prepare(first->second, first->scratch, first->rules.map);
    if (second) {
        second->rules = first->rules;
        hexmap_search_restart(second);
    }
    return second;
}

hexmap_status hexmap_search_begin(hexmap_scratch *scratch, const hexmap_map *map,
                                  const hexmap_profile *profile, hexmap_cost budget, search **work)
{
    if (budget < 0)
        return HEXMAP_BAD_VALUE;
    *work = hexmap_search_open(scratch, map);
    if (!*work)
        return HEXMAP_NO_MEMORY;
    if (!clear_labels_if_due(*work, scratch) || !clear_labels_if_due((*work)->second, scratch))
        return HEXMAP_INTERRUPTED;
    (*work)->budget = (uint64_t)budget;
    hexmap_status status = hexmap_rules_for(&(*work)->rules, map, profile, &(*work)->changed_costs);
    if (status == HEXMAP_OK)
        hexmap_search_restart(*work);
    return status;
}

void hexmap_search_flag_hexes(search *work, const hexmap_hex *hexes, size_t count, uint8_t flag)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        if (map_find_hex(work->rules.map, hexes[i], &index))
            search_flag(work, index, flag);
    }
}

void hexmap_search_start_move(search *work, const hexmap_mover *mover, uint32_t start)
{
    clear_flags_and_lists(work);
    hexmap_search_restart(work);
    hexmap_search_flag_hexes(work, mover->blocked, mover->blocked_count, FLAG_BLOCKED);
    const uint32_t *blocked = work->flagged.memory.data;
    for (size_t i = 0; i < work->flagged.count; i++)
        search_zero_cost(work, blocked[i]);
    hexmap_search_flag_hexes(work, mover->no_stop, mover->no_stop_count, FLAG_NO_STOP);
    hexmap_search_flag_hexes(work, mover->must_stop, mover->must_stop_count, FLAG_MUST_STOP);
    work->dead_ends = mover->must_stop_count > 0 ? FLAG_MUST_STOP : 0;
    work->flags[start] = 0;
    search_add_source(work, start);
}
