/*
 * The tables in SQLite, and reading and writing their rows.
 *
 * After a failure, statements do nothing until the caller clears `failure`. So callers check once.
 */
#ifndef STORE_SQLITE_TABLES_H
#define STORE_SQLITE_TABLES_H

#include "store/backend/checksum.h"
#include "store/backend/sql.h"

#include <sqlite3.h>

typedef enum statement_id {
    BEGIN,
    COMMIT,
    LIST_MAPS,
    LIST_MAPS_BACKWARDS,
    LIST_NAMES,
    FIND_MAP,
    PUT_MAP,
    ADVANCE_MAP,
    REBASE_MAP,
    DROP_MAP,
    FIND_PATCH,
    ADD_PATCH,
    ADD_PATCH_IF_EXPECTED,
    DROP_PATCH,
    LIST_SNAPSHOTS,
    LIST_SNAPSHOTS_BACKWARDS,
    LIST_MISSING_SNAPSHOTS,
    FIND_SNAPSHOT,
    ADD_SNAPSHOT,
    COLLECT_SNAPSHOT,
    COLLECT_ALL_SNAPSHOTS,
    LIST_FLOORS,
    FIND_FLOOR,
    RAISE_FLOOR,
    STATEMENT_COUNT
} statement_id;

/* Starts zeroed. */
typedef struct tables {
    sqlite3 *connection;
    sqlite3_stmt *statements[STATEMENT_COUNT]; /* each is prepared when it is first used */
    int64_t format;
    int failure; /* a SQLite result code */
} tables;

void tables_create(tables *db);

/* Sets `format`, to 0 if the database is not ours. Tables in format 1 can then only be read. */
void tables_read_format(tables *db);

/* Keeps `failure`. */
void tables_close(tables *db);

void tables_record_result(tables *db, int result);
void tables_execute(tables *db, const char *script);

/* Runs one of SQLite's own checks, such as PRAGMA quick_check. Fails with SQLITE_CORRUPT. */
void tables_check(tables *db, const char *pragma);

/* `values` has one for each parameter. The caller resets the statement when done with its rows. */
sqlite3_stmt *tables_start(tables *db, statement_id id, const value *values);
bool tables_next_row(tables *db, sqlite3_stmt *statement);
void tables_run(tables *db, statement_id id, const value *values);

/* All zero if the column does not hold one. */
digest128 column_digest(sqlite3_stmt *row, int column);

/* NULL if the column does not hold a name that a map may have. */
const char *column_name(sqlite3_stmt *row, int column);

/* All zero if there is no such map. */
typedef struct map_row {
    stored_map map;
    int64_t last_patch;
} map_row;

/* The column after those of a map_row, in LIST_MAPS and LIST_MAPS_BACKWARDS. */
enum {
    LISTED_NAME = 12
};

map_row read_map_row(const tables *db, sqlite3_stmt *row, const char *name);
map_row find_map_row(tables *db, const char *name);

/* A map that is marked as damaged is stored so that it stays so. */
void put_map_row(tables *db, const char *name, const map_row *row);

/* Fills in `row->map.patches` with those above version `after`. */
void read_patch_rows(tables *db, const char *name, map_row *row, int64_t after);

/* Gives the id of the last row. */
int64_t add_patch_rows(tables *db, const char *name, int64_t previous, patch *const *patches,
                       size_t count);

/* Adds the change's patches and stores its head. False if the map is not as expected. */
bool patch_map_row(tables *db, const map_change *change);

void drop_patch_rows(tables *db, const char *name, const map_row *row, int64_t through);

/* Sets the bytes, from malloc, and the length, if the snapshot is there. */
void read_snapshot_row(tables *db, snapshot *wanted);
void add_snapshot_row(tables *db, const snapshot *content);

int64_t find_floor(tables *db, int slot);

#endif
