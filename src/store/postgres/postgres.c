/* The back end for replicas: a PostgreSQL database that they share. */
#include "store/postgres/postgres.h"

#include "store/backend/checksum.h"
#include "store/postgres/commit.h"

#include <stdlib.h>

typedef struct database {
    backend methods;
    pg_link link;
    int64_t position;  /* in `changes`, as of the last listing */
    bool has_position; /* not in a new session, which may be with a restored database */
    bool wants_lock;
    char url[];
} database;

/* The columns after a head's, in a listing and in a loaded map. */
enum {
    HEAD_CHECKSUM = 7,
    LISTED_NAME,
    LISTED_POSITION
};
enum {
    LOADED_SNAPSHOT = HEAD_CHECKSUM + 1,
    LOADED_SNAPSHOT_VERSION,
    LOADED_SNAPSHOT_CHECKSUM,
    LOADED_PATCH_VERSION,
    LOADED_PATCH_BEFORE,
    LOADED_PATCH,
    LOADED_PATCH_CHECKSUM
};

static bool reconnect(database *db, problem *error)
{
    if (!db->link.connection)
        db->has_position = db->wants_lock = false;
    return pg_open_session(&db->link, db->url, false, error);
}

/* Gives whether the head matches its checksum. */
static bool read_head(pg_row row, const char *name, map_head *head)
{
    *head = (map_head){.version = pg_integer(row, 0),
                       .stamp = pg_digest(row, 1),
                       .key_digest = pg_digest(row, 2),
                       .hex_count = pg_integer(row, 3),
                       .is_public = pg_text(row, 4)[0] == 't',
                       .modified = pg_integer(row, 5),
                       .ttl = pg_integer(row, 6)};
    if (same_digest(pg_digest(row, HEAD_CHECKSUM), head_checksum(name, head)))
        return true;
    sanitize_head(head);
    return false;
}

typedef struct listing {
    head_visitor *visit;
    void *context;
    bool is_whole;
    int64_t from, reached;
} listing;

static bool has_gap(const listing *progress)
{
    int64_t commits = progress->reached - progress->from;
    return !progress->is_whole && (commits < 0 || commits > PG_KEPT_CHANGES);
}

static bool visit_row(void *context, pg_row row)
{
    listing *progress = context;
    progress->reached = pg_integer(row, LISTED_POSITION);
    if (has_gap(progress) || pg_is_null(row, LISTED_NAME))
        return true;
    const char *name = pg_text(row, LISTED_NAME);
    if (pg_is_null(row, 0))
        return progress->visit(progress->context, name, NULL);
    map_head head;
    problem ignored;
    if (!read_head(row, name, &head) && !map_name_check(name, &ignored))
        return true;
    return progress->visit(progress->context, name, &head);
}

/*
 * A replica that has lost a race must catch up before it tries again, so against a busy one it
 * would lose for ever. It therefore takes the writers' lock before it lists, and keeps it until its
 * commit or, if it makes none, its next listing.
 */
static void take_or_release_lock(database *db)
{
    if (db->wants_lock)
        pg_add_writers_lock(&db->link);
    else if (pg_is_in_transaction(&db->link))
        pg_add(&db->link, "COMMIT;");
    db->wants_lock = false;
}

static bool list(backend *self, bool *everything, head_visitor *visit, void *context,
                 problem *error)
{
    database *db = (database *)self;
    if (!reconnect(db, error))
        return false;
    take_or_release_lock(db);
    db->link.announced = 0;
    listing progress = {visit, context, .is_whole = *everything || !db->has_position,
                        .from = db->position};
    if (!progress.is_whole) {
        PG_ADD_CALL(&db->link, "list_changes", integer(progress.from));
        if (!pg_run(&db->link, visit_row, &progress, error))
            return false;
        progress.is_whole = has_gap(&progress);
    }
    if (progress.is_whole) {
        pg_add(&db->link, "EXECUTE list_maps;");
        if (!pg_run(&db->link, visit_row, &progress, error))
            return false;
    }
    *everything = progress.is_whole;
    db->position = progress.reached;
    db->has_position = true;
    return true;
}

typedef struct loading {
    const char *name;
    stored_map *found;
} loading;

static bool read_map_row(void *context, pg_row row)
{
    const loading *job = context;
    stored_map *found = job->found;
    if (row.index == 0) {
        found->snapshot_digest = pg_digest(row, LOADED_SNAPSHOT);
        found->snapshot_version = pg_integer(row, LOADED_SNAPSHOT_VERSION);
        found->is_damaged = !read_head(row, job->name, &found->head) ||
                            !same_digest(pg_digest(row, LOADED_SNAPSHOT_CHECKSUM),
                                         snapshot_checksum(job->name, found->snapshot_version,
                                                           found->snapshot_digest));
    }
    const char *json = pg_text(row, LOADED_PATCH);
    return pg_is_null(row, LOADED_PATCH) ||
           take_older_patch(found, job->name,
                            &(patch_row){.version = pg_integer(row, LOADED_PATCH_VERSION),
                                         .before = pg_digest(row, LOADED_PATCH_BEFORE),
                                         .text = json,
                                         .length = strlen(json),
                                         .checksum = pg_digest(row, LOADED_PATCH_CHECKSUM)});
}

static bool load(backend *self, const char *name, int64_t after, stored_map *found, problem *error)
{
    database *db = (database *)self;
    if (!reconnect(db, error))
        return false;
    PG_ADD_CALL(&db->link, "load_map", text(name), integer(after));
    bool ok = pg_run(&db->link, read_map_row, &(loading){name, found}, error);
    finish_patches(found, after);
    return ok;
}

static bool read_snapshot_row(void *context, pg_row row)
{
    snapshot *wanted = context;
    wanted->bytes = pg_bytes(row, 0, &wanted->length);
    return wanted->bytes != NULL;
}

static bool read_snapshot(backend *self, snapshot *wanted, problem *error)
{
    database *db = (database *)self;
    if (!reconnect(db, error))
        return false;
    PG_ADD_CALL(&db->link, "find_snapshot", digest(&wanted->digest));
    return pg_run(&db->link, read_snapshot_row, wanted, error);
}

static bool commit(backend *self, map_change *changes, size_t count, problem *error)
{
    database *db = (database *)self;
    if (!reconnect(db, error))
        return false;
    bool had_lock = pg_is_in_transaction(&db->link);
    if (!pg_commit(&db->link, changes, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        db->wants_lock |= changes[i].conflicted;
    /* A conflict under the lock means that a head changed unannounced, so list them all. */
    if (had_lock && db->wants_lock)
        db->has_position = false;
    return true;
}

static bool compact(backend *self, const compaction *wanted, problem *error)
{
    database *db = (database *)self;
    /* After a failover the same version may be other content, which the next listing will show. */
    return reconnect(db, error) && (!db->has_position || pg_compact(&db->link, wanted, error));
}

static int watch(backend *self, bool *has_changes)
{
    database *db = (database *)self;
    pg_link *link = &db->link;
    if (!link->connection)
        return -1;
    pg_listen(link);
    *has_changes = !link->connection || !db->has_position || link->announced > db->position ||
                   pg_is_in_transaction(link);
    return PQsocket(link->connection);
}

static bool read_clock(backend *self, nanoseconds *now, problem *error)
{
    database *db = (database *)self;
    if (!reconnect(db, error))
        return false;
    pg_add(&db->link, "SELECT (extract(epoch FROM clock_timestamp()) * 1e9)::bigint;");
    return pg_run_for_integer(&db->link, now, error);
}

static void close_database(backend *self)
{
    pg_disconnect(&((database *)self)->link);
    free(self);
}

backend *postgres_backend_open(const char *url, problem *error)
{
    size_t url_size = strlen(url) + 1;
    database *db = calloc(1, sizeof *db + url_size);
    if (!db) {
        problem_out_of_memory(error);
        return NULL;
    }
    memcpy(db->url, url, url_size);
    db->methods = (backend){.list = list,
                            .load = load,
                            .read_snapshot = read_snapshot,
                            .commit = commit,
                            .compact = compact,
                            .watch = watch,
                            .read_clock = read_clock,
                            .close = close_database};
    if (pg_open_session(&db->link, url, true, error))
        return &db->methods;
    free(db);
    return NULL;
}
