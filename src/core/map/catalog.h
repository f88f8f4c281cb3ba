/* The named things of one kind, by id and by name. Maps share a catalog until one changes it. */
#ifndef CORE_MAP_CATALOG_H
#define CORE_MAP_CATALOG_H

#include <hexmap/map.h>

/* NULL is the empty catalog. */
typedef struct catalog {
    uint32_t count;        /* ids given out */
    uint32_t removed;      /* of those, how many are NULL; 0 in a finished map */
    uint32_t capacity;     /* a power of two */
    hexmap_id *by_name;    /* a hash table of 2 * capacity slots, after the items */
    hexmap_label *items[]; /* shared blocks, each a thing that starts with its label */
} catalog;

static inline uint32_t catalog_count(const catalog *things)
{
    return things ? things->count : 0;
}

static inline const void *catalog_get(const catalog *things, hexmap_id id)
{
    return id >= 1 && id <= catalog_count(things) ? things->items[id - 1] : NULL;
}

hexmap_id hexmap_catalog_find(const catalog *things, const char *name);

/* Adds the item or replaces its namesake, taking its reference. HEXMAP_NONE when out of memory. */
hexmap_id hexmap_catalog_put(catalog **things, hexmap_label *item);

/* Leaves a gap in the ids. False when out of memory. */
bool hexmap_catalog_remove(catalog **things, hexmap_id id);

/* Closes the gaps, keeping the order. */
void hexmap_catalog_compact(catalog *things);

/* The memory that `things` does not share with `other`. */
size_t hexmap_catalog_bytes(const catalog *things, const catalog *other);

void hexmap_catalog_release(catalog *things);

#endif
