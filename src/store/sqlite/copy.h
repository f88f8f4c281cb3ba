/*
 * Copying all that can be read of one SQLite database into a new one, in the present format. This
 * both upgrades an old format and leaves damaged pages behind.
 */
#ifndef STORE_SQLITE_COPY_H
#define STORE_SQLITE_COPY_H

#include "store/sqlite/tables.h"

/* Gives whether it met damage. Any other failure is left in `from` or `to`. */
bool tables_copy(tables *from, tables *to);

#endif
