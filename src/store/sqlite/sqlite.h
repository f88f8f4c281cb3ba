/* Live maps in a SQLite database, for one daemon. */
#ifndef STORE_SQLITE_SQLITE_H
#define STORE_SQLITE_SQLITE_H

#include "store/backend/backend.h"

/* With `keeps_format`, state in an older format is not upgraded unless it is written to. */
backend *sqlite_backend_open(const char *folder, bool keeps_format, problem *error);

#endif
