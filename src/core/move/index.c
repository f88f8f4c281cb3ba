/* An index's life: attaching, building, counting and freeing it. */
#include "core/move/index.h"

#include "core/move/huge.h"
#include "core/shared.h"

#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    SHORT_SEARCH = 64, /* hexes of any search that an index would not save */
    DUE_FLOODS = 8     /* a quarter of a build, which keeps no request waiting */
};

struct hexmap_index_meter {
    atomic_size_t bytes;
};

hexmap_index_meter *hexmap_index_meter_new(void)
{
    hexmap_index_meter *meter = hexmap_shared_new(sizeof *meter);
    if (meter)
        atomic_init(&meter->bytes, 0);
    return meter;
}

void hexmap_index_meter_release(hexmap_index_meter *meter)
{
    hexmap_shared_release(meter, NULL);
}

size_t hexmap_index_meter_bytes(const hexmap_index_meter *meter)
{
    return atomic_load(&meter->bytes);
}

static void free_tables(path_index *index)
{
    free(index->regions);
    free(index->landmarks.rows);
    if (index->meter)
        atomic_fetch_sub(&index->meter->bytes, index->bytes);
    hexmap_index_meter_release(index->meter);
    index->regions = NULL;
    index->landmarks.rows = NULL;
    index->meter = NULL;
}

static void clear_index(void *block)
{
    path_index *index = block;
    free_tables(index);
    hexmap_map_release(index->basis);
}

index_slots *hexmap_index_slots_new(const hexmap_map *map)
{
    size_t count = hexmap_map_count(map, HEXMAP_PROFILES) + 1;
    index_slots *indexes = malloc(sizeof *indexes + count * sizeof *indexes->slots);
    if (!indexes)
        return NULL;
    indexes->count = count;
    for (size_t i = 0; i < count; i++) {
        atomic_init(&indexes->slots[i].index, NULL);
        atomic_init(&indexes->slots[i].lack, 0);
    }
    return indexes;
}

void hexmap_index_slots_free(index_slots *indexes)
{
    for (size_t i = 0; indexes && i < indexes->count; i++)
        hexmap_shared_release(atomic_load(&indexes->slots[i].index), clear_index);
    free(indexes);
}

static index_state state_of(const path_index *index)
{
    return index ? atomic_load(&index->state) : INDEX_EMPTY;
}

static const path_index *ready_index(const hexmap_map *map, size_t profile)
{
    const path_index *index = atomic_load(&map->indexes->slots[profile].index);
    return state_of(index) == INDEX_READY ? index : NULL;
}

const path_index *hexmap_index_for(const move_rules *rules)
{
    return rules->is_cheaper ? NULL : ready_index(rules->map, rules->profile);
}

bool hexmap_index_is_wanted(const hexmap_map *map, const hexmap_profile *profile, hexmap_id *id)
{
    bool is_named = hexmap_profile_id(map, profile, id);
    if (state_of(atomic_load(&map->indexes->slots[*id].index)) != INDEX_EMPTY)
        return false;
    return is_named || (hexmap_profile_check(map, profile) == HEXMAP_OK &&
                        !hexmap_profile_is_cheaper(map, profile));
}

bool hexmap_index_is_due(const hexmap_map *map, hexmap_id id)
{
    return id < map->indexes->count &&
           atomic_load(&map->indexes->slots[id].lack) / DUE_FLOODS >= map->frame.size;
}

void hexmap_index_note_lack(const move_rules *rules, uint64_t hexes)
{
    /* Every thread reads the slot, so it is written no more than need be. */
    if (hexes > SHORT_SEARCH && !rules->is_cheaper &&
        !hexmap_index_is_due(rules->map, rules->profile))
        atomic_fetch_add(&rules->map->indexes->slots[rules->profile].lack, hexes - SHORT_SEARCH);
}

size_t hexmap_map_index_bytes(const hexmap_map *map)
{
    size_t bytes = 0;
    for (size_t profile = 0; profile < map->indexes->count; profile++) {
        const path_index *index = ready_index(map, profile);
        bytes += index ? index->bytes : 0;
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

/* The slot's index, which is a new and empty one if it had none. NULL when out of memory. */
static path_index *attach(const hexmap_map *map, hexmap_id profile)
{
    path_index *attached = atomic_load(&map->indexes->slots[profile].index);
    if (attached)
        return attached;
    path_index *index = hexmap_shared_new(sizeof *index);
    if (!index)
        return NULL;
    atomic_init(&index->state, INDEX_EMPTY);
    index->profile = profile;
    index->basis = hexmap_map_clone(map);
    if (index->basis &&
        atomic_compare_exchange_strong(&map->indexes->slots[profile].index, &attached, index))
        return index;
    hexmap_shared_release(index, clear_index);
    return attached;
}

static bool allocate_tables(path_index *index, size_t max_bytes, hexmap_index_meter *meter)
{
    const hexmap_map *map = index->basis;
    uint32_t blocks = LANDMARK_BLOCKS_MAX;
    while (index_size(map, blocks) > max_bytes)
        blocks--;
    index->bytes = index_size(map, blocks);
    index->meter = hexmap_shared_retain(meter);
    if (meter)
        atomic_fetch_add(&meter->bytes, index->bytes);

    index->regions = calloc(map->frame.size, sizeof *index->regions);
    index->landmarks = (landmarks){.blocks = blocks};
    if (blocks > 0)
        index->landmarks.rows = aligned_alloc(CACHE_LINE, rows_size(map, blocks));
    prefer_huge_pages(index->landmarks.rows, rows_size(map, blocks));
    return index->regions && (blocks == 0 || index->landmarks.rows);
}

static hexmap_status fill_tables(path_index *index, hexmap_scratch *scratch)
{
    search *work = hexmap_search_open(scratch, index->basis);
    if (!work ||
        !hexmap_rules_for_id(&work->rules, index->basis, index->profile, &work->changed_costs))
        return HEXMAP_NO_MEMORY;
    hexmap_index_find_regions(work, index);
    hexmap_landmarks_measure(work, &index->landmarks);
    return work->status;
}

hexmap_status hexmap_index_build(const hexmap_map *map, hexmap_id profile, size_t max_bytes,
                                 hexmap_index_meter *meter, hexmap_scratch *scratch)
{
    if (profile >= map->indexes->count)
        return HEXMAP_UNKNOWN_NAME;
    if (ready_index(map, profile))
        return HEXMAP_OK;
    if (max_bytes < hexmap_index_least_size(map))
        return HEXMAP_TOO_LARGE;
    path_index *index = attach(map, profile);
    if (!index)
        return HEXMAP_NO_MEMORY;
    index_state expected = INDEX_EMPTY;
    if (!atomic_compare_exchange_strong(&index->state, &expected, INDEX_BUILDING))
        return HEXMAP_OK; /* another thread has it in hand */

    hexmap_status status =
        allocate_tables(index, max_bytes, meter) ? fill_tables(index, scratch) : HEXMAP_NO_MEMORY;
    if (status != HEXMAP_OK)
        free_tables(index);
    atomic_store(&index->state, status == HEXMAP_OK ? INDEX_READY : INDEX_EMPTY);
    return status;
}
