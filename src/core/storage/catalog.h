/*
 * A catalog holds a map's named things of one kind, such as its terrains, by id and by name.
 * Versions of a map share every part of it that an edit leaves alone.
 *
 * A thing's place is its number in the order of adding, and stays the same when others are removed.
 * Its id is its rank among the things that remain, counted from 1.
 */
#ifndef CORE_STORAGE_CATALOG_H
#define CORE_STORAGE_CATALOG_H

#include "core/storage/plane.h"
#include "core/storage/trie.h"

#include <hexmap/map.h>

/* A shared block. NULL is the empty catalog. */
typedef struct catalog {
    trie *items;      /* by place; each is a thing that starts with its label */
    plane by_name;    /* a hash table of uint32_t: 1 + a place, or 0 in an empty slot */
    uint32_t places;  /* how many were given out */
    uint32_t removed; /* nameless items that keep removed things' ids; 0 in a finished map */
} catalog;

static inline uint32_t catalog_count(const catalog *things)
{
    return things ? trie_count(things->items) : 0;
}

/* For an id from 1 to the count. */
static inline uint32_t catalog_place(const catalog *things, hexmap_id id)
{
    return things->places == catalog_count(things) ? id - 1
                                                   : hexmap_trie_select(things->items, id - 1);
}

static inline const void *catalog_get(const catalog *things, hexmap_id id)
{
    if (id < 1 || id > catalog_count(things))
        return NULL;
    const hexmap_label *item = trie_at(things->items, catalog_place(things, id));
    return things->removed == 0 || item->name ? item : NULL;
}

static inline bool catalog_has(const catalog *things, hexmap_id id)
{
    return id >= 1 && id <= catalog_count(things) &&
           (things->removed == 0 || catalog_get(things, id));
}

hexmap_id hexmap_catalog_find(const catalog *things, const char *name);

/* The thing of that name, or NULL. */
const void *hexmap_catalog_named(const catalog *things, const char *name);

/* The work of adding a thing: the size of the hash table if that must be rebuilt, or else 0. */
size_t hexmap_catalog_add_work(const catalog *things);

/* Adds the item or replaces its namesake, and retains it. HEXMAP_NONE when out of memory. */
hexmap_id hexmap_catalog_put(catalog **things, hexmap_label *item);

/* Puts a nameless item in the thing's place, so that ids stay. False when out of memory. */
bool hexmap_catalog_remove(catalog **things, uint32_t place);

/* Takes that nameless item out, so that each later id falls by one. */
void hexmap_catalog_close_gap(catalog *things, uint32_t place);

/* Whether most places are vacant, so that compacting is worth its time. */
static inline bool catalog_is_sparse(const catalog *things)
{
    return things && things->places > 2 * catalog_count(things);
}

/* Gives up the vacant places of a catalog with no gaps. Ids stay. False when out of memory. */
bool hexmap_catalog_compact(catalog **things);

/* The memory that `things` does not share with `other`. */
size_t hexmap_catalog_bytes(const catalog *things, const catalog *other);

void hexmap_catalog_release(catalog *things);

#endif
