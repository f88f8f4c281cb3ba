/*
 * Attaches, builds, pins and empties path indexes.
 *
 * Readers and evictions exclude each other as in Dekker's algorithm. A reader counts itself and
 * then checks the state, while a thread that would empty the index changes the state and then
 * checks the count. So at least one of them sees the other, and gives way.
 */
#include "core/move/index/index.h"

#include "core/move/index/meter.h"
#include "core/move/index/repair.h"
#include "core/move/search/huge_pages.h"
#include "core/shared.h"

#include <stdlib.h>

enum {
    SHORT_SEARCH = 64, /* a search visits about this many hexes even with an index */
    DUE_FLOODS = 8     /* an index is due after this many times the map: a quarter of a build */
};

static index_state state_of(const path_index *index)
{
    return index ? atomic_load(&index->state) : INDEX_EMPTY;
}

index_pin hexmap_index_pin(path_index *index, index_state least, unsigned *stripe)
{
    if (!index)
        return (index_pin){0};
    index_pin pin = {index, &index->stripes[*stripe % READER_STRIPES].readers};
    if (atomic_fetch_add(pin.readers, 1) > 0)
        ++*stripe;
    if (state_of(index) >= least)
        return pin;
    index_unpin(pin);
    return (index_pin){0};
}

/* Changes the state of an index that is not pinned. */
static bool take_over(path_index *index, index_state from, index_state to)
{
    if (!atomic_compare_exchange_strong(&index->state, &from, to))
        return false;
    for (size_t i = 0; i < READER_STRIPES; i++) {
        if (atomic_load(&index->stripes[i].readers) > 0) {
            atomic_store(&index->state, from);
            return false;
        }
    }
    return true;
}

bool hexmap_index_lock(path_index *index, index_state from)
{
    return take_over(index, from, INDEX_LOCKED);
}

static void free_tables(path_index *index)
{
    free(index->regions);
    free(index->landmarks.rows);
    if (index->meter)
        atomic_fetch_sub(&index->meter->bytes, index->metered_bytes);
    hexmap_shared_release(index->meter, NULL);
    index->regions = NULL;
    index->landmarks.rows = NULL;
    index->meter = NULL;
}

void hexmap_index_empty(path_index *index)
{
    hexmap_map_release(index->original);
    index->original = NULL;
    free(atomic_exchange(&index->shortcuts, NULL));
    atomic_fetch_add(&index->generation, 1);
    free_tables(index);
    atomic_store(&index->state, INDEX_EMPTY);
}

static void clear_index(void *block)
{
    hexmap_index_empty(block);
}

void hexmap_index_release(path_index *index)
{
    hexmap_shared_release(index, clear_index);
}

path_index *hexmap_index_hold(path_index *index)
{
    atomic_fetch_add(&index->holders, 1);
    return hexmap_shared_retain(index);
}

/* The last slot frees the tables at once, since the meter may keep its reference for a while. */
static void release_from_slot(path_index *index)
{
    if (index && atomic_fetch_sub(&index->holders, 1) == 1 && hexmap_index_lock(index, INDEX_READY))
        hexmap_index_empty(index);
    hexmap_index_release(index);
}

static void clear_slots(void *block)
{
    index_slots *indexes = block;
    for (size_t i = 0; i < indexes->count; i++) {
        release_from_slot(indexes->slots[i].inherited);
        release_from_slot(atomic_load(&indexes->slots[i].own));
    }
}

bool hexmap_index_slots_attach(hexmap_map *map)
{
    size_t count = hexmap_map_count(map, HEXMAP_PROFILES) + 1;
    map->indexes = hexmap_shared_new(sizeof(index_slots) + count * sizeof(index_slot));
    map->clear_indexes = clear_slots;
    if (map->indexes)
        map->indexes->count = count;
    return map->indexes != NULL;
}

hexmap_map *hexmap_map_without_indexes(const hexmap_map *map)
{
    hexmap_map *clone = hexmap_map_clone(map);
    if (clone && !hexmap_index_slots_attach(clone)) {
        hexmap_map_release(clone);
        return NULL;
    }
    return clone;
}

path_index *hexmap_index_in(const index_slot *slot)
{
    path_index *own = atomic_load(&slot->own);
    index_state own_state = state_of(own);
    if (state_of(slot->inherited) > own_state && index_serves(slot->inherited, slot))
        return slot->inherited;
    return own_state == INDEX_EMPTY ? NULL : own;
}

static unsigned most_evictions(const path_index *index, unsigned others)
{
    unsigned evictions = index ? atomic_load(&index->evictions) : 0;
    return evictions > others ? evictions : others;
}

unsigned hexmap_index_evictions(const index_slot *slot)
{
    return most_evictions(atomic_load(&slot->own),
                          most_evictions(slot->inherited, slot->earlier_evictions));
}

/* A query that cannot repair the index does without, so that its readers soon leave. */
static index_pin pin_repaired(path_index *index, search *work)
{
    index_pin pin = hexmap_index_pin(index, INDEX_READY, &work->reader_stripe);
    if (!pin.index || !hexmap_index_needs_repair(index))
        return pin;
    index_unpin(pin);
    if (!take_over(index, INDEX_READY, INDEX_REPAIRING))
        return (index_pin){0};
    hexmap_index_repair(index, work);
    atomic_store(&index->state, INDEX_READY);
    pin = hexmap_index_pin(index, INDEX_READY, &work->reader_stripe);
    if (!pin.index || !hexmap_index_needs_repair(index))
        return pin;
    index_unpin(pin);
    return (index_pin){0};
}

index_pin hexmap_index_pin_for(search *work)
{
    const move_rules *rules = &work->rules;
    if (rules->is_cheaper)
        return (index_pin){0};
    const index_slot *slot = &rules->map->indexes->slots[rules->profile];
    index_pin pin = pin_repaired(hexmap_index_in(slot), work);
    if (!pin.index || !index_serves(pin.index, slot)) {
        index_unpin(pin);
        return (index_pin){0};
    }
    meter_note_use(pin.index);
    return pin;
}

static bool can_use_index(const hexmap_map *map, const hexmap_profile *own)
{
    rules_memory memory = {0};
    move_rules rules;
    bool can_use = hexmap_rules_for(&rules, map, own, &memory) == HEXMAP_OK && !rules.is_cheaper;
    hexmap_rules_memory_free(&memory);
    return can_use;
}

bool hexmap_index_is_wanted(const hexmap_map *map, const hexmap_profile *profile, hexmap_id *id)
{
    bool is_named = hexmap_profile_id(map, profile, id);
    if (!is_named)
        *id = profile_parent_id(map, profile);
    return !hexmap_index_in(&map->indexes->slots[*id]) && (is_named || can_use_index(map, profile));
}

bool hexmap_index_is_due(const hexmap_map *map, hexmap_id id)
{
    return id < map->indexes->count &&
           atomic_load(&map->indexes->slots[id].unindexed_work) / DUE_FLOODS >= map->frame.size;
}

void hexmap_index_count_unindexed_work(const move_rules *rules, uint64_t hexes)
{
    /* Every thread reads the slot, so writing stops once the index is due. */
    index_slot *slot = &rules->map->indexes->slots[rules->profile];
    if (hexes > SHORT_SEARCH && !rules->is_cheaper && !hexmap_index_in(slot) &&
        !hexmap_index_is_due(rules->map, rules->profile))
        atomic_fetch_add(&slot->unindexed_work, hexes - SHORT_SEARCH);
}

size_t hexmap_map_index_bytes(const hexmap_map *map)
{
    size_t bytes = 0;
    for (size_t profile = 0; profile < map->indexes->count; profile++) {
        const path_index *index = hexmap_index_in(&map->indexes->slots[profile]);
        bytes += state_of(index) >= INDEX_REPAIRING ? atomic_load(&index->bytes) : 0;
    }
    return bytes;
}

static size_t rows_size(const hexmap_map *map, uint32_t blocks)
{
    size_t size = (size_t)map->frame.size * blocks * sizeof(landmark_block);
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static size_t index_size(const hexmap_map *map, uint32_t blocks)
{
    return map->frame.size * sizeof(uint16_t) + rows_size(map, blocks);
}

size_t hexmap_index_size(const hexmap_map *map)
{
    return index_size(map, LANDMARK_BLOCKS_MAX);
}

size_t hexmap_index_least_size(const hexmap_map *map)
{
    return index_size(map, 0);
}

size_t hexmap_index_overhead(const hexmap_map *map)
{
    return sizeof(path_index) + hexmap_shortcuts_size(map) + hexmap_map_bytes(map, NULL);
}

/* The slot's own index, which is a new and empty one if it had none. NULL when out of memory. */
static path_index *attach(index_slot *slot, hexmap_id profile)
{
    path_index *attached = atomic_load(&slot->own);
    if (attached)
        return attached;
    path_index *index = hexmap_shared_new(sizeof *index);
    if (!index)
        return NULL;
    index->profile = profile;
    atomic_init(&index->holders, 1);
    atomic_init(&index->generation, 1);
    if (atomic_compare_exchange_strong(&slot->own, &attached, index))
        return index;
    hexmap_index_release(index);
    return attached;
}

static uint32_t blocks_within(const hexmap_map *map, size_t max_bytes)
{
    uint32_t blocks = LANDMARK_BLOCKS_MAX;
    while (index_size(map, blocks) > max_bytes)
        blocks--;
    return blocks;
}

static bool allocate_tables(path_index *index, uint32_t blocks, hexmap_index_meter *meter)
{
    const hexmap_map *map = index->original;
    atomic_store(&index->bytes, index_size(map, blocks));
    index->meter = hexmap_shared_retain(meter);
    if (meter)
        atomic_fetch_add(&meter->bytes, index->metered_bytes);

    index->regions = calloc(map->frame.size, sizeof *index->regions);
    index->landmarks = (landmarks){.blocks = blocks};
    if (blocks > 0)
        index->landmarks.rows = aligned_alloc(CACHE_LINE, rows_size(map, blocks));
    prefer_huge_pages(index->landmarks.rows, rows_size(map, blocks));
    return index->regions && (blocks == 0 || index->landmarks.rows);
}

static hexmap_status fill_tables(path_index *index, hexmap_scratch *scratch)
{
    search *work = hexmap_search_open(scratch, index->original);
    if (!work ||
        !hexmap_rules_for_id(&work->rules, index->original, index->profile, &work->profile_memory))
        return HEXMAP_NO_MEMORY;
    landmark_list chosen = {0};
    hexmap_index_find_regions(work, index, &chosen);
    hexmap_landmarks_measure(work, &index->landmarks, &chosen);
    free(chosen.items);
    return work->status;
}

/* Undoes a failed build. If an edit is reading `original`, that is kept for the next build. */
static void abandon(path_index *index)
{
    free_tables(index);
    if (hexmap_index_lock(index, INDEX_BUILDING))
        hexmap_index_empty(index);
    else
        atomic_store(&index->state, INDEX_EMPTY);
}

static void publish(path_index *index)
{
    hexmap_index_meter *meter = index->meter;
    meter_note_use(index);
    atomic_store(&index->state, INDEX_READY);
    if (meter)
        hexmap_index_meter_add(meter, index);
}

hexmap_status hexmap_index_build(const hexmap_map *map, hexmap_id profile, size_t max_bytes,
                                 hexmap_index_meter *meter, hexmap_scratch *scratch)
{
    if (profile >= map->indexes->count)
        return HEXMAP_UNKNOWN_NAME;
    index_slot *slot = &map->indexes->slots[profile];
    if (hexmap_index_in(slot))
        return HEXMAP_OK;
    if (max_bytes < hexmap_index_least_size(map))
        return HEXMAP_TOO_LARGE;
    path_index *index = attach(slot, profile);
    if (!index)
        return HEXMAP_NO_MEMORY;
    index_state expected = INDEX_EMPTY;
    if (!atomic_compare_exchange_strong(&index->state, &expected, INDEX_LOCKED))
        return HEXMAP_OK; /* another thread is building or evicting it */
    if (!index->original && !(index->original = hexmap_map_clone(map))) {
        hexmap_index_empty(index);
        return HEXMAP_NO_MEMORY;
    }
    atomic_store(&index->evictions, hexmap_index_evictions(slot));
    atomic_store(&index->state, INDEX_BUILDING);
    atomic_store(&slot->unindexed_work, 0);

    uint32_t blocks = blocks_within(map, max_bytes);
    index->metered_bytes = index_size(map, blocks) + hexmap_index_overhead(map);
    hexmap_status status =
        allocate_tables(index, blocks, meter) ? fill_tables(index, scratch) : HEXMAP_NO_MEMORY;
    if (status == HEXMAP_OK)
        publish(index);
    else
        abandon(index);
    return status;
}
