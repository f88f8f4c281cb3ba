/*
 * The back end for one daemon: a SQLite database in a folder.
 *
 * SQLite cannot delete a row from a damaged page, or add one to it. So a method that meets damage
 * has the database rebuilt from what can be read, and then tries once more.
 */
#include "store/sqlite/sqlite.h"

#include "base/clock.h"
#include "store/sqlite/file.h"

#include <stdio.h>
#include <stdlib.h>

/* The wait after a failed rebuild, so that retries do not starve other work. */
#define REBUILD_PAUSE (5 * SECOND)

enum {
    MOST_TRIMS = 32
};

/* A pending deletion of the patches that a compaction has made unnecessary. */
typedef struct trim {
    char name[MAP_NAME_MAX + 1];
    int64_t through;
} trim;

typedef struct database {
    backend methods;
    sqlite_file file;
    bool is_checked, has_checked_pages, keeps_format;
    int rebuild_failure; /* a SQLite result code */
    nanoseconds next_rebuild;

    /*
     * Maps that are edited together have their patches on the same pages. Trimming as many maps at
     * once as a commit holds writes each page once, and not once for each map. A trim that a crash
     * loses is covered by the map's next one.
     */
    trim trims[MOST_TRIMS];
    size_t trim_count, last_commit_size;
} database;

/* No statement of ours breaks a constraint in a sound database. */
static bool is_damage(int failure)
{
    return failure == SQLITE_CORRUPT || failure == SQLITE_CONSTRAINT;
}

/* Gives the failure, if any, and leaves no transaction open. */
static int take_failure(tables *db)
{
    int failure = db->failure;
    if (db->connection && !sqlite3_get_autocommit(db->connection))
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    db->failure = SQLITE_OK;
    return failure;
}

static bool rebuild(database *store, bool is_damaged)
{
    if (clock_now() < store->next_rebuild)
        return false;
    char kept_name[KEPT_NAME_SIZE], line[256];
    store->rebuild_failure = sqlite_file_rebuild(&store->file, is_damaged, kept_name);
    if (store->rebuild_failure != SQLITE_OK) {
        store->next_rebuild = clock_now() + REBUILD_PAUSE;
        return false;
    }
    snprintf(line, sizeof line,
             "maps.db was damaged, and has been rebuilt from what could be read; the old file is "
             "now %s. Check the disk, and replace any map that is reported as damaged",
             kept_name);
    if (kept_name[0] && store->methods.log)
        store->methods.log(store->methods.log_context, line);
    return true;
}

/* Connects, if need be. */
static tables *use_tables(database *store)
{
    sqlite_file_connect(&store->file);
    return &store->file.db;
}

/* If the work so far has met damage, undoes it and rebuilds. Gives whether to do it again. */
static bool rebuild_if_damaged(database *store)
{
    tables *db = &store->file.db;
    /* SQLite reports a link to a page far beyond the file's end as it does a full disk. */
    if (db->failure == SQLITE_FULL && db->connection && sqlite_file_has_room(&store->file)) {
        take_failure(db);
        tables_check(db, "PRAGMA main.quick_check(1)");
        tables_record_result(db, SQLITE_FULL);
    }
    if (!is_damage(db->failure))
        return false;
    take_failure(db);
    if (rebuild(store, true))
        return true;
    db->failure = SQLITE_CORRUPT;
    return false;
}

static bool finish_call(database *store, problem *error)
{
    int failure = take_failure(&store->file.db);
    if (store->file.is_short_of_space) {
        tables_close(&store->file.db);
        failure = failure == SQLITE_READONLY ? SQLITE_FULL : failure;
    }
    if (failure == SQLITE_OK)
        return true;
    if (is_damage(failure))
        return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                           "the state folder's database is damaged, and could not be rebuilt (%s); "
                           "make room on its disk for a copy and try again, or restore a backup",
                           sqlite3_errstr(store->rebuild_failure));
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "the state folder cannot be used: %s; %s", sqlite3_errstr(failure),
                       failure == SQLITE_ERROR ? "its tables are damaged, so restore a backup"
                                               : "check its disk, then try again");
}

/* Until this works, as it may not on a full disk, a database in format 1 is only read. */
static bool upgrade(database *store)
{
    return use_tables(store)->format != 1 || rebuild(store, false);
}

static tables *begin(database *store)
{
    if (!upgrade(store))
        tables_record_result(&store->file.db, store->rebuild_failure);
    tables *db = use_tables(store);
    tables_run(db, BEGIN, NULL);
    return db;
}

/* A damaged index would hide a map, or its use of a snapshot, and SQLite would report nothing. */
static void check_heads(database *store)
{
    if (!store->keeps_format)
        upgrade(store);
    tables_check(use_tables(store), "PRAGMA main.integrity_check(maps)");
    rebuild_if_damaged(store);
    take_failure(&store->file.db);
    store->is_checked = true;
}

static void visit_heads(tables *db, head_visitor *visit, void *context)
{
    sqlite3_stmt *row = tables_start(db, LIST_MAPS, NULL);
    while (tables_next_row(db, row)) {
        const char *name = column_name(row, LISTED_NAME);
        if (!name)
            continue;
        map_row found = read_map_row(db, row, name);
        if (!visit(context, name, &found.map.head))
            tables_record_result(db, SQLITE_NOMEM);
    }
    sqlite3_reset(row);
}

static bool list(backend *self, bool *everything, head_visitor *visit, void *context,
                 problem *error)
{
    database *store = (database *)self;
    *everything = true;
    if (!store->is_checked)
        check_heads(store);
    visit_heads(use_tables(store), visit, context);
    if (rebuild_if_damaged(store))
        visit_heads(use_tables(store), visit, context);
    return finish_call(store, error);
}

/*
 * A row may be missing because its page is out of order, and rows added there would be lost too.
 * Finding out reads the whole file, so it is done once, at the first sign of damage.
 */
static void check_pages_once(database *store)
{
    if (!store->has_checked_pages)
        tables_check(use_tables(store), "PRAGMA main.integrity_check(1)");
    store->has_checked_pages = true;
}

static void read_map(tables *db, const char *name, int64_t after, stored_map *found)
{
    patch_list_free(&found->patches);
    /* One transaction, or each row would take and drop a lock. */
    tables_execute(db, "BEGIN");
    map_row row = find_map_row(db, name);
    read_patch_rows(db, name, &row, after);
    tables_run(db, COMMIT, NULL);
    *found = row.map;
}

static bool load(backend *self, const char *name, int64_t after, stored_map *found, problem *error)
{
    database *store = (database *)self;
    read_map(use_tables(store), name, after, found);
    if (found->is_damaged)
        check_pages_once(store);
    if (rebuild_if_damaged(store))
        read_map(use_tables(store), name, after, found);
    /* If the damage hid a patch that the map needs, the map is marked. */
    if (is_damage(store->file.db.failure) && found->head.version > 0)
        take_failure(&store->file.db);
    return finish_call(store, error);
}

static bool read_snapshot(backend *self, snapshot *wanted, problem *error)
{
    database *store = (database *)self;
    read_snapshot_row(use_tables(store), wanted);
    if (!wanted->bytes)
        check_pages_once(store);
    if (rebuild_if_damaged(store))
        read_snapshot_row(use_tables(store), wanted);
    return finish_call(store, error);
}

static bool read_floors(backend *self, int64_t floors[FLOOR_SLOTS], problem *error)
{
    database *store = (database *)self;
    for (int slot = 0; slot < FLOOR_SLOTS; slot++) {
        floors[slot] = find_floor(use_tables(store), slot);
        if (rebuild_if_damaged(store))
            floors[slot] = find_floor(use_tables(store), slot);
    }
    return finish_call(store, error);
}

static void put_map(tables *db, map_change *change, const map_row *old)
{
    map_head *head = &change->head;
    int64_t highest = old->map.head.version;
    if (highest == 0)
        highest = find_floor(db, floor_slot(change->name));
    if (head->version <= highest)
        head->version = highest + 1;
    add_snapshot_row(db, change->content);
    put_map_row(db, change->name,
                &(map_row){.map = {.head = *head,
                                   .snapshot_digest = change->content->digest,
                                   .snapshot_version = head->version}});
}

static void delete_map(tables *db, const map_change *change)
{
    tables_run(db, DROP_MAP, (value[]){text(change->name)});
    tables_run(db, RAISE_FLOOR,
               (value[]){integer(floor_slot(change->name)), integer(change->head.version)});
}

/* False if the map is not as expected. */
static bool make_change(tables *db, map_change *change)
{
    if (change->kind == CHANGE_PATCH)
        return patch_map_row(db, change);
    map_row old = find_map_row(db, change->name);
    if (!same_version(&old.map.head, &change->expected))
        return false;
    if (change->kind == CHANGE_DELETE && old.map.head.modified != change->expected.modified)
        return false;
    if (change->kind == CHANGE_PUT)
        put_map(db, change, &old);
    else
        delete_map(db, change);
    if (old.map.head.version > 0) {
        drop_patch_rows(db, change->name, &old, INT64_MAX);
        tables_run(db, COLLECT_SNAPSHOT, (value[]){digest(&old.map.snapshot_digest)});
    }
    return true;
}

/* Leaves out those that have conflicted. Gives the change that failed, if one did. */
static map_change *make_changes(database *store, map_change *changes, size_t count)
{
    tables *db = begin(store);
    for (map_change *change = changes; change < changes + count; change++) {
        if (db->failure != SQLITE_OK || change->conflicted)
            continue;
        bool is_made = make_change(db, change);
        if (db->failure != SQLITE_OK)
            return change;
        change->conflicted = !is_made;
    }
    tables_run(db, COMMIT, NULL);
    return NULL;
}

/* SQLite reports damage before it writes a commit to the log, so trying again repeats nothing. */
static bool commit(backend *self, map_change *changes, size_t count, problem *error)
{
    database *store = (database *)self;
    store->last_commit_size = count;
    map_change *failed = make_changes(store, changes, count);
    if (rebuild_if_damaged(store))
        failed = make_changes(store, changes, count);
    /* Damage that cannot be repaired must not fail the others. A conflict is tried again later. */
    for (size_t left = count; left > 1 && failed && is_damage(store->file.db.failure); left--) {
        take_failure(&store->file.db);
        failed->conflicted = true;
        failed = make_changes(store, changes, count);
    }
    return finish_call(store, error);
}

static void make_trims(tables *db, const trim *trims, size_t count)
{
    for (const trim *next = trims; next < trims + count; next++) {
        map_row row = find_map_row(db, next->name);
        /* The map may have been replaced since, so check against its present row. */
        if (!row.map.is_damaged && next->through <= row.map.snapshot_version)
            drop_patch_rows(db, next->name, &row, next->through);
    }
    tables_run(db, COMMIT, NULL);
}

static bool trim_patches(database *store, problem *error)
{
    size_t count = store->trim_count;
    store->trim_count = 0;
    if (count > 0)
        make_trims(begin(store), store->trims, count);
    if (rebuild_if_damaged(store))
        make_trims(begin(store), store->trims, count);
    return finish_call(store, error);
}

/* Gives whether the compaction still applied. */
static bool rebase_map(tables *db, const compaction *wanted)
{
    stored_map old = find_map_row(db, wanted->name).map;
    bool applies = old.head.version >= wanted->version &&
                   same_digest(old.head.key_digest, wanted->key_digest) &&
                   (old.snapshot_version < wanted->version || old.is_damaged);
    if (applies) {
        const digest128 *content = &wanted->content->digest;
        digest128 sum = snapshot_checksum(wanted->name, wanted->version, *content);
        add_snapshot_row(db, wanted->content);
        tables_run(
            db, REBASE_MAP,
            (value[]){digest(content), integer(wanted->version), digest(&sum), text(wanted->name)});
        tables_run(db, COLLECT_SNAPSHOT, (value[]){digest(&old.snapshot_digest)});
    }
    tables_run(db, COMMIT, NULL);
    return applies;
}

static bool compact(backend *self, const compaction *wanted, problem *error)
{
    database *store = (database *)self;
    bool applied = rebase_map(begin(store), wanted);
    if (rebuild_if_damaged(store))
        applied = rebase_map(begin(store), wanted);
    if (!finish_call(store, error))
        return false;
    if (applied) {
        trim *added = &store->trims[store->trim_count++];
        snprintf(added->name, sizeof added->name, "%s", wanted->name);
        added->through = wanted->forget_through;
    }
    bool is_due = store->trim_count == MOST_TRIMS || store->trim_count >= store->last_commit_size;
    return !is_due || trim_patches(store, error);
}

/* If a backup is reading, or the disk is full, the log stays until another time. */
static void reclaim_space(backend *self)
{
    database *store = (database *)self;
    problem ignored;
    trim_patches(store, &ignored);
    if (store->file.db.connection)
        sqlite3_wal_checkpoint_v2(store->file.db.connection, "main", SQLITE_CHECKPOINT_TRUNCATE,
                                  NULL, NULL);
}

static void close_database(backend *self)
{
    database *store = (database *)self;
    problem ignored;
    if (store->trim_count > 0)
        trim_patches(store, &ignored);
    sqlite_file_close(&store->file);
    free(store);
}

backend *sqlite_backend_open(const char *folder, bool keeps_format, problem *error)
{
    database *store = calloc(1, sizeof *store);
    if (!store) {
        problem_out_of_memory(error);
        return NULL;
    }
    store->methods = (backend){.list = list,
                               .load = load,
                               .read_snapshot = read_snapshot,
                               .commit = commit,
                               .compact = compact,
                               .reclaim_space = reclaim_space,
                               .close = close_database,
                               .read_floors = read_floors};
    store->keeps_format = keeps_format;
    if (sqlite_file_open(&store->file, folder, error))
        return &store->methods;
    close_database(&store->methods);
    return NULL;
}
