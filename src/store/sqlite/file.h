/*
 * The SQLite database in a state folder: its lock, its settings, and opening it. A new database is
 * made under another name and then renamed, so that maps.db is always a whole one.
 */
#ifndef STORE_SQLITE_FILE_H
#define STORE_SQLITE_FILE_H

#include "store/sqlite/tables.h"

#include <limits.h>

enum {
    KEPT_NAME_SIZE = 48
};

typedef struct sqlite_file {
    tables db;
    bool is_short_of_space; /* the connection keeps backups out, so close it after each use */
    int folder;             /* open, and locked against other daemons */
    char path[PATH_MAX];
} sqlite_file;

/* Creates what is missing, for its owner alone. Close the file even if this fails. */
bool sqlite_file_open(sqlite_file *file, const char *folder, problem *error);
void sqlite_file_close(sqlite_file *file);

/* Does nothing if there is a connection. A failure is left in `file->db`. */
void sqlite_file_connect(sqlite_file *file);

/*
 * Replaces the database with a copy of what can be read, in the present format. If it is known or
 * found to be damaged, the old file stays under `kept_name`, which is otherwise empty. Gives a
 * SQLite result code.
 */
int sqlite_file_rebuild(sqlite_file *file, bool is_damaged, char kept_name[KEPT_NAME_SIZE]);

/* Whether its disk could hold a copy of the database. */
bool sqlite_file_has_room(const sqlite_file *file);

bool sqlite_file_exists(const char *folder, problem *error);

#endif
