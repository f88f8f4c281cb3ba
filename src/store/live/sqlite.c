/* The back end for one daemon: a SQLite database in a folder. */
#include "store/live/backend.h"
#include "store/live/sql.h"
#include "store/live/sqlite_file.h"

#include <stdlib.h>

typedef enum statement_id {
    BEGIN,
    COMMIT,
    ROLLBACK,
    LIST_MAPS,
    FIND_MAP,
    PUT_MAP,
    ADVANCE_MAP,
    REBASE_MAP,
    DROP_MAP,
    LIST_PATCHES,
    ADD_PATCH,
    DROP_PATCHES,
    FIND_SNAPSHOT,
    ADD_SNAPSHOT,
    COLLECT_SNAPSHOT,
    FIND_FLOOR,
    RAISE_FLOOR,
    STATEMENT_COUNT
} statement_id;

/* The patches from the one with id ?1 back to version ?2, which is left out. */
#define WITH_CHAIN                                                                                 \
    "WITH RECURSIVE chain AS ("                                                                    \
    " SELECT id, previous, version FROM patches WHERE id = ?1 AND version > ?2 UNION ALL"          \
    " SELECT p.id, p.previous, p.version FROM patches p JOIN chain ON p.id = chain.previous"       \
    " WHERE p.version = chain.version - 1 AND p.version > ?2) "

static const char *const statement_texts[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [ROLLBACK] = "ROLLBACK",
    [LIST_MAPS] = ("SELECT " HEAD_COLUMNS ", name FROM maps"),
    [FIND_MAP] = ("SELECT " HEAD_COLUMNS ", snapshot, snapshot_version, id, last_patch"
                  " FROM maps WHERE name = ?"),
    [PUT_MAP] = ("REPLACE INTO maps (" HEAD_COLUMNS ", name, snapshot, snapshot_version,"
                 " last_patch) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?1, 0)"),
    [ADVANCE_MAP] =
        ("UPDATE maps SET (" HEAD_COLUMNS ", last_patch) = (?, ?, ?, ?, ?, ?) WHERE id = ?"),
    [REBASE_MAP] = "UPDATE maps SET snapshot = ?, snapshot_version = ? WHERE id = ?",
    [DROP_MAP] = "DELETE FROM maps WHERE id = ?",
    [LIST_PATCHES] = (WITH_CHAIN "SELECT version, text FROM patches"
                                 " WHERE id IN (SELECT id FROM chain) ORDER BY id"),
    [ADD_PATCH] = "INSERT INTO patches (previous, version, text) VALUES (?, ?, ?)",
    [DROP_PATCHES] =
        (WITH_CHAIN "DELETE FROM patches WHERE id IN (SELECT id FROM chain WHERE version <= ?3)"),
    [FIND_SNAPSHOT] = "SELECT bytes FROM snapshots WHERE digest = ?",
    /* Comparing the bytes lets a new upload mend a damaged snapshot. */
    [ADD_SNAPSHOT] =
        ("REPLACE INTO snapshots SELECT ?1, ?2"
         " WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE digest = ?1 AND bytes = ?2)"),
    [COLLECT_SNAPSHOT] = ("DELETE FROM snapshots WHERE digest = ?1"
                          " AND NOT EXISTS (SELECT 1 FROM maps WHERE snapshot = ?1)"),
    [FIND_FLOOR] = "SELECT version FROM floors WHERE slot = ?",
    [RAISE_FLOOR] = ("INSERT INTO floors VALUES (?1, ?2)"
                     " ON CONFLICT (slot) DO UPDATE SET version = max(version, ?2)"),
};

/* After a failure, statements do nothing until `conclude` reports it. So callers check once. */
typedef struct database {
    backend methods;
    sqlite_file file;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    int failure; /* a SQLite result code */
} database;

static void note(database *db, int result)
{
    if (db->failure == SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        db->failure = result;
}

static int bind(sqlite3_stmt *statement, int position, value given)
{
    if (given.type == VALUE_INTEGER)
        return sqlite3_bind_int64(statement, position, given.number);
    if (given.type == VALUE_TEXT)
        return sqlite3_bind_text(statement, position, given.bytes, (int)given.number,
                                 SQLITE_STATIC);
    return sqlite3_bind_blob(statement, position, given.bytes, (int)given.number, SQLITE_STATIC);
}

/* `values` has one for each parameter. The caller resets the statement when done with its rows. */
static sqlite3_stmt *start(database *db, statement_id id, const value *values)
{
    sqlite3_stmt *statement = db->statements[id];
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
        note(db, bind(statement, i + 1, values[i]));
    return statement;
}

static bool next_row(database *db, sqlite3_stmt *statement)
{
    if (db->failure != SQLITE_OK)
        return false;
    int result = sqlite3_step(statement);
    note(db, result);
    return result == SQLITE_ROW;
}

static void run(database *db, statement_id id, const value *values)
{
    sqlite3_stmt *statement = start(db, id, values);
    next_row(db, statement);
    sqlite3_reset(statement);
}

static bool conclude(database *db, problem *error)
{
    int failure = db->failure;
    db->failure = SQLITE_OK;
    if (failure == SQLITE_OK)
        return true;
    if (!sqlite3_get_autocommit(db->file.connection))
        run(db, ROLLBACK, NULL);
    db->failure = SQLITE_OK;
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "the state folder cannot be used: %s; check its disk, then try again",
                       sqlite3_errstr(failure));
}

static edition_stamp read_digest(database *db, sqlite3_stmt *row, int column)
{
    edition_stamp stamp = {{0}};
    const void *bytes = sqlite3_column_blob(row, column);
    if (bytes && sqlite3_column_bytes(row, column) == EDITION_STAMP_SIZE)
        memcpy(stamp.bytes, bytes, EDITION_STAMP_SIZE);
    else
        note(db, SQLITE_CORRUPT);
    return stamp;
}

static map_head read_head(database *db, sqlite3_stmt *row)
{
    return (map_head){.version = sqlite3_column_int64(row, 0),
                      .stamp = read_digest(db, row, 1),
                      .key_digest = read_digest(db, row, 2),
                      .hex_count = sqlite3_column_int64(row, 3),
                      .is_public = sqlite3_column_int(row, 4) != 0};
}

/* All zero if there is no such map. */
typedef struct map_row {
    stored_map map;
    int64_t id, last_patch;
} map_row;

static map_row find_map(database *db, const char *name)
{
    map_row found = {0};
    sqlite3_stmt *row = start(db, FIND_MAP, (value[]){text(name)});
    if (next_row(db, row)) {
        found.map.head = read_head(db, row);
        found.map.snapshot_digest = read_digest(db, row, 5);
        found.map.snapshot_version = sqlite3_column_int64(row, 6);
        found.id = sqlite3_column_int64(row, 7);
        found.last_patch = sqlite3_column_int64(row, 8);
    }
    sqlite3_reset(row);
    return found;
}

static bool list(backend *self, bool *everything, head_visitor *visit, void *context,
                 problem *error)
{
    database *db = (database *)self;
    *everything = true;
    sqlite3_stmt *row = start(db, LIST_MAPS, NULL);
    while (next_row(db, row)) {
        map_head head = read_head(db, row);
        const char *name = (const char *)sqlite3_column_text(row, 5);
        if (!name || !visit(context, name, &head))
            note(db, SQLITE_NOMEM);
    }
    sqlite3_reset(row);
    return conclude(db, error);
}

static bool load(backend *self, const char *name, int64_t after, stored_map *found, problem *error)
{
    database *db = (database *)self;
    map_row map = find_map(db, name);
    *found = map.map;
    sqlite3_stmt *row = start(db, LIST_PATCHES, (value[]){integer(map.last_patch), integer(after)});
    while (next_row(db, row)) {
        const char *json = (const char *)sqlite3_column_text(row, 1);
        if (!json || !patch_list_add(&found->patches, sqlite3_column_int64(row, 0),
                                     (edition_stamp){{0}}, json, strlen(json)))
            note(db, SQLITE_NOMEM);
    }
    sqlite3_reset(row);
    return conclude(db, error);
}

static bool read_snapshot(backend *self, snapshot *wanted, problem *error)
{
    database *db = (database *)self;
    sqlite3_stmt *row = start(db, FIND_SNAPSHOT, (value[]){digest(&wanted->digest)});
    if (next_row(db, row)) {
        const void *bytes = sqlite3_column_blob(row, 0);
        wanted->length = (size_t)sqlite3_column_bytes(row, 0);
        if (bytes && (wanted->bytes = malloc(wanted->length)))
            memcpy(wanted->bytes, bytes, wanted->length);
        else
            note(db, SQLITE_NOMEM);
    }
    sqlite3_reset(row);
    return conclude(db, error);
}

static void add_snapshot(database *db, const snapshot *content)
{
    run(db, ADD_SNAPSHOT,
        (value[]){digest(&content->digest), blob(content->bytes, content->length)});
}

/* For a map whose row has left its snapshot. */
static void drop_past(database *db, const map_row *old, int64_t through)
{
    run(db, DROP_PATCHES, (value[]){integer(old->last_patch), integer(0), integer(through)});
    run(db, COLLECT_SNAPSHOT, (value[]){digest(&old->map.snapshot_digest)});
}

static int64_t find_floor(database *db, int slot)
{
    sqlite3_stmt *row = start(db, FIND_FLOOR, (value[]){integer(slot)});
    int64_t version = next_row(db, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_reset(row);
    return version;
}

static bool read_floors(backend *self, int64_t floors[FLOOR_SLOTS], problem *error)
{
    database *db = (database *)self;
    for (int slot = 0; slot < FLOOR_SLOTS; slot++)
        floors[slot] = find_floor(db, slot);
    return conclude(db, error);
}

static void put_map(database *db, map_change *change, const map_row *old)
{
    map_head *head = &change->head;
    int64_t highest = old->id ? old->map.head.version : find_floor(db, floor_slot(change->name));
    if (head->version <= highest)
        head->version = highest + 1;
    add_snapshot(db, change->content);
    run(db, PUT_MAP,
        (value[]){integer(head->version), digest(&head->stamp), digest(&head->key_digest),
                  integer(head->hex_count), integer(head->is_public), text(change->name),
                  digest(&change->content->digest)});
    if (old->id)
        drop_past(db, old, INT64_MAX);
}

static void patch_map(database *db, const map_change *change, const map_row *old)
{
    int64_t last = old->last_patch;
    for (size_t i = 0; i < change->patches.count; i++) {
        const patch *added = change->patches.items[i];
        run(db, ADD_PATCH, (value[]){integer(last), integer(added->version), text(added->text)});
        last = sqlite3_last_insert_rowid(db->file.connection);
    }
    const map_head *head = &change->head;
    run(db, ADVANCE_MAP,
        (value[]){integer(head->version), digest(&head->stamp), digest(&head->key_digest),
                  integer(head->hex_count), integer(head->is_public), integer(last),
                  integer(old->id)});
}

static void delete_map(database *db, const map_change *change, const map_row *old)
{
    run(db, DROP_MAP, (value[]){integer(old->id)});
    drop_past(db, old, INT64_MAX);
    run(db, RAISE_FLOOR,
        (value[]){integer(floor_slot(change->name)), integer(change->head.version)});
}

static bool commit(backend *self, map_change *changes, size_t count, problem *error)
{
    database *db = (database *)self;
    run(db, BEGIN, NULL);
    for (map_change *change = changes; change < changes + count; change++) {
        map_row old = find_map(db, change->name);
        if (!same_version(&old.map.head, &change->expected))
            change->conflicted = true;
        else if (change->kind == CHANGE_PUT)
            put_map(db, change, &old);
        else if (change->kind == CHANGE_PATCH)
            patch_map(db, change, &old);
        else
            delete_map(db, change, &old);
    }
    run(db, COMMIT, NULL);
    return conclude(db, error);
}

static bool compact(backend *self, const compaction *wanted, problem *error)
{
    database *db = (database *)self;
    run(db, BEGIN, NULL);
    map_row old = find_map(db, wanted->name);
    if (old.id && same_stamp(old.map.head.key_digest, wanted->key_digest) &&
        old.map.snapshot_version < wanted->version) {
        add_snapshot(db, wanted->content);
        run(db, REBASE_MAP,
            (value[]){digest(&wanted->content->digest), integer(wanted->version), integer(old.id)});
        drop_past(db, &old, wanted->forget_through);
    }
    run(db, COMMIT, NULL);
    return conclude(db, error);
}

/* If a backup is reading, or the disk is full, the log stays until another time. */
static void tidy(backend *self)
{
    database *db = (database *)self;
    sqlite3_wal_checkpoint_v2(db->file.connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

static void close_database(backend *self)
{
    database *db = (database *)self;
    for (int id = 0; id < STATEMENT_COUNT; id++)
        sqlite3_finalize(db->statements[id]);
    sqlite_file_close(&db->file);
    free(db);
}

static bool prepare_statements(database *db, problem *error)
{
    for (int id = 0; id < STATEMENT_COUNT; id++)
        note(db, sqlite3_prepare_v2(db->file.connection, statement_texts[id], -1,
                                    &db->statements[id], NULL));
    return conclude(db, error);
}

backend *sqlite_backend_open(const char *folder, problem *error)
{
    database *db = calloc(1, sizeof *db);
    if (!db) {
        problem_out_of_memory(error);
        return NULL;
    }
    db->methods = (backend){.list = list,
                            .load = load,
                            .read_snapshot = read_snapshot,
                            .commit = commit,
                            .compact = compact,
                            .tidy = tidy,
                            .close = close_database,
                            .read_floors = read_floors};
    if (sqlite_file_open(&db->file, folder, error) && prepare_statements(db, error))
        return &db->methods;
    close_database(&db->methods);
    return NULL;
}
