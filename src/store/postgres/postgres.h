/* Live maps in PostgreSQL. Only in a build with libpq. */
#ifndef STORE_POSTGRES_POSTGRES_H
#define STORE_POSTGRES_POSTGRES_H

#include "store/backend/backend.h"

backend *postgres_backend_open(const char *url, problem *error);

/* Copies all that `source` holds, in one transaction, into a database that has no maps. */
bool postgres_import(const char *url, backend *source, size_t *map_count, problem *error);

#endif
