/* Adding to the table of edges, and rehashing it. */
#include "core/storage/edge_table.h"

bool hexmap_edge_table_init(edge_table *table, uint32_t count)
{
    uint32_t slots = PLANE_PAGE_ELEMENTS;
    while (slots < 3 * count)
        slots *= 2;
    *table = (edge_table){.slots = plane_unused(slots, sizeof(edge_entry))};
    return hexmap_plane_allocate(&table->slots);
}

static bool put(edge_table *table, edge_entry entry)
{
    edge_entry *slot = hexmap_plane_edit(&table->slots, edge_table_slot(table, entry.key));
    if (!slot)
        return false;
    table->taken += slot->key == 0;
    table->count -= slot->barrier != HEXMAP_NONE;
    table->count += entry.barrier != HEXMAP_NONE;
    *slot = entry;
    return true;
}

static bool rehash(edge_table *table)
{
    edge_table larger;
    if (!hexmap_edge_table_init(&larger, table->count))
        return false;
    for (uint32_t slot = 0; slot < table->slots.count; slot++) {
        edge_entry entry = edge_table_entry(table, slot);
        if (entry.barrier != HEXMAP_NONE)
            put(&larger, entry); /* a new plane is written in place, so this cannot fail */
    }
    hexmap_plane_release(&table->slots);
    *table = larger;
    return true;
}

bool hexmap_edge_table_set(edge_table *table, uint32_t key, hexmap_id barrier)
{
    if (edge_table_is_full(table) && !rehash(table))
        return false;
    return put(table, (edge_entry){key, barrier});
}
