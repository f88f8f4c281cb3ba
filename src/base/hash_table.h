/* An intrusive hash table, built on uthash. Each item embeds a link. NULL is the empty table. */
#ifndef BASE_HASH_TABLE_H
#define BASE_HASH_TABLE_H

#include <stdbool.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct table_link {
    UT_hash_handle hh;
    void *owner; /* the item that embeds it; NULL while that is in no table */
} table_link;

/* The key must last as long as the link is in the table. False when out of memory. */
bool table_add(table_link **table, table_link *link, void *owner, const void *key, size_t length);

/* Does nothing if the link is in no table. */
void table_remove(table_link **table, table_link *link);

/* These give the owner, or NULL. */
void *table_find(table_link *table, const void *key, size_t length);

static inline void *table_first(const table_link *table)
{
    return table ? table->owner : NULL;
}

static inline void *table_next(const table_link *link)
{
    return table_first(link->hh.next);
}

#endif
