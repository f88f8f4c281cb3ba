/* Chooses the back end from the setting `state`: a folder for SQLite, or a PostgreSQL URL. */
#ifndef STORE_LOCATION_H
#define STORE_LOCATION_H

#include "store/backend/backend.h"

/*
 * Opens the state that --state names, and creates it if it is new. Refuses state in a newer format.
 * NULL on failure, with a problem for the operator.
 */
backend *backend_open(const char *location, problem *error);

/* Copies the state in a folder into the database at a URL, which must have no maps. */
bool backend_import(const char *url, const char *folder, size_t *map_count, problem *error);

/* Fails, without repeating it, on what looks like a database's address and may hold a password. */
bool check_is_path(const char *location, problem *error);

#endif
