#include "core/map/catalog.h"

#include "core/shared.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8
};

/* FNV-1a */
static uint32_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash ^ (hash >> 16);
}

/* The slot that has the name, or the empty one where it belongs. */
static hexmap_id *slot_for(const catalog *things, const char *name)
{
    uint32_t mask = 2 * things->capacity - 1;
    for (uint32_t at = hash_name(name) & mask;; at = (at + 1) & mask) {
        hexmap_id *slot = &things->by_name[at];
        const hexmap_label *item = catalog_get(things, *slot);
        if (*slot == HEXMAP_NONE || (item && strcmp(item->name, name) == 0))
            return slot;
    }
}

static void index_names(catalog *things)
{
    memset(things->by_name, 0, (size_t)2 * things->capacity * sizeof(hexmap_id));
    for (hexmap_id id = 1; id <= things->count; id++)
        if (things->items[id - 1])
            *slot_for(things, things->items[id - 1]->name) = id;
}

static void clear_catalog(void *block)
{
    catalog *things = block;
    for (uint32_t i = 0; i < things->count; i++)
        hexmap_shared_release(things->items[i], NULL);
}

void hexmap_catalog_release(catalog *things)
{
    hexmap_shared_release(things, clear_catalog);
}

/* Makes the catalog the caller's own, with room for one more. */
static bool prepare_to_write(catalog **things)
{
    catalog *old = *things;
    if (old && old->count < old->capacity && hexmap_shared_is_unique(old))
        return true;

    uint32_t capacity = FIRST_CAPACITY;
    while (capacity <= catalog_count(old))
        capacity *= 2;
    catalog *copy = hexmap_shared_new(sizeof(catalog) +
                                      capacity * (sizeof(hexmap_label *) + 2 * sizeof(hexmap_id)));
    if (!copy)
        return false;
    copy->capacity = capacity;
    copy->by_name = (hexmap_id *)(copy->items + capacity);
    copy->count = catalog_count(old);
    copy->removed = old ? old->removed : 0;
    for (uint32_t i = 0; old && i < old->count; i++)
        copy->items[i] = hexmap_shared_retain(old->items[i]);
    index_names(copy);
    hexmap_catalog_release(old);
    *things = copy;
    return true;
}

hexmap_id hexmap_catalog_find(const catalog *things, const char *name)
{
    return things && name ? *slot_for(things, name) : HEXMAP_NONE;
}

hexmap_id hexmap_catalog_put(catalog **things, hexmap_label *item)
{
    if (!prepare_to_write(things)) {
        hexmap_shared_release(item, NULL);
        return HEXMAP_NONE;
    }
    hexmap_id *slot = slot_for(*things, item->name);
    if (*slot == HEXMAP_NONE)
        *slot = ++(*things)->count;
    else
        hexmap_shared_release((*things)->items[*slot - 1], NULL);
    (*things)->items[*slot - 1] = item;
    return *slot;
}

bool hexmap_catalog_remove(catalog **things, hexmap_id id)
{
    if (!prepare_to_write(things))
        return false;
    hexmap_shared_release((*things)->items[id - 1], NULL);
    (*things)->items[id - 1] = NULL;
    (*things)->removed++;
    return true;
}

void hexmap_catalog_compact(catalog *things)
{
    if (!things || things->removed == 0)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < things->count; i++)
        if (things->items[i])
            things->items[kept++] = things->items[i];
    things->count = kept;
    things->removed = 0;
    index_names(things);
}

size_t hexmap_catalog_bytes(const catalog *things, const catalog *other)
{
    size_t bytes = hexmap_shared_bytes(things, other);
    for (hexmap_id id = 1; things != other && id <= catalog_count(things); id++) {
        const hexmap_label *item = catalog_get(things, id);
        if (item && item != catalog_get(other, id))
            bytes += hexmap_shared_bytes(
                item, catalog_get(other, hexmap_catalog_find(other, item->name)));
    }
    return bytes;
}
