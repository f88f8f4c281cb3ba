/* Locking the state folder, and creating, checking, opening and replacing its database file. */
#include "store/sqlite/file.h"

#include "store/sqlite/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/macros.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define DATABASE_NAME "maps.db"
#define LOG_NAME DATABASE_NAME "-wal"
#define LOG_INDEX_NAME DATABASE_NAME "-shm"
#define DRAFT_NAME DATABASE_NAME ".new"

/* None of these writes to a database that hexmapd has used, so they work on a full disk. */
static const char settings[] = "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA journal_size_limit = 8388608;"
                               "PRAGMA secure_delete = ON;"
                               "PRAGMA cell_size_check = ON;"
                               "PRAGMA cache_size = -16384;";

/* A new database needs no journal, since an unfinished one is thrown away. */
static const char new_database_settings[] = "PRAGMA auto_vacuum = FULL;"
                                            "PRAGMA journal_mode = OFF;"
                                            "PRAGMA secure_delete = ON;";

/* Each needs less of the disk than the one before. */
typedef enum access_mode {
    ACCESS_SHARED,
    ACCESS_EXCLUSIVE, /* keeps the log's index in memory */
    ACCESS_IMMUTABLE  /* has no log, and cannot write */
} access_mode;

static bool system_failure(problem *error, const char *action)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "cannot %s: %s; --state takes a folder that this user can write to", action,
                       strerror(errno));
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

/* 0 if it is not there. */
static off_t size_of(const sqlite_file *file, const char *name)
{
    struct stat status;
    return fstatat(file->folder, name, &status, 0) == 0 ? status.st_size : 0;
}

bool sqlite_file_has_room(const sqlite_file *file)
{
    struct statvfs disk;
    return fstatvfs(file->folder, &disk) == 0 &&
           (off_t)(disk.f_bavail * disk.f_frsize) > size_of(file, DATABASE_NAME);
}

/* `suffix` is the rest of the file's name, and any options. */
static void open_connection(const sqlite_file *file, tables *db, const char *suffix)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *at = file->path; *at; at++)
        sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*at);
    sqlite3_str_appendall(uri, suffix);
    char *finished = sqlite3_str_finish(uri);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    tables_record_result(db, finished ? sqlite3_open_v2(finished, &db->connection, flags, NULL)
                                      : SQLITE_NOMEM);
    sqlite3_free(finished);
}

static void connect_as(sqlite_file *file, access_mode mode)
{
    tables *db = &file->db;
    tables_close(db);
    db->failure = SQLITE_OK;
    file->is_short_of_space = mode != ACCESS_SHARED;
    open_connection(file, db, mode == ACCESS_IMMUTABLE ? "?immutable=1" : "");
    if (mode == ACCESS_EXCLUSIVE)
        tables_execute(db, "PRAGMA locking_mode = EXCLUSIVE");
    tables_execute(db, "PRAGMA temp_store = MEMORY");
    tables_read_format(db);
    if (db->format < 1 || db->format > STORE_FORMAT)
        return;
    tables_execute(db, settings);
    /* If the settings have just turned the log on, this makes its files. */
    tables_execute(db, "SELECT version FROM format");
}

static bool may_lack_space(int failure)
{
    return failure == SQLITE_FULL || failure == SQLITE_IOERR || failure == SQLITE_CANTOPEN;
}

/* Closing would otherwise move the log into a file that we have refused. */
static void close_untouched(tables *db)
{
    if (db->connection)
        sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    tables_close(db);
}

void sqlite_file_connect(sqlite_file *file)
{
    tables *db = &file->db;
    if (db->connection)
        return;
    connect_as(file, ACCESS_SHARED);
    if (may_lack_space(db->failure))
        connect_as(file, ACCESS_EXCLUSIVE);
    if (may_lack_space(db->failure) && size_of(file, LOG_NAME) == 0)
        connect_as(file, ACCESS_IMMUTABLE);
    if (db->failure != SQLITE_OK)
        close_untouched(db);
}

/* SQLite gives its other files the mode of this one. */
static void start_new_database(const sqlite_file *file, tables *new_db)
{
    int made = openat(file->folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (made < 0)
        tables_record_result(new_db, errno == ENOSPC ? SQLITE_FULL : SQLITE_CANTOPEN);
    else
        close(made);
    open_connection(file, new_db, ".new");
    tables_execute(new_db, new_database_settings);
    tables_run(new_db, BEGIN, NULL);
    tables_create(new_db);
}

/* Committing also syncs the file to disk. */
static void finish_new_database(tables *new_db)
{
    tables_run(new_db, COMMIT, NULL);
    tables_execute(new_db, "PRAGMA journal_mode = WAL");
    tables_close(new_db);
}

/* The write-ahead log must be empty. Its files are unlinked, as a backup may have them open. */
static bool install_new_database(const sqlite_file *file)
{
    unlinkat(file->folder, LOG_NAME, 0);
    unlinkat(file->folder, LOG_INDEX_NAME, 0);
    return renameat(file->folder, DRAFT_NAME, file->folder, DATABASE_NAME) == 0 &&
           fsync(file->folder) == 0;
}

static bool keep_damaged(const sqlite_file *file, char name[KEPT_NAME_SIZE])
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, KEPT_NAME_SIZE, DATABASE_NAME ".damaged-%lld.%06ld", (long long)now.tv_sec,
             now.tv_nsec / 1000);
    return linkat(file->folder, DATABASE_NAME, file->folder, name, 0) == 0;
}

int sqlite_file_rebuild(sqlite_file *file, bool is_damaged, char kept_name[KEPT_NAME_SIZE])
{
    tables *db = &file->db, new_db = {0};
    kept_name[0] = '\0';
    sqlite_file_connect(file);
    if (db->failure == SQLITE_OK)
        tables_record_result(db, sqlite3_wal_checkpoint_v2(db->connection, "main",
                                                           SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL));
    if (db->failure == SQLITE_OK) {
        start_new_database(file, &new_db);
        is_damaged |= tables_copy(db, &new_db);
        finish_new_database(&new_db);
    }
    int result = db->failure != SQLITE_OK ? db->failure : new_db.failure;
    db->failure = SQLITE_OK;
    tables_close(db);
    if (result == SQLITE_OK &&
        ((is_damaged && !keep_damaged(file, kept_name)) || !install_new_database(file)))
        result = SQLITE_IOERR;
    unlinkat(file->folder, DRAFT_NAME, 0);
    return result;
}

static bool cut_short(problem *error)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       DATABASE_NAME " has lost some or all of its bytes; restore a backup, or "
                                     "empty the folder to start with no maps");
}

static bool database_failure(int failure, problem *error)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "cannot use " DATABASE_NAME ": %s; %s", sqlite3_errstr(failure),
                       may_lack_space(failure) ? "check the disk and its free space"
                                               : "check the disk, or restore a backup");
}

static bool create_if_new(const sqlite_file *file, problem *error)
{
    unlinkat(file->folder, DRAFT_NAME, 0);
    if (faccessat(file->folder, DATABASE_NAME, F_OK, 0) == 0 || errno != ENOENT)
        return true;
    if (size_of(file, LOG_NAME) > 0)
        return cut_short(error);
    if (faccessat(file->folder, ".", W_OK, 0) != 0)
        return system_failure(error, "create " DATABASE_NAME);
    tables new_db = {0};
    start_new_database(file, &new_db);
    finish_new_database(&new_db);
    if (new_db.failure != SQLITE_OK)
        return database_failure(new_db.failure, error);
    return install_new_database(file) || system_failure(error, "create " DATABASE_NAME);
}

/* The start of a database file, from https://sqlite.org/fileformat.html. */
typedef struct file_header {
    char magic[16];
    uint8_t page_size[2], other[10], page_count[4];
} file_header;

static bool protect_and_read_header(const sqlite_file *file, file_header *header, problem *error)
{
    int database = openat(file->folder, DATABASE_NAME, O_RDWR | O_CLOEXEC);
    if (database < 0)
        return system_failure(error, "open " DATABASE_NAME);
    struct stat status;
    /* Even a change of mode may need space. */
    bool is_private = fstat(database, &status) == 0 && (status.st_mode & 0777) == 0600;
    bool ok = is_private || fchmod(database, 0600) == 0 ||
              system_failure(error, "protect " DATABASE_NAME);
    ssize_t length = ok ? read(database, header, sizeof *header) : 0;
    if (ok && length != sizeof *header)
        ok = length < 0 ? system_failure(error, "read " DATABASE_NAME) : cut_short(error);
    close(database);
    return ok;
}

static bool is_shorter_than_it_says(const sqlite_file *file, const file_header *header)
{
    off_t page_size = READ_UINT16(header->page_size);
    return memcmp(header->magic, "SQLite format 3", sizeof header->magic) == 0 &&
           size_of(file, DATABASE_NAME) < page_size * READ_UINT32(header->page_count);
}

/* SQLite would take an empty file for a new database, and missing bytes for zeros. */
static bool open_database(sqlite_file *file, problem *error)
{
    tables *db = &file->db;
    file_header header = {0};
    if (!protect_and_read_header(file, &header, error))
        return false;
    bool is_short = is_shorter_than_it_says(file, &header);
    if (is_short && size_of(file, LOG_NAME) == 0)
        return cut_short(error);
    sqlite_file_connect(file);
    /* After a checkpoint that was interrupted, the log still has the pages that are missing. */
    if (is_short)
        tables_check(db, "PRAGMA quick_check(1)");
    if (db->failure != SQLITE_OK) {
        close_untouched(db);
        return is_short && db->failure == SQLITE_CORRUPT ? cut_short(error)
                                                         : database_failure(db->failure, error);
    }
    if (db->format == 0)
        return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                           DATABASE_NAME " is not hexmapd's; give --state a folder of its own");
    return format_is_readable(db->format, error);
}

static bool set_path(sqlite_file *file, const char *folder, problem *error)
{
    errno = ENAMETOOLONG;
    return snprintf(file->path, sizeof file->path, "%s/" DATABASE_NAME, folder) <
               (int)sizeof file->path ||
           system_failure(error, "create it");
}

bool sqlite_file_open(sqlite_file *file, const char *folder, problem *error)
{
    /* Counting would take a lock for each allocation. Once SQLite is in use, this does nothing. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    *file = (sqlite_file){.folder = -1};
    return (set_path(file, folder, error) && lock_folder(file, folder, error) &&
            create_if_new(file, error) && open_database(file, error)) ||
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
    tables_close(&file->db);
    if (file->folder >= 0)
        close(file->folder);
}
