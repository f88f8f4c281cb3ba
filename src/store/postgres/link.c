/* Connecting with libpq, sending scripts without blocking, and reading rows. */
#include "store/postgres/link.h"

#include "base/clock.h"
#include "store/postgres/problem.h"

#include "json/write.h"
#include <errno.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <poll.h>
#include <stdlib.h>

/* The time allowed for connecting to each of a URL's hosts. */
#define CONNECT_SECONDS "2"

/* This limits time without progress, so that a large map can still cross a slow network. */
#define LONGEST_SILENCE (4 * SECOND)
#define LONGEST_UPGRADE (3600 * SECOND)

/* libpq would take a part of such a password for the host, and look that up. */
static bool has_stray_at_sign(const char *url)
{
    const char *authority = strstr(url, "://") + strlen("://");
    const char *at_sign = strrchr(authority, '@');
    return at_sign && at_sign != authority + strcspn(authority, "@/");
}

static bool check_url(const char *url, problem *error)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_sound = options && !has_stray_at_sign(url);
    PQconninfoFree(options);
    return is_sound ||
           problem_set(error, PROBLEM_BAD_VALUE, "state",
                       "the database's URL is malformed; write postgresql://USER@HOST:PORT/DATABASE"
                       "?OPTION=VALUE, and percent-encode any of @ / ? & = %% within those parts");
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

bool pg_connect(pg_link *link, const char *url, problem *error)
{
    if (!check_url(url, error))
        return false;
    /* Given as variables, our defaults yield to the URL, a service file and the environment. */
    setenv("PGCONNECT_TIMEOUT", CONNECT_SECONDS, false);
    setenv("PGTARGETSESSIONATTRS", "read-write", false);
    const char *keys[] = {"fallback_application_name", "dbname", "client_encoding", NULL};
    const char *values[] = {"hexmapd", url, "UTF8", NULL};
    link->connection = PQconnectdbParams(keys, values, true);
    if (PQstatus(link->connection) == CONNECTION_OK && PQsetnonblocking(link->connection, 1) == 0) {
        PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
        return true;
    }
    pg_connection_problem(error, PQerrorMessage(link->connection));
    pg_disconnect(link);
    return false;
}

void pg_disconnect(pg_link *link)
{
    PQfinish(link->connection);
    writer_free(&link->script);
    *link = (pg_link){0};
}

/* Gives whether there were any. */
static bool take_notifications(pg_link *link)
{
    bool found = false;
    for (PGnotify *next; (next = PQnotifies(link->connection)); found = true) {
        int64_t number = strtoll(next->extra, NULL, 10);
        if (next->be_pid != PQbackendPID(link->connection) && number > link->announced)
            link->announced = number;
        PQfreemem(next);
    }
    return found;
}

void pg_listen(pg_link *link)
{
    if (PQconsumeInput(link->connection))
        take_notifications(link);
    else
        pg_disconnect(link);
}

bool pg_is_in_transaction(const pg_link *link)
{
    return PQtransactionStatus(link->connection) == PQTRANS_INTRANS;
}

void pg_add(pg_link *link, const char *sql)
{
    write_bytes(&link->script, sql, strlen(sql));
}

static void write_hexadecimal(writer *out, const void *bytes, size_t length)
{
    char *at = writer_reserve(out, BASE16_ENCODE_LENGTH(length));
    if (at) {
        base16_encode_update(at, length, bytes);
        out->length += BASE16_ENCODE_LENGTH(length);
    }
}

static void add_value(pg_link *link, value given)
{
    if (given.type == VALUE_INTEGER) {
        write_format(&link->script, "%" PRId64, given.number);
    } else if (given.type == VALUE_BLOB) {
        pg_add(link, "E'\\\\x");
        write_hexadecimal(&link->script, given.bytes, (size_t)given.number);
        pg_add(link, "'");
    } else {
        char *literal = PQescapeLiteral(link->connection, given.bytes, (size_t)given.number);
        if (literal)
            pg_add(link, literal);
        else
            writer_fail(&link->script);
        PQfreemem(literal);
    }
}

void pg_add_values(pg_link *link, const char *prepared, const value *values, size_t count)
{
    write_format(&link->script, "EXECUTE %s(", prepared);
    for (size_t i = 0; i < count; i++) {
        add_value(link, values[i]);
        pg_add(link, i + 1 < count ? "," : ");");
    }
}

value pg_json(pg_link *link, writer *json)
{
    writer_finish(json);
    if (json->failed)
        writer_fail(&link->script);
    return json->failed ? text("") : (value){VALUE_TEXT, (int64_t)json->length, json->data};
}

void pg_write_digest(writer *json, const digest128 *stamp)
{
    char hexadecimal[sizeof "\\x" + BASE16_ENCODE_LENGTH(sizeof stamp->bytes)] = "\\x";
    base16_encode_update(hexadecimal + strlen("\\x"), sizeof stamp->bytes, stamp->bytes);
    write_string(json, hexadecimal);
}

static bool lost(problem *error)
{
    return pg_problem(error, "the connection was lost; try again");
}

/* Notifications are not progress: they go on arriving when only our side has been cut. */
static bool await_result(pg_link *link, problem *error)
{
    PGconn *connection = link->connection;
    nanoseconds last_progress = clock_now();
    while (PQisBusy(connection)) {
        int unsent = PQflush(connection);
        if (unsent < 0)
            return lost(error);
        if (!PQisBusy(connection))
            break;
        struct pollfd watched = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        nanoseconds patience = link->is_patient ? LONGEST_UPGRADE : LONGEST_SILENCE;
        int64_t left = (last_progress + patience - clock_now()) / MILLISECOND;
        int ready = left > 0 ? poll(&watched, 1, (int)left) : 0;
        if (ready == 0)
            return pg_problem(error, "it does not answer; check it and the network");
        if ((ready < 0 && errno != EINTR) || !PQconsumeInput(connection))
            return lost(error);
        if (!take_notifications(link) && ready > 0)
            last_progress = clock_now();
    }
    return true;
}

static bool read_result(const PGresult *result, pg_row_reader *read, void *context, problem *error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
        return state ? pg_statement_problem(error, state) : lost(error);
    }
    for (int index = 0; read && PQnfields(result) > 0 && index < PQntuples(result); index++)
        if (!read(context, (pg_row){result, index}))
            return pg_problem(error, "memory ran out while reading its answer; try again");
    return true;
}

static bool send_script(pg_link *link, problem *error)
{
    write_bytes(&link->script, "", 1);
    if (link->script.failed)
        return pg_problem(error, "memory ran out before it was asked; try again");
    bool sent = PQsendQuery(link->connection, link->script.data);
    writer_free(&link->script);
    return sent || lost(error);
}

bool pg_run(pg_link *link, pg_row_reader *read, void *context, problem *error)
{
    bool ok = send_script(link, error);
    while (ok && await_result(link, error)) {
        PGresult *result = PQgetResult(link->connection);
        if (!result)
            return true;
        ok = read_result(result, read, context, error);
        PQclear(result);
    }
    pg_disconnect(link);
    return false;
}

static bool keep_integer(void *result, pg_row row)
{
    *(int64_t *)result = pg_integer(row, 0);
    return true;
}

bool pg_run_for_integer(pg_link *link, int64_t *result, problem *error)
{
    *result = 0;
    return pg_run(link, keep_integer, result, error);
}

bool pg_is_null(pg_row row, int column)
{
    return PQgetisnull(row.result, row.index, column);
}

const char *pg_text(pg_row row, int column)
{
    return PQgetvalue(row.result, row.index, column);
}

int64_t pg_integer(pg_row row, int column)
{
    return strtoll(pg_text(row, column), NULL, 10);
}

char *pg_bytes(pg_row row, int column, size_t *length)
{
    return (char *)PQunescapeBytea((const unsigned char *)pg_text(row, column), length);
}

digest128 pg_digest(pg_row row, int column)
{
    digest128 stamp = {{0}};
    size_t digit_count = BASE16_ENCODE_LENGTH(sizeof stamp.bytes), length;
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    if ((size_t)PQgetlength(row.result, row.index, column) == strlen("\\x") + digit_count)
        base16_decode_update(&decoder, &length, stamp.bytes, digit_count,
                             pg_text(row, column) + strlen("\\x"));
    return stamp;
}

static bool ask_server_pid(pg_link *link, int64_t *pid, problem *error)
{
    pg_add(link, "SELECT pg_backend_pid();");
    return pg_run_for_integer(link, pid, error);
}

/*
 * A pooler greets its client with a process id of its own making. It shares sessions if ours
 * changes between transactions, or if a second client is given it. One look could be misled by a
 * pool that is still growing, so there are several.
 */
bool pg_check_own_session(pg_link *link, const char *url, problem *error)
{
    const int looks = 5;
    int64_t first;
    if (!ask_server_pid(link, &first, error))
        return false;
    if (first == PQbackendPID(link->connection))
        return true;
    pg_link other = {0};
    problem ignored;
    pg_connect(&other, url, &ignored);
    bool is_own = true;
    for (int look = 0; is_own && look < looks; look++) {
        int64_t ours, ours_again, others = 0;
        if (other.connection)
            ask_server_pid(&other, &others, &ignored);
        is_own =
            ask_server_pid(link, &ours, error) && ask_server_pid(link, &ours_again, error) &&
            ((ours == first && ours_again == first && others != first) || pg_pooler_problem(error));
    }
    pg_disconnect(&other);
    return is_own;
}
