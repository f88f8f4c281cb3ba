/* The SQL statements, and the rows that they read and write. */
#include "store/sqlite/tables.h"

#include <stdlib.h>

/*
 * A map's patches are chained, newest first, in place of an index. A commit to many maps then
 * appends to one page, where an index would have it write a page for each map.
 */
static const char schema[] =
    "CREATE TABLE format (version INTEGER NOT NULL);"
    "INSERT INTO format VALUES (2);"
    "CREATE TABLE snapshots (digest BLOB PRIMARY KEY NOT NULL, bytes BLOB NOT NULL);"
    "CREATE TABLE maps (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL,"
    " version INTEGER NOT NULL, stamp BLOB NOT NULL, key_digest BLOB NOT NULL,"
    " hex_count INTEGER NOT NULL, is_public INTEGER NOT NULL,"
    " modified INTEGER NOT NULL, ttl INTEGER NOT NULL,"
    " snapshot BLOB NOT NULL, snapshot_version INTEGER NOT NULL, last_patch INTEGER NOT NULL,"
    " checksum BLOB NOT NULL, snapshot_checksum BLOB NOT NULL);"
    "CREATE INDEX maps_by_snapshot ON maps (snapshot);"
    "CREATE TABLE patches (id INTEGER PRIMARY KEY, previous INTEGER NOT NULL,"
    " version INTEGER NOT NULL, text TEXT NOT NULL, stamp_before BLOB NOT NULL,"
    " checksum BLOB NOT NULL);"
    "CREATE TABLE floors (slot INTEGER PRIMARY KEY, version INTEGER NOT NULL);";

/* These hide the tables of format 1, so that the same statements read both formats. */
static const char views_of_format_1[] =
    "CREATE TEMP VIEW maps AS SELECT *, 0 AS modified, 0 AS ttl,"
    " NULL AS checksum, NULL AS snapshot_checksum FROM main.maps;"
    "CREATE TEMP VIEW patches AS"
    " SELECT *, NULL AS stamp_before, NULL AS checksum FROM main.patches;";

#define MAP_COLUMNS                                                                                \
    HEAD_COLUMNS ", checksum, snapshot, snapshot_version, snapshot_checksum, last_patch"
#define PATCH_COLUMNS "version, stamp_before, text, checksum, previous"

/* The columns after a head's in MAP_COLUMNS, and those of PATCH_COLUMNS. */
enum {
    MAP_CHECKSUM = 7,
    MAP_SNAPSHOT,
    MAP_SNAPSHOT_VERSION,
    MAP_SNAPSHOT_CHECKSUM,
    MAP_LAST_PATCH
};
enum {
    PATCH_VERSION,
    PATCH_BEFORE,
    PATCH_TEXT,
    PATCH_CHECKSUM,
    PATCH_PREVIOUS
};

static const char *const statement_texts[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [LIST_MAPS] = ("SELECT " MAP_COLUMNS ", name FROM maps"),
    [LIST_MAPS_BACKWARDS] = ("SELECT " MAP_COLUMNS ", name FROM maps ORDER BY id DESC"),
    /* This reads only the index of names. */
    [LIST_NAMES] = "SELECT name FROM maps ORDER BY name",
    [FIND_MAP] = ("SELECT " MAP_COLUMNS " FROM maps WHERE name = ?"),
    [PUT_MAP] = ("REPLACE INTO maps (" MAP_COLUMNS ", name) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)"),
    [ADVANCE_MAP] =
        ("UPDATE maps SET (" HEAD_COLUMNS ", checksum, last_patch) = (?,?,?,?,?,?,?,?,?)"
         " WHERE name = ?"),
    [REBASE_MAP] = ("UPDATE maps SET snapshot = ?, snapshot_version = ?, snapshot_checksum = ?"
                    " WHERE name = ?"),
    [DROP_MAP] = "DELETE FROM maps WHERE name = ?",
    [FIND_PATCH] = ("SELECT " PATCH_COLUMNS " FROM patches WHERE id = ?"),
    [ADD_PATCH] = ("INSERT INTO patches (" PATCH_COLUMNS ") VALUES (?, ?, ?, ?, ?)"),
    /* If the map is not as expected, `previous` is NULL, and so the row is left out. */
    [ADD_PATCH_IF_EXPECTED] =
        ("INSERT OR IGNORE INTO patches (" PATCH_COLUMNS ") VALUES (?, ?, ?, ?,"
         " (SELECT last_patch FROM maps WHERE name = ? AND version = ? AND stamp = ?))"),
    [DROP_PATCH] = "DELETE FROM patches WHERE id = ?",
    [LIST_SNAPSHOTS] = "SELECT digest, bytes FROM snapshots",
    [LIST_SNAPSHOTS_BACKWARDS] = "SELECT digest, bytes FROM snapshots ORDER BY rowid DESC",
    [LIST_MISSING_SNAPSHOTS] = "SELECT snapshot FROM maps EXCEPT SELECT digest FROM snapshots",
    [FIND_SNAPSHOT] = "SELECT bytes FROM snapshots WHERE digest = ?",
    /* Comparing the bytes lets a new upload repair a damaged snapshot. */
    [ADD_SNAPSHOT] =
        ("REPLACE INTO snapshots SELECT ?1, ?2"
         " WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE digest = ?1 AND bytes = ?2)"),
    [COLLECT_SNAPSHOT] = ("DELETE FROM snapshots WHERE digest = ?1"
                          " AND NOT EXISTS (SELECT 1 FROM maps WHERE snapshot = ?1)"),
    [COLLECT_ALL_SNAPSHOTS] =
        "DELETE FROM snapshots WHERE digest NOT IN (SELECT snapshot FROM maps)",
    [LIST_FLOORS] = "SELECT slot, version FROM floors",
    [FIND_FLOOR] = "SELECT version FROM floors WHERE slot = ?",
    [RAISE_FLOOR] = ("INSERT INTO floors VALUES (?1, ?2)"
                     " ON CONFLICT (slot) DO UPDATE SET version = max(version, ?2)"),
};

void tables_record_result(tables *db, int result)
{
    if (db->failure == SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        db->failure = result;
}

void tables_execute(tables *db, const char *script)
{
    if (db->failure == SQLITE_OK)
        tables_record_result(db, sqlite3_exec(db->connection, script, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(tables *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (db->failure == SQLITE_OK)
        tables_record_result(db, sqlite3_prepare_v2(db->connection, sql, -1, &statement, NULL));
    return statement;
}

/* The first column of the first row, or 0. */
static int64_t select_integer(tables *db, const char *sql)
{
    sqlite3_stmt *row = prepare(db, sql);
    int64_t result = tables_next_row(db, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_finalize(row);
    return result;
}

void tables_check(tables *db, const char *pragma)
{
    sqlite3_stmt *row = prepare(db, pragma);
    if (tables_next_row(db, row) &&
        sqlite3_stricmp((const char *)sqlite3_column_text(row, 0), "ok") != 0)
        tables_record_result(db, SQLITE_CORRUPT);
    sqlite3_finalize(row);
}

void tables_create(tables *db)
{
    tables_execute(db, schema);
    db->format = STORE_FORMAT;
}

void tables_read_format(tables *db)
{
    bool is_ours = select_integer(db, "SELECT 1 FROM sqlite_master WHERE name = 'format'");
    db->format = is_ours ? select_integer(db, "SELECT version FROM format") : 0;
    if (is_ours && db->format < 1)
        tables_record_result(db, SQLITE_CORRUPT);
    if (db->format == 1)
        tables_execute(db, views_of_format_1);
}

void tables_close(tables *db)
{
    for (int id = 0; id < STATEMENT_COUNT; id++)
        sqlite3_finalize(db->statements[id]);
    sqlite3_close(db->connection);
    *db = (tables){.failure = db->failure};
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

sqlite3_stmt *tables_start(tables *db, statement_id id, const value *values)
{
    if (!db->statements[id])
        db->statements[id] = prepare(db, statement_texts[id]);
    sqlite3_stmt *statement = db->statements[id];
    int count = statement && values ? sqlite3_bind_parameter_count(statement) : 0;
    for (int i = 0; i < count; i++)
        tables_record_result(db, bind(statement, i + 1, values[i]));
    return statement;
}

bool tables_next_row(tables *db, sqlite3_stmt *statement)
{
    if (db->failure != SQLITE_OK)
        return false;
    int result = sqlite3_step(statement);
    tables_record_result(db, result);
    return result == SQLITE_ROW;
}

void tables_run(tables *db, statement_id id, const value *values)
{
    sqlite3_stmt *statement = tables_start(db, id, values);
    tables_next_row(db, statement);
    sqlite3_reset(statement);
}

digest128 column_digest(sqlite3_stmt *row, int column)
{
    digest128 stamp = {{0}};
    if (sqlite3_column_type(row, column) == SQLITE_BLOB &&
        sqlite3_column_bytes(row, column) == DIGEST_SIZE)
        memcpy(stamp.bytes, sqlite3_column_blob(row, column), DIGEST_SIZE);
    return stamp;
}

const char *column_name(sqlite3_stmt *row, int column)
{
    const char *name = (const char *)sqlite3_column_text(row, column);
    problem ignored;
    return name && map_name_check(name, &ignored) ? name : NULL;
}

static bool has_checksum(const tables *db, sqlite3_stmt *row, int column, digest128 wanted)
{
    return db->format == 1 || same_digest(column_digest(row, column), wanted);
}

map_row read_map_row(const tables *db, sqlite3_stmt *row, const char *name)
{
    stored_map map = {.head = {.version = sqlite3_column_int64(row, 0),
                               .stamp = column_digest(row, 1),
                               .key_digest = column_digest(row, 2),
                               .hex_count = sqlite3_column_int64(row, 3),
                               .is_public = sqlite3_column_int64(row, 4) != 0,
                               .modified = sqlite3_column_int64(row, 5),
                               .ttl = sqlite3_column_int64(row, 6)},
                      .snapshot_digest = column_digest(row, MAP_SNAPSHOT),
                      .snapshot_version = sqlite3_column_int64(row, MAP_SNAPSHOT_VERSION)};
    map.is_damaged = map.head.version < 1 ||
                     !has_checksum(db, row, MAP_CHECKSUM, head_checksum(name, &map.head));
    if (map.is_damaged)
        sanitize_head(&map.head);
    map.is_damaged |=
        !has_checksum(db, row, MAP_SNAPSHOT_CHECKSUM,
                      snapshot_checksum(name, map.snapshot_version, map.snapshot_digest));
    return (map_row){map, sqlite3_column_int64(row, MAP_LAST_PATCH)};
}

map_row find_map_row(tables *db, const char *name)
{
    sqlite3_stmt *row = tables_start(db, FIND_MAP, (value[]){text(name)});
    map_row found = tables_next_row(db, row) ? read_map_row(db, row, name) : (map_row){0};
    sqlite3_reset(row);
    return found;
}

void put_map_row(tables *db, const char *name, const map_row *row)
{
    const stored_map *map = &row->map;
    digest128 head_sum = head_checksum(name, &map->head), snapshot_sum = {{0}};
    if (!map->is_damaged)
        snapshot_sum = snapshot_checksum(name, map->snapshot_version, map->snapshot_digest);
    tables_run(db, PUT_MAP,
               (value[]){HEAD_VALUES(&map->head), digest(&head_sum), digest(&map->snapshot_digest),
                         integer(map->snapshot_version), digest(&snapshot_sum),
                         integer(row->last_patch), text(name)});
}

/* A walk along a map's patches, newest first. */
typedef struct patch_walk {
    int64_t id, previous;
    patch_row row; /* its text lasts until the next step */
} patch_walk;

/* Ids must decrease along the chain, so that a damaged link cannot make a loop. */
static bool step_back(tables *db, const char *name, patch_walk *walk)
{
    sqlite3_reset(db->statements[FIND_PATCH]);
    sqlite3_stmt *row = tables_start(db, FIND_PATCH, (value[]){integer(walk->previous)});
    if (walk->previous >= walk->id || !tables_next_row(db, row))
        return false;
    walk->id = walk->previous;
    walk->previous = sqlite3_column_int64(row, PATCH_PREVIOUS);
    const char *json = (const char *)sqlite3_column_text(row, PATCH_TEXT);
    if (!json && sqlite3_errcode(db->connection) == SQLITE_NOMEM)
        tables_record_result(db, SQLITE_NOMEM);
    walk->row = (patch_row){.version = sqlite3_column_int64(row, PATCH_VERSION),
                            .before = column_digest(row, PATCH_BEFORE),
                            .text = json,
                            .length = (size_t)sqlite3_column_bytes(row, PATCH_TEXT),
                            .checksum = column_digest(row, PATCH_CHECKSUM)};
    if (json && db->format == 1)
        walk->row.checksum = patch_checksum(name, &walk->row);
    return json != NULL;
}

void read_patch_rows(tables *db, const char *name, map_row *row, int64_t after)
{
    patch_walk walk = {.id = INT64_MAX, .previous = row->last_patch};
    while (step_back(db, name, &walk) && walk.row.version > after)
        if (!take_older_patch(&row->map, name, &walk.row))
            tables_record_result(db, SQLITE_NOMEM);
    sqlite3_reset(db->statements[FIND_PATCH]);
    finish_patches(&row->map, after);
}

/* A damaged link may lead to another map's patches, so only those that prove to be ours go. */
void drop_patch_rows(tables *db, const char *name, const map_row *row, int64_t through)
{
    patch_walk walk = {.id = INT64_MAX, .previous = row->last_patch};
    while (step_back(db, name, &walk)) {
        if (walk.row.version > through ||
            !same_digest(walk.row.checksum, patch_checksum(name, &walk.row)))
            continue;
        sqlite3_reset(db->statements[FIND_PATCH]);
        tables_run(db, DROP_PATCH, (value[]){integer(walk.id)});
    }
    sqlite3_reset(db->statements[FIND_PATCH]);
}

static digest128 checksum_of(const char *name, const patch *added)
{
    return patch_checksum(name, &(patch_row){.version = added->version,
                                             .before = added->before,
                                             .text = added->text,
                                             .length = added->length});
}

#define PATCH_VALUES(added, sum)                                                                   \
    integer((added)->version), digest(&(added)->before), text((added)->text), digest(sum)

int64_t add_patch_rows(tables *db, const char *name, int64_t previous, patch *const *patches,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        digest128 sum = checksum_of(name, patches[i]);
        tables_run(db, ADD_PATCH, (value[]){PATCH_VALUES(patches[i], &sum), integer(previous)});
        previous = sqlite3_last_insert_rowid(db->connection);
    }
    return previous;
}

static void store_head(tables *db, const map_change *change, int64_t last_patch)
{
    digest128 sum = head_checksum(change->name, &change->head);
    tables_run(db, ADVANCE_MAP,
               (value[]){HEAD_VALUES(&change->head), digest(&sum), integer(last_patch),
                         text(change->name)});
}

static bool renew_map_row(tables *db, const map_change *change)
{
    map_row old = find_map_row(db, change->name);
    if (!same_version(&old.map.head, &change->expected))
        return false;
    store_head(db, change, old.last_patch);
    return true;
}

bool patch_map_row(tables *db, const map_change *change)
{
    if (change->patches.count == 0)
        return renew_map_row(db, change);
    const char *name = change->name;
    patch *const *patches = change->patches.items;
    digest128 first_sum = checksum_of(name, patches[0]);
    tables_run(db, ADD_PATCH_IF_EXPECTED,
               (value[]){PATCH_VALUES(patches[0], &first_sum), text(name),
                         integer(change->expected.version), digest(&change->expected.stamp)});
    if (db->failure != SQLITE_OK || sqlite3_changes(db->connection) == 0)
        return false;
    int64_t last = add_patch_rows(db, name, sqlite3_last_insert_rowid(db->connection), patches + 1,
                                  change->patches.count - 1);
    store_head(db, change, last);
    return true;
}

void read_snapshot_row(tables *db, snapshot *wanted)
{
    sqlite3_stmt *row = tables_start(db, FIND_SNAPSHOT, (value[]){digest(&wanted->digest)});
    if (tables_next_row(db, row) && sqlite3_column_bytes(row, 0) > 0) {
        const void *bytes = sqlite3_column_blob(row, 0);
        wanted->length = (size_t)sqlite3_column_bytes(row, 0);
        if (bytes && (wanted->bytes = malloc(wanted->length)))
            memcpy(wanted->bytes, bytes, wanted->length);
        else
            tables_record_result(db, SQLITE_NOMEM);
    }
    sqlite3_reset(row);
}

void add_snapshot_row(tables *db, const snapshot *content)
{
    tables_run(db, ADD_SNAPSHOT,
               (value[]){digest(&content->digest), blob(content->bytes, content->length)});
}

int64_t find_floor(tables *db, int slot)
{
    sqlite3_stmt *row = tables_start(db, FIND_FLOOR, (value[]){integer(slot)});
    int64_t version = tables_next_row(db, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_reset(row);
    return version;
}
