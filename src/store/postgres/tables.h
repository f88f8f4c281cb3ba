/* Creating the tables in PostgreSQL, and upgrading those in an older format. */
#ifndef STORE_POSTGRES_TABLES_H
#define STORE_POSTGRES_TABLES_H

#include "store/postgres/link.h"

/* The number is "hexmapd" in ASCII. */
#define WRITERS_LOCK "pg_advisory_xact_lock(29384965483491428)"

/* Fails unless the tables are in the present format, or `may_create` lets it make them so. */
bool pg_check_tables(pg_link *link, bool may_create, problem *error);

#endif
