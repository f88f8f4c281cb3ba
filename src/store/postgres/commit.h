/* The transactions that write to PostgreSQL. See `commit` and `compact` in backend.h. */
#ifndef STORE_POSTGRES_COMMIT_H
#define STORE_POSTGRES_COMMIT_H

#include "store/postgres/schema.h"

bool pg_commit(pg_link *link, map_change *changes, size_t count, problem *error);
bool pg_compact(pg_link *link, const compaction *wanted, problem *error);

#endif
