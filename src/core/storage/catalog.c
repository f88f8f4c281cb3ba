/* A catalog's trie of things, and its hash table of names with linear probing. */
#include "core/storage/catalog.h"

#include "core/shared.h"

#include <string.h>

/* FNV-1a */
static uint32_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash ^ (hash >> 16);
}

/* Where a name is, or belongs. */
typedef struct lookup {
    uint32_t slot, place;
    const hexmap_label *item; /* NULL if the slot is empty */
} lookup;

/* A removed thing's slot stays taken until the table is next made. */
static lookup look_up(const trie *items, const plane *by_name, const char *name)
{
    uint32_t mask = by_name->count - 1;
    for (uint32_t slot = hash_name(name) & mask;; slot = (slot + 1) & mask) {
        uint32_t entry = *(const uint32_t *)plane_at(by_name, slot, sizeof entry);
        if (entry == 0)
            return (lookup){.slot = slot};
        const hexmap_label *item = hexmap_trie_get(items, entry - 1);
        if (item && item->name && strcmp(item->name, name) == 0)
            return (lookup){slot, entry - 1, item};
    }
}

static lookup find(const catalog *things, const char *name)
{
    return catalog_count(things) > 0 && name ? look_up(things->items, &things->by_name, name)
                                             : (lookup){0};
}

static hexmap_id id_at(const catalog *things, uint32_t place)
{
    return 1 + (things->places == catalog_count(things) ? place
                                                        : hexmap_trie_rank(things->items, place));
}

hexmap_id hexmap_catalog_find(const catalog *things, const char *name)
{
    lookup found = find(things, name);
    return found.item ? id_at(things, found.place) : HEXMAP_NONE;
}

const void *hexmap_catalog_named(const catalog *things, const char *name)
{
    return find(things, name).item;
}

static bool is_full(const catalog *things)
{
    return 2 * things->places >= things->by_name.count;
}

/* Makes a new table of names, which is not full. */
static bool index_names(catalog *things)
{
    uint32_t slots = PLANE_PAGE_ELEMENTS;
    while (slots <= 2 * things->places)
        slots *= 2;
    plane by_name = plane_unused(slots, sizeof(uint32_t));
    if (!hexmap_plane_allocate(&by_name))
        return false;
    uint32_t *entries = (uint32_t *)by_name.dense;
    for (uint32_t place = 0; place < things->places; place++) {
        const hexmap_label *item = hexmap_trie_get(things->items, place);
        if (item && item->name)
            entries[look_up(NULL, &by_name, item->name).slot] = place + 1;
    }
    hexmap_plane_release(&things->by_name);
    things->by_name = by_name;
    return true;
}

static void clear_catalog(void *block)
{
    catalog *things = block;
    hexmap_trie_release(things->items);
    hexmap_plane_release(&things->by_name);
}

void hexmap_catalog_release(catalog *things)
{
    hexmap_shared_release(things, clear_catalog);
}

static bool own_catalog(catalog **things)
{
    catalog *old = *things;
    if (old && hexmap_shared_is_unique(old))
        return true;
    catalog *copy = old ? hexmap_shared_copy(old, sizeof *old) : hexmap_shared_new(sizeof *old);
    if (!copy)
        return false;
    hexmap_shared_retain(copy->items);
    copy->by_name = hexmap_plane_share(&copy->by_name);
    hexmap_catalog_release(old);
    *things = copy;
    return true;
}

size_t hexmap_catalog_add_work(const catalog *things)
{
    return things && is_full(things) ? things->places : 0;
}

static hexmap_id add(catalog *things, hexmap_label *item)
{
    if (is_full(things) && !index_names(things))
        return HEXMAP_NONE;
    uint32_t *entry =
        hexmap_plane_edit(&things->by_name, look_up(NULL, &things->by_name, item->name).slot);
    if (!entry || !hexmap_trie_set(&things->items, things->places, hexmap_shared_retain(item)))
        return HEXMAP_NONE;
    *entry = ++things->places;
    return catalog_count(things);
}

hexmap_id hexmap_catalog_put(catalog **things, hexmap_label *item)
{
    if (!own_catalog(things))
        return HEXMAP_NONE;
    lookup found = find(*things, item->name);
    if (!found.item)
        return add(*things, item);
    bool is_set = hexmap_trie_set(&(*things)->items, found.place, hexmap_shared_retain(item));
    return is_set ? id_at(*things, found.place) : HEXMAP_NONE;
}

bool hexmap_catalog_remove(catalog **things, uint32_t place)
{
    hexmap_label *nameless = own_catalog(things) ? hexmap_shared_new(sizeof *nameless) : NULL;
    if (!nameless || !hexmap_trie_set(&(*things)->items, place, nameless))
        return false;
    (*things)->removed++;
    return true;
}

void hexmap_catalog_close_gap(catalog *things, uint32_t place)
{
    hexmap_trie_set(&things->items, place, NULL); /* the removal made this path the draft's own */
    things->removed--;
}

bool hexmap_catalog_compact(catalog **things)
{
    catalog *compact = NULL;
    for (hexmap_id id = 1; id <= catalog_count(*things); id++) {
        if (hexmap_catalog_put(&compact, (void *)catalog_get(*things, id)) == HEXMAP_NONE) {
            hexmap_catalog_release(compact);
            return false;
        }
    }
    hexmap_catalog_release(*things);
    *things = compact;
    return true;
}

/* The other catalog may have the same thing in another place. */
static size_t item_bytes(const void *item, const void *other)
{
    return hexmap_shared_bytes(item,
                               hexmap_catalog_named(other, ((const hexmap_label *)item)->name));
}

size_t hexmap_catalog_bytes(const catalog *things, const catalog *other)
{
    static const catalog empty;
    if (!things || things == other)
        return 0;
    if (!other)
        other = &empty;
    return hexmap_shared_bytes(things, other) +
           hexmap_plane_bytes(&things->by_name, &other->by_name) +
           hexmap_trie_bytes(things->items, other->items, item_bytes, other);
}
