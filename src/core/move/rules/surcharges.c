/* Builds the inverted index of `extra` or `transitions`, and intersects its sorted lists. */
#include "core/move/rules/surcharges.h"

#include "core/map/profile.h"
#include "core/map/wrap.h"

/* What an entry says of one of the keys that it names. */
typedef enum key_role {
    ENTERED_FROM_ANYWHERE,
    ENTERED,
    LEFT
} key_role;

static bool start_table(surcharges *table, size_t key_count)
{
    table->records.count = table->nodes.count = 0;
    return hexmap_growing_reserve_zeroed(&table->places.memory, key_count, sizeof(uint32_t));
}

static surcharge_record *record_for(surcharges *table, uint32_t key)
{
    surcharge_record *record = surcharges_find(table, key);
    if (record || !array_reserve(&table->records, table->records.count + 1))
        return record;
    table->places.items[key] = (uint32_t)table->records.count;
    record = &table->records.items[table->records.count++];
    *record = (surcharge_record){.key = key};
    return record;
}

/* Entries must come in rising order. A key that an entry names twice counts once. */
static bool add_key(surcharges *table, uint32_t key, key_role role, uint32_t entry, int32_t cost)
{
    surcharge_record *record = record_for(table, key);
    if (!record)
        return false;
    if (role == ENTERED_FROM_ANYWHERE) {
        if (record->last_entry != entry + 1)
            record->always = step_sum(record->always, step_cost_of(cost));
        record->last_entry = entry + 1;
        return true;
    }
    uint32_t *list = role == ENTERED ? &record->entering : &record->leaving;
    if (*list != 0 && table->nodes.items[*list - 1].entry == entry)
        return true;
    if (table->nodes.count == UINT32_MAX || !array_reserve(&table->nodes, table->nodes.count + 1))
        return false;
    table->nodes.items[table->nodes.count++] = (surcharge_node){entry, *list, step_cost_of(cost)};
    *list = (uint32_t)table->nodes.count;
    return true;
}

static bool add_hexes(surcharges *table, const hexmap_map *map, const hexmap_hex *hexes,
                      size_t count, key_role role, uint32_t entry, int32_t cost)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        if (map_find_wrapped(map, hexes[i], &index) && !add_key(table, index, role, entry, cost))
            return false;
    }
    return true;
}

hexmap_status hexmap_surcharges_of_extra(surcharges *table, const hexmap_map *map,
                                         const hexmap_extra *extra, size_t count)
{
    if (count > HEXMAP_EXTRA_MAX)
        return HEXMAP_BAD_VALUE;
    if (!start_table(table, map->frame.size))
        return HEXMAP_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const hexmap_extra *entry = &extra[i];
        if (!is_valid_surcharge(entry->cost) || (!entry->has_from && entry->from_count > 0))
            return HEXMAP_BAD_VALUE;
        key_role role = entry->has_from ? ENTERED : ENTERED_FROM_ANYWHERE;
        if (!add_hexes(table, map, entry->hexes, entry->hex_count, role, i, entry->cost) ||
            !add_hexes(table, map, entry->from, entry->from_count, LEFT, i, entry->cost))
            return HEXMAP_NO_MEMORY;
    }
    return HEXMAP_OK;
}

static bool add_terrains(surcharges *table, const hexmap_map *map, const char *const *names,
                         size_t count, key_role role, uint32_t entry, int32_t cost)
{
    for (size_t i = 0; i < count; i++) {
        hexmap_id terrain = hexmap_map_find(map, HEXMAP_TERRAINS, names[i]);
        if (terrain == HEXMAP_NONE || !add_key(table, terrain, role, entry, cost))
            return false;
    }
    return true;
}

bool hexmap_surcharges_of_transitions(surcharges *table, const hexmap_map *map,
                                      const hexmap_profile *profile)
{
    if (!start_table(table, hexmap_map_count(map, HEXMAP_TERRAINS) + 1))
        return false;
    for (uint32_t i = 0; i < profile->transition_count; i++) {
        const hexmap_transition *entry = &profile->transitions[i];
        if (!add_terrains(table, map, entry->to, entry->to_count, ENTERED, i, entry->cost) ||
            !add_terrains(table, map, entry->from, entry->from_count, LEFT, i, entry->cost))
            return false;
    }
    return true;
}

void hexmap_surcharges_visit_blocks(const surcharges *table, block_visitor *visit, size_t *total)
{
    const growing blocks[] = {table->places.memory, table->records.memory, table->nodes.memory};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        visit(blocks[i].data, blocks[i].bytes, total);
}

step_cost hexmap_surcharges_in_common(const surcharges *table, uint32_t first, uint32_t second)
{
    step_cost sum = 0;
    while (first != 0 && second != 0) {
        const surcharge_node *a = &table->nodes.items[first - 1];
        const surcharge_node *b = &table->nodes.items[second - 1];
        if (a->entry == b->entry)
            sum = step_sum(sum, a->cost);
        if (a->entry >= b->entry)
            first = a->next;
        if (b->entry >= a->entry)
            second = b->next;
    }
    return sum;
}
