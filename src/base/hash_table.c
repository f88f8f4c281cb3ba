/* Wraps the macros of uthash in functions. */
#include "base/hash_table.h"

bool table_add(table_link **table, table_link *link, void *owner, const void *key, size_t length)
{
    HASH_ADD_KEYPTR(hh, *table, key, (unsigned)length, link);
    link->owner = link->hh.tbl ? owner : NULL;
    return link->owner != NULL;
}

void table_remove(table_link **table, table_link *link)
{
    if (link->owner)
        HASH_DELETE(hh, *table, link);
    link->owner = NULL;
}

void *table_find(table_link *table, const void *key, size_t length)
{
    table_link *found;
    HASH_FIND(hh, table, key, (unsigned)length, found);
    return table_first(found);
}
