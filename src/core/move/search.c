#include "core/move/search.h"

#include <stdlib.h>
#include <string.h>

static void free_search(void *state)
{
    search *work = state;
    void *blocks[] = {work->labels,
                      work->flags,
                      work->flagged.memory.data,
                      work->reached.memory.data,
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

/* Fresh zeroed memory costs nothing until it is touched, which growing the old would do. */
static bool make_room(search *work, uint32_t size)
{
    if (size <= work->capacity)
        return true;
    free(work->labels);
    free(work->flags);
    work->labels = calloc(size, sizeof *work->labels);
    work->flags = calloc(size, sizeof *work->flags);
    work->capacity = work->labels && work->flags ? size : 0;
    return work->capacity > 0;
}

void hexmap_search_restart(search *work)
{
    /* No label is more than a step above the last key taken. */
    work->base += work->open.floor + STEP_CLOSED;
    if (work->base >= SEARCH_UNREACHED) {
        memset(work->labels, 0, work->capacity * sizeof *work->labels);
        work->base = 1;
    }
    hexmap_queue_clear(&work->open);
}

search *hexmap_search_open(hexmap_scratch *scratch, const hexmap_map *map)
{
    if (!scratch->move.state)
        scratch->move = (scratch_part){calloc(1, sizeof(search)), free_search};
    search *work = scratch->move.state;
    if (!work)
        return NULL;
    const uint32_t *flagged = work->flagged.memory.data;
    for (size_t i = 0; i < work->flagged.count; i++)
        work->flags[flagged[i]] = 0;
    work->flagged.count = work->goals.count = work->found.count = 0;
    if (!make_room(work, map->frame.size))
        return NULL;

    work->scratch = scratch;
    work->status = HEXMAP_OK;
    work->work = 0;
    work->budget = HEXMAP_NO_BUDGET;
    work->dead_ends = 0;
    hexmap_search_restart(work);
    return work;
}

hexmap_status hexmap_search_begin(hexmap_scratch *scratch, const hexmap_map *map,
                                  const hexmap_profile *profile, hexmap_cost budget, search **work)
{
    if (budget < 0)
        return HEXMAP_BAD_VALUE;
    *work = hexmap_search_open(scratch, map);
    if (!*work)
        return HEXMAP_NO_MEMORY;
    (*work)->budget = (uint64_t)budget;
    return hexmap_rules_for(&(*work)->rules, map, profile, &(*work)->changed_costs);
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

bool hexmap_search_take(search *work, uint32_t limit)
{
    const queue_entry *entries = NULL;
    uint32_t count = queue_take(&work->open, limit, &entries);
    if (work->open.out_of_memory)
        return search_fail(work, HEXMAP_NO_MEMORY);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        work->batch[kept] = entries[i].index;
        kept += (uint32_t)search_cost(work, entries[i].index) == entries[i].cost;
    }
    work->batch_count = kept;
    return search_poll(work, count) && count > 0;
}

/* The parts of a search that relaxing needs, copied so that they can stay in registers. */
typedef struct relaxer {
    uint64_t *labels;
    uint64_t base;
    queue_entry *reached;
    size_t count;
} relaxer;

/* Writes both the label and the entry either way, because a branch here cannot be predicted. */
static ALWAYS_INLINE void relax(relaxer *state, uint32_t index, uint64_t cost_before,
                                step_cost step)
{
    uint64_t known = state->labels[index] - state->base;
    uint64_t cost = (cost_before + step) | (0 - (uint64_t)(step == STEP_CLOSED));
    state->labels[index] = (cost < known ? cost : known) + state->base;
    state->reached[state->count] = (queue_entry){cost, index, (uint32_t)cost};
    state->count += cost < known;
}

static void relax_roads(search *work, uint32_t index, direction way)
{
    const move_rules *rules = &work->rules;
    const road_link *link = rules_first_link(rules, index);
    for (; link && search_poll(work, 1); link = road_next_link(rules->roads, link)) {
        list *reached = &work->reached;
        if (!search_reserve(work, &reached->memory, reached->count + 1, sizeof(queue_entry)))
            return;
        relaxer state = {work->labels, work->base, reached->memory.data, reached->count};
        relax(&state, link->other, search_cost(work, index), rules_road_cost(rules, link, way));
        reached->count = state.count;
    }
}

static inline bool is_dead_end(const search *work, uint32_t index)
{
    return work->dead_ends != 0 && (work->flags[index] & work->dead_ends);
}

static ALWAYS_INLINE void relax_walks(search *work, direction way)
{
    relaxer state = {work->labels, work->base, work->reached.memory.data, 0};
    const frame *grid = &work->rules.map->frame;
    for (uint32_t i = 0; i < work->batch_count; i++) {
        uint32_t index = work->batch[i];
        if (is_dead_end(work, index))
            continue;
        uint64_t cost = state.labels[index] - state.base;
        step_cost walks[HEXMAP_HEXTORS];
        rules_walks(&work->rules, index, way, walks);
#pragma GCC unroll 6
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            relax(&state, frame_neighbor(grid, index, hextor), cost, walks[hextor]);
    }
    work->reached.count = state.count;
}

void hexmap_search_expand(search *work, direction way)
{
    work->reached.count = 0;
    if (!search_reserve(work, &work->reached.memory, (size_t)SEARCH_BATCH_MAX * HEXMAP_HEXTORS,
                        sizeof(queue_entry)))
        return;
    if (way == FORWARD)
        relax_walks(work, FORWARD);
    else
        relax_walks(work, BACKWARD);
    for (uint32_t i = 0; work->rules.roads && i < work->batch_count; i++)
        if (!is_dead_end(work, work->batch[i]))
            relax_roads(work, work->batch[i], way);
}

bool hexmap_search_advance(search *work, direction way)
{
    if (!hexmap_search_take(work, SEARCH_BATCH_MAX))
        return false;
    if (work->open.floor == work->budget)
        return true;
    hexmap_search_expand(work, way);
    const queue_entry *reached = work->reached.memory.data;
    for (size_t i = 0; i < work->reached.count; i++)
        if (reached[i].key <= work->budget)
            queue_push(&work->open, reached[i]);
    return true;
}
