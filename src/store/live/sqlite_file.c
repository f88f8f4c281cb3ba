#include "store/live/sqlite_file.h"

#include "store/live/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATABASE_NAME "maps.db"

enum {
    FORMAT_VERSION = 1
};

/*
 * A map's patches are chained, newest first, in place of an index. A commit to many maps then
 * appends to one page, where an index would have it write a page for each map.
 */
static const char schema[] =
    "BEGIN;"
    "CREATE TABLE format (version INTEGER NOT NULL);"
    "INSERT INTO format VALUES (1);"
    "CREATE TABLE snapshots (digest BLOB PRIMARY KEY NOT NULL, bytes BLOB NOT NULL);"
    "CREATE TABLE maps (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL,"
    " version INTEGER NOT NULL, stamp BLOB NOT NULL, key_digest BLOB NOT NULL,"
    " hex_count INTEGER NOT NULL, is_public INTEGER NOT NULL,"
    " snapshot BLOB NOT NULL, snapshot_version INTEGER NOT NULL, last_patch INTEGER NOT NULL);"
    "CREATE INDEX maps_by_snapshot ON maps (snapshot);"
    "CREATE TABLE patches (id INTEGER PRIMARY KEY, previous INTEGER NOT NULL,"
    " version INTEGER NOT NULL, text TEXT NOT NULL);"
    "CREATE TABLE floors (slot INTEGER PRIMARY KEY, version INTEGER NOT NULL);"
    "COMMIT;";

static const char settings[] = "PRAGMA auto_vacuum = FULL;"
                               "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA journal_size_limit = 8388608;"
                               "PRAGMA secure_delete = ON;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA cache_size = -16384;";

static bool system_failure(problem *error, const char *action)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "cannot %s: %s; --state takes a folder that this user can write to", action,
                       strerror(errno));
}

static bool database_failure(const sqlite_file *file, problem *error)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "cannot use " DATABASE_NAME ": %s; check the disk, or restore a backup",
                       sqlite3_errmsg(file->connection));
}

/* Makes a new folder's own name durable. */
static bool sync_parent(int folder)
{
    int parent = openat(folder, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (parent < 0)
        return false;
    bool synced = fsync(parent) == 0;
    close(parent);
    return synced;
}

static bool lock_folder(sqlite_file *file, const char *folder, problem *error)
{
    bool is_new = mkdir(folder, 0700) == 0;
    if (!is_new && errno != EEXIST)
        return system_failure(error, "create it");
    file->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file->folder < 0 || (is_new && !sync_parent(file->folder)))
        return system_failure(error, "open it");
    if (flock(file->folder, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return system_failure(error, "lock it");
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "in use by another hexmapd; stop that one, or give each its own --state");
}

/* SQLite gives its other files the mode of this one. */
static bool make_private(const sqlite_file *file, problem *error)
{
    int database = openat(file->folder, DATABASE_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (database < 0)
        return system_failure(error, "open " DATABASE_NAME);
    bool done = fchmod(database, 0600) == 0 || system_failure(error, "protect " DATABASE_NAME);
    close(database);
    return done;
}

static bool select_integer(const sqlite_file *file, const char *sql, int *result)
{
    sqlite3_stmt *statement = NULL;
    bool found = sqlite3_prepare_v2(file->connection, sql, -1, &statement, NULL) == SQLITE_OK &&
                 sqlite3_step(statement) == SQLITE_ROW;
    if (found)
        *result = sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    return found;
}

static bool check_format(const sqlite_file *file, problem *error)
{
    int version;
    if (!select_integer(file, "SELECT version FROM format", &version))
        return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                           DATABASE_NAME " is not hexmapd's; give --state a folder of its own");
    return format_is_readable(version, FORMAT_VERSION, error);
}

static bool execute(const sqlite_file *file, const char *sql, problem *error)
{
    return sqlite3_exec(file->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_failure(file, error);
}

static bool open_database(sqlite_file *file, const char *folder, problem *error)
{
    char path[PATH_MAX + sizeof DATABASE_NAME];
    snprintf(path, sizeof path, "%s/" DATABASE_NAME, folder);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    int table_count;
    if (sqlite3_open_v2(path, &file->connection, flags, NULL) != SQLITE_OK ||
        !select_integer(file, "SELECT count(*) FROM sqlite_master", &table_count))
        return database_failure(file, error);
    if (table_count > 0)
        return check_format(file, error) && execute(file, settings, error);
    return execute(file, settings, error) && execute(file, schema, error);
}

bool sqlite_file_open(sqlite_file *file, const char *folder, problem *error)
{
    *file = (sqlite_file){.folder = -1};
    return (lock_folder(file, folder, error) && make_private(file, error) &&
            open_database(file, folder, error)) ||
           problem_prefix(error, folder);
}

bool sqlite_file_exists(const char *folder, problem *error)
{
    char path[PATH_MAX + sizeof DATABASE_NAME];
    snprintf(path, sizeof path, "%s/" DATABASE_NAME, folder);
    return access(path, F_OK) == 0 ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL, "%s: %s; give a folder that --state made",
                       path, strerror(errno));
}

void sqlite_file_close(sqlite_file *file)
{
    sqlite3_close(file->connection);
    if (file->folder >= 0)
        close(file->folder);
}
