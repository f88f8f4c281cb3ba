/* The SQLite database in a state folder: its lock, its settings and its tables. */
#ifndef STORE_LIVE_SQLITE_FILE_H
#define STORE_LIVE_SQLITE_FILE_H

#include "format/problem.h"

#include <sqlite3.h>

typedef struct sqlite_file {
    sqlite3 *connection;
    int folder; /* open, and locked against other daemons */
} sqlite_file;

/* Creates what is missing, for its owner alone. Close the file even if this fails. */
bool sqlite_file_open(sqlite_file *file, const char *folder, problem *error);
void sqlite_file_close(sqlite_file *file);

bool sqlite_file_exists(const char *folder, problem *error);

#endif
