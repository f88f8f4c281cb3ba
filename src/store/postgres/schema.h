/*
 * The settings of each session with PostgreSQL, and the statements that it prepares.
 *
 * Writers take turns under one lock, as NOTIFY would make their commits do anyway. So they cannot
 * deadlock, and each commit takes the next position in the table `changes`, with the names that it
 * touched. A replica follows by reading on from its position; a notification only wakes it.
 */
#ifndef STORE_POSTGRES_SCHEMA_H
#define STORE_POSTGRES_SCHEMA_H

#include "store/backend/backend.h"
#include "store/postgres/link.h"

/* A replica that falls more commits behind than this reads every head again. */
enum {
    PG_KEPT_CHANGES = 4096
};

/* Connects and prepares, unless that is done. With `may_create`, makes or upgrades the tables. */
bool pg_open_session(pg_link *link, const char *url, bool may_create, problem *error);

/* Adds the start of a transaction that holds the writers' lock, unless one is open. */
void pg_add_writers_lock(pg_link *link);

void pg_add_snapshot(pg_link *link, const snapshot *content);

/* The arrays `stamps` and `texts`, into an object that is open. */
void pg_write_patches(writer *json, const patch_list *patches);

#endif
