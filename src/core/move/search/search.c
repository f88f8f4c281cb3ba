/* Allocates a search, and resets it between queries in time that does not grow with the map. */
#include "core/move/search/search.h"

#include "core/move/search/huge_pages.h"
#include "core/move/search/prepared.h"
#include "core/reserved.h"

#include <stdlib.h>
#include <string.h>

static void visit_blocks(void *state, block_visitor *visit, size_t *total)
{
    search *work = state;
    const growing blocks[] = {{work->labels, work->capacity * sizeof *work->labels},
                              {work->flags, work->capacity * sizeof *work->flags},
                              work->flagged.memory,
                              work->own_to.memory,
                              work->targets.memory,
                              work->near_targets.memory,
                              work->sight.memory,
                              work->goals.memory,
                              work->result.hexes.memory,
                              work->result.costs.memory,
                              work->result.next.memory,
                              work->result.groups.memory,
                              work->result.fringe.memory,
                              work->result.sizes.memory,
                              work->starts.memory,
                              work->by_hex.memory,
                              work->merged.memory,
                              work->visits.memory,
                              work->exits.memory,
                              work->unassigned.memory,
                              work->components.memory,
                              work->around_goals.memory,
                              work->on_path.memory,
                              work->ends.memory,
                              work->trail.memory,
                              work->destinations.memory};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        visit(blocks[i].data, blocks[i].bytes, total);
    hexmap_rules_visit_blocks(&work->profile_memory, visit, total);
    hexmap_surcharges_visit_blocks(&work->extra, visit, total);
    hexmap_queue_visit_blocks(&work->open, visit, total);
    state_memory_visit(&work->states, visit, total);
    table_memory_visit(&work->table, visit, total);
    if (work->backward)
        visit_blocks(work->backward, visit, total);
    visit(work, sizeof *work, total);
}

/* This uses calloc, since fresh zeroed pages cost nothing until they are touched. */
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
    /*
     * A cheapest move enters no hex twice, which bounds its cost. Adding UINT32_MAX keeps
     * `unreached` above every landmark's value, even on a tiny map.
     */
    work->unreached = work->rules.map->frame.size * rules_greatest_step(&work->rules) + UINT32_MAX;
    work->zero_label += work->unreached;
    if (work->zero_label >= STEP_CLOSED) {
        memset(work->labels, 0, work->capacity * sizeof *work->labels);
        work->zero_label = work->unreached;
    }
    work->cleared = 0;
    hexmap_queue_clear(&work->open);
}

/* False if it is interrupted. The next call then carries on. */
static bool clear_labels(search *work, const hexmap_scratch *scratch)
{
    const uint32_t labels_between_polls = 16 * SEARCH_POLL_WORK;
    while (work->cleared < work->capacity) {
        uint32_t left = work->capacity - work->cleared;
        uint32_t count = left < labels_between_polls ? left : labels_between_polls;
        memset(work->labels + work->cleared, 0, count * sizeof *work->labels);
        work->cleared += count;
        if (work->cleared < work->capacity && scratch_is_interrupted(scratch))
            return false;
    }
    work->zero_label = work->cleared = 0;
    return true;
}

/*
 * Clearing the labels of a large map takes long, so it is done here, where it can be interrupted,
 * well before a restart would have to do it. `work` may be NULL.
 */
static inline bool clear_labels_if_due(search *work, const hexmap_scratch *scratch)
{
    return !work || work->zero_label < STEP_CLOSED / 2 || clear_labels(work, scratch);
}

static void clear_flags_and_lists(search *work)
{
    uint8_t *flags = work->flags;
    const uint32_t *flagged = work->flagged.items;
    for (size_t i = work->flagged.count; i-- > 0;)
        flags[flagged[i]] = 0;
    work->flagged.count = work->goals.count = work->result.count = 0;
}

/* Returns NULL if `work` is NULL, or when out of memory. */
static inline search *prepare(search *work, const hexmap_scratch *scratch, const hexmap_map *map)
{
    if (!work)
        return NULL;
    clear_flags_and_lists(work);
    if (!make_room(work, map->frame.size))
        return NULL;

    work->scratch = scratch;
    work->status = HEXMAP_OK;
    work->open.status = &work->status;
    work->visited = 0;
    work->next_poll = work->poll_interval = SEARCH_POLL_WORK;
    work->budget = HEXMAP_NO_BUDGET;
    work->dead_ends = 0;
    return work;
}

search *hexmap_search_open(hexmap_scratch *scratch, const hexmap_map *map)
{
    if (!scratch->move.state)
        scratch->move = (scratch_part){calloc(1, sizeof(search)), visit_blocks};
    return prepare(scratch->move.state, scratch, map);
}

search *hexmap_search_open_backward(search *forward)
{
    if (!forward->backward)
        forward->backward = calloc(1, sizeof(search));
    search *backward = prepare(forward->backward, forward->scratch, forward->rules.map);
    if (backward) {
        backward->rules = forward->rules;
        hexmap_search_restart(backward);
    }
    return backward;
}

static bool has_valid_numbers(const hexmap_mover *mover)
{
    return mover->left >= 0 && mover->left <= mover->per_turn &&
           mover->per_turn <= HEXMAP_PER_TURN_MAX &&
           (unsigned)mover->overdraw < HEXMAP_OVERDRAW_COUNT &&
           (mover->per_turn > 0 || mover->overdraw == HEXMAP_OVERDRAW_NEVER) &&
           (unsigned)mover->facing < HEXMAP_HEXTORS;
}

static hexmap_status add_extra(search *work, const hexmap_mover *mover)
{
    const hexmap_map *map = work->rules.map;
    const hexmap_prepared_lists *prepared = hexmap_prepared_for(mover, map);
    if (prepared->extra == mover->extra && prepared->extra_count == mover->extra_count) {
        rules_add_extra(&work->rules, &prepared->extra_table);
        return HEXMAP_OK;
    }
    rules_add_extra(&work->rules, &work->extra);
    return hexmap_surcharges_of_extra(&work->extra, map, mover->extra, mover->extra_count);
}

/* A step may have to match long lists of surcharges, and then fewer hexes fit between two polls. */
static uint64_t poll_interval_for(const move_rules *rules)
{
    const size_t nodes_like_a_hex = 64, most_slowdown = 32;
    size_t nodes = (rules->transitions ? rules->transitions->nodes.count : 0) +
                   (rules->extra ? rules->extra->nodes.count : 0);
    size_t slowdown = 1 + nodes / nodes_like_a_hex;
    return SEARCH_POLL_WORK / (slowdown < most_slowdown ? slowdown : most_slowdown);
}

hexmap_status hexmap_search_begin(hexmap_scratch *scratch, const hexmap_map *map,
                                  const hexmap_mover *mover, hexmap_cost budget,
                                  unsigned end_facings, search **begun)
{
    if (HAS_UNKNOWN_FIELD(mover))
        return HEXMAP_UNKNOWN_FIELD;
    if (budget < 0 || end_facings > ALL_HEXTORS || !has_valid_numbers(mover))
        return HEXMAP_BAD_VALUE;
    search *work = *begun = hexmap_search_open(scratch, map);
    if (!work)
        return HEXMAP_NO_MEMORY;
    if (!clear_labels_if_due(work, scratch) || !clear_labels_if_due(work->backward, scratch))
        return HEXMAP_INTERRUPTED;
    hexmap_status status =
        hexmap_rules_for(&work->rules, map, mover->profile, &work->profile_memory);
    if (status == HEXMAP_OK && mover->extra_count > 0)
        status = add_extra(work, mover);
    if (status != HEXMAP_OK)
        return status;
    work->budget = (uint64_t)budget;
    work->end_facings = end_facings != 0 && work->rules.has_facing ? end_facings : ALL_HEXTORS;
    if (work->rules.transitions || work->rules.extra)
        work->next_poll = work->poll_interval = poll_interval_for(&work->rules);
    return HEXMAP_OK;
}

/* Does what search_flag does, without a branch. `flagged` must have room at its `end`. */
static inline uint32_t *flag_index(uint8_t *flags, uint32_t index, uint8_t flag, uint32_t *end)
{
    uint8_t before = flags[index];
    flags[index] = before | flag;
    *end = index;
    return end + (before == 0);
}

static __attribute__((flatten)) void flag_hexes(search *work, const hexmap_hex *hexes, size_t count,
                                                const prepared_list *prepared, uint8_t flag)
{
    if (count == 0 || !SEARCH_RESERVE(work, work->flagged, work->flagged.count + count))
        return;
    const hexmap_map *map = work->rules.map;
    uint8_t *flags = work->flags;
    uint32_t *end = work->flagged.items + work->flagged.count;
    if (prepared->hexes == hexes && prepared->hex_count == count) {
        const uint32_t *last = prepared->indices + prepared->count;
        for (const uint32_t *index = prepared->indices; index < last; index++)
            end = flag_index(flags, *index, flag, end);
    } else {
        uint32_t index;
        for (size_t i = 0; i < count; i++)
            if (map_find_wrapped(map, hexes[i], &index))
                end = flag_index(flags, index, flag, end);
    }
    work->flagged.count = (size_t)(end - work->flagged.items);
}

void hexmap_search_flag_mover(search *work, const hexmap_mover *mover)
{
    if (mover_list_length(mover) == 0)
        return;
    const hexmap_prepared_lists *prepared = hexmap_prepared_for(mover, work->rules.map);
    flag_hexes(work, mover->blocked, mover->blocked_count, &prepared->blocked, FLAG_BLOCKED);
    flag_hexes(work, mover->no_stop, mover->no_stop_count, &prepared->no_stop, FLAG_NO_STOP);
    flag_hexes(work, mover->must_stop, mover->must_stop_count, &prepared->must_stop,
               FLAG_MUST_STOP);
}

void hexmap_search_reset(search *work)
{
    clear_flags_and_lists(work);
    hexmap_search_restart(work);
}

void hexmap_search_start_move(search *work, const hexmap_mover *mover, uint32_t start)
{
    hexmap_search_reset(work);
    hexmap_search_flag_mover(work, mover);
    /* The blocked hexes were flagged first. */
    const uint32_t *flagged = work->flagged.items;
    for (size_t i = 0; i < work->flagged.count && (work->flags[flagged[i]] & FLAG_BLOCKED); i++)
        search_zero_cost(work, flagged[i]);
    work->dead_ends = mover->must_stop_count > 0 ? FLAG_MUST_STOP : 0;
    work->flags[start] = 0;
    search_add_source(work, start);
}

void hexmap_search_start_backward(search *work, const hexmap_mover *mover)
{
    hexmap_search_reset(work);
    hexmap_search_flag_mover(work, mover);
    work->dead_ends = (mover->blocked_count > 0 ? FLAG_BLOCKED : 0) |
                      (mover->must_stop_count > 0 ? FLAG_MUST_STOP : 0);
}
