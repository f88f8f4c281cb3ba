/*
 * A connection to PostgreSQL that never waits long, and whose problems are safe to show.
 *
 * Statements are gathered into a script, which goes as one message. The server reads all of it
 * before it starts, so a replica that dies or is cut off in mid-send holds no lock.
 */
#ifndef STORE_POSTGRES_LINK_H
#define STORE_POSTGRES_LINK_H

#include "store/backend/sql.h"

#include <libpq-fe.h>

/* Starts zeroed. */
typedef struct pg_link {
    PGconn *connection; /* NULL after any failure */
    writer script;
    int64_t announced; /* the highest number that another session has sent with NOTIFY */
    bool is_patient;   /* waits for as long as an upgrade may take */
} pg_link;

bool pg_connect(pg_link *link, const char *url, problem *error);
void pg_disconnect(pg_link *link);

/* Fails behind a pooler that shares sessions between its clients. Leaves nothing in the session. */
bool pg_check_own_session(pg_link *link, const char *url, problem *error);

/* Takes in notifications without blocking. Disconnects if the server has gone. */
void pg_listen(pg_link *link);

bool pg_is_in_transaction(const pg_link *link);

/* These add to the script of a connected link. */
void pg_add(pg_link *link, const char *sql);
void pg_add_values(pg_link *link, const char *prepared, const value *values, size_t count);

#define PG_ADD_CALL(link, prepared, ...)                                                           \
    pg_add_values(link, prepared, (value[]){__VA_ARGS__}, COUNT_OF(((value[]){__VA_ARGS__})))

/* Finishes JSON that is to be a parameter. If memory ran out for it, the script fails. */
value pg_json(pg_link *link, writer *json);

/* A digest as a JSON string that the server reads as bytea. */
void pg_write_digest(writer *json, const digest128 *stamp);

typedef struct pg_row {
    const PGresult *result;
    int index;
} pg_row;

/* False if memory ran out. */
typedef bool pg_row_reader(void *context, pg_row row);

/* Sends and empties the script. `read` may be NULL, and gets no row that has no columns. */
bool pg_run(pg_link *link, pg_row_reader *read, void *context, problem *error);

/* The same, keeping the first column of the last row, or 0 if there is none. */
bool pg_run_for_integer(pg_link *link, int64_t *result, problem *error);

bool pg_is_null(pg_row row, int column);
const char *pg_text(pg_row row, int column);
int64_t pg_integer(pg_row row, int column);

/* All zero if the column does not hold one. */
digest128 pg_digest(pg_row row, int column);

/* From malloc; NULL when out of memory. */
char *pg_bytes(pg_row row, int column, size_t *length);

#endif
