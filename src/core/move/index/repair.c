/*
 * Repairs an index by label correcting (Bellman-Ford with a queue), for all landmarks at once. It
 * spreads outward from each shortcut, over the original's steps and the shortcuts, and stops where
 * rows no longer change. Regions that a shortcut joins are merged.
 */
#include "core/move/index/repair.h"

#include <stdlib.h>

enum {
    HEXES_FOR_EACH_SHORTCUT = 8 /* an index is built anew once it has this many shortcuts */
};

typedef struct logged_shortcut {
    shortcut step;
    atomic_bool is_written;
    uint32_t next[2]; /* in its two chains, by direction; one more than a position, or 0 */
} logged_shortcut;

/* Any thread may append to `entries`. The rest belongs to the thread that is repairing. */
typedef struct shortcut_log {
    uint32_t capacity;
    _Atomic(uint32_t) reserved; /* entries that edits have written, or are writing */
    uint32_t applied;           /* entries that are in the chains, and whose ends were queued */
    uint32_t repaired;          /* entries that the tables allow for */
    uint32_t *chains[2];        /* hash tables of the entries that leave a hex, and that arrive */

    uint32_t *queue; /* a ring of the hexes whose steps must be checked */
    bool *is_queued; /* by index */
    uint32_t first_queued, queued_count;
    logged_shortcut entries[];
} shortcut_log;

typedef struct repair {
    search *work;
    move_rules rules; /* of the original */
    uint32_t size;    /* of its frame */
    shortcut_log *log;
    landmarks *table;
    uint16_t *regions;
} repair;

static uint32_t capacity_for(const hexmap_map *map)
{
    return map->frame.size / HEXES_FOR_EACH_SHORTCUT + 1;
}

size_t hexmap_shortcuts_size(const hexmap_map *map)
{
    return sizeof(shortcut_log) +
           capacity_for(map) * (sizeof(logged_shortcut) + 2 * sizeof(uint32_t)) +
           map->frame.size * (sizeof(uint32_t) + sizeof(bool));
}

/* The index's log, which is a new one if it had none. NULL when out of memory. */
static shortcut_log *attach_log(path_index *index)
{
    shortcut_log *attached = atomic_load(&index->shortcuts);
    if (attached)
        return attached;
    shortcut_log *log = calloc(1, hexmap_shortcuts_size(index->original));
    if (!log)
        return NULL;
    log->capacity = capacity_for(index->original);
    log->chains[FORWARD] = (uint32_t *)(log->entries + log->capacity);
    log->chains[BACKWARD] = log->chains[FORWARD] + log->capacity;
    log->queue = log->chains[BACKWARD] + log->capacity;
    log->is_queued = (bool *)(log->queue + index->original->frame.size);
    if (atomic_compare_exchange_strong(&index->shortcuts, &attached, log))
        return log;
    free(log);
    return attached;
}

bool hexmap_shortcuts_add(path_index *index, const shortcut *steps, uint32_t count)
{
    shortcut_log *log = attach_log(index);
    if (!log)
        return false;
    uint32_t first = atomic_load(&log->reserved);
    do {
        if (count > log->capacity - first)
            return false;
    } while (!atomic_compare_exchange_weak(&log->reserved, &first, first + count));
    for (uint32_t i = 0; i < count; i++) {
        log->entries[first + i].step = steps[i];
        atomic_store(&log->entries[first + i].is_written, true);
    }
    return true;
}

bool hexmap_index_needs_repair(const path_index *index)
{
    const shortcut_log *log = atomic_load(&index->shortcuts);
    return log && log->repaired != atomic_load(&log->reserved);
}

static void enqueue(const repair *job, uint32_t index)
{
    shortcut_log *log = job->log;
    if (log->is_queued[index])
        return;
    log->is_queued[index] = true;
    log->queue[(log->first_queued + log->queued_count++) % job->size] = index;
}

static uint32_t dequeue(const repair *job)
{
    shortcut_log *log = job->log;
    uint32_t index = log->queue[log->first_queued];
    log->first_queued = (log->first_queued + 1) % job->size;
    log->queued_count--;
    log->is_queued[index] = false;
    return index;
}

typedef void step_visitor(const repair *job, uint32_t index, uint32_t other, step_cost cost,
                          direction way);

/* Visits a hex's steps on the original, and then its shortcuts. */
static void visit_steps(const repair *job, uint32_t index, direction way, step_visitor *visit)
{
    step_list steps;
    for (steps_start(&steps, &job->rules, index, way); steps_next(&steps);)
        visit(job, index, steps.other, steps.cost, way);
    const shortcut_log *log = job->log;
    for (uint32_t link = log->chains[way][index % log->capacity]; link != 0;
         link = log->entries[link - 1].next[way]) {
        shortcut step = log->entries[link - 1].step;
        if ((way == FORWARD ? step.from : step.to) == index)
            visit(job, index, way == FORWARD ? step.to : step.from, step.cost, way);
    }
}

static void relax(const repair *job, uint32_t index, uint32_t other, step_cost cost, direction way)
{
    if (hexmap_landmarks_relax(job->table, index, other, cost, way))
        enqueue(job, other);
}

/* The smaller region loses its landmarks, which would spoil the larger's by sharing their lanes. */
static void merge_regions(const repair *job, uint32_t index, uint32_t other, step_cost cost,
                          direction way)
{
    (void)cost;
    (void)way;
    uint16_t *regions = job->regions;
    uint16_t ours = regions[index];
    uint16_t theirs = regions[other];
    if (ours == theirs || ours == NO_REGION)
        return;
    int32_t surplus = 0;
    for (uint32_t at = 0; at < job->size; at++)
        surplus += (regions[at] == ours) - (regions[at] == theirs);
    uint16_t smaller = surplus < 0 ? ours : theirs;
    uint16_t larger = surplus < 0 ? theirs : ours;
    for (uint32_t at = 0; at < job->size; at++) {
        if (regions[at] == smaller) {
            regions[at] = larger;
            hexmap_landmarks_forget(job->table, at);
        }
    }
    enqueue(job, index);
    enqueue(job, other);
    job->work->visited += job->size / HEXMAP_HEXTORS;
}

/* Any number is right, since regions may share one. A neighbour's usually spares a merge. */
static uint16_t region_beside(const repair *job, uint32_t index)
{
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        uint16_t region = job->regions[rules_neighbor(&job->rules, index, hextor)];
        if (region != NO_REGION)
            return region;
    }
    return UINT16_MAX;
}

static void enqueue_neighbors(const repair *job, uint32_t index)
{
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        uint32_t other = rules_neighbor(&job->rules, index, hextor);
        if (map_cell_at(job->rules.map, other).terrain != HEXMAP_NONE)
            enqueue(job, other);
    }
}

static void apply_next_shortcut(const repair *job)
{
    shortcut_log *log = job->log;
    logged_shortcut *entry = &log->entries[log->applied++];
    shortcut step = entry->step;
    for (int way = FORWARD; way <= BACKWARD; way++) {
        uint32_t *chain = &log->chains[way][(way == FORWARD ? step.from : step.to) % log->capacity];
        entry->next[way] = *chain;
        *chain = log->applied;
    }
    if (job->regions[step.to] == NO_REGION) {
        job->regions[step.to] = region_beside(job, step.to);
        visit_steps(job, step.to, FORWARD, merge_regions);
    }
    merge_regions(job, step.from, step.to, step.cost, FORWARD);
    hexmap_landmarks_note_entry(job->table, step.to, step.cost);
    enqueue(job, step.to);
    enqueue_neighbors(job, step.to);
}

static void repair_tables(const repair *job)
{
    shortcut_log *log = job->log;
    while (log->applied < log->capacity && atomic_load(&log->entries[log->applied].is_written) &&
           search_poll(job->work, 1))
        apply_next_shortcut(job);
    while (log->queued_count > 0 && search_poll(job->work, 1)) {
        uint32_t index = dequeue(job);
        visit_steps(job, index, FORWARD, relax);
        visit_steps(job, index, BACKWARD, relax);
    }
    if (log->queued_count == 0)
        log->repaired = log->applied;
}

void hexmap_index_repair(path_index *index, search *work)
{
    repair job = {.work = work,
                  .size = index->original->frame.size,
                  .log = atomic_load(&index->shortcuts),
                  .table = &index->landmarks,
                  .regions = index->regions};
    if (!job.log)
        return; /* it was evicted and built again since the caller looked */
    rules_memory memory = {0};
    if (hexmap_rules_for_id(&job.rules, index->original, index->profile, &memory))
        repair_tables(&job);
    else
        search_fail(work, HEXMAP_NO_MEMORY);
    hexmap_rules_memory_free(&memory);
}
