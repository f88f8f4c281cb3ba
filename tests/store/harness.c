#include "store/harness.h"

#include "format/document/document.h"
#include "store/location.h"

#include <check.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

controls database;
const live_credentials token = {.has_token = true};

static char folder[32], path[64];
static backend *real;
static pthread_mutex_t real_lock = PTHREAD_MUTEX_INITIALIZER;
static map_version *file;

void make_database(void)
{
    database = (controls){0};
    sem_init(&database.held, 0, 0);
    sem_init(&database.released, 0, 0);
    snprintf(folder, sizeof folder, "/tmp/hexmap-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/maps.db", folder);
    problem error;
    real = backend_open(folder, &error);
    ck_assert_msg(real, "%s", error.detail);

    arena memory = {0};
    arena_enter(&memory);
    field document = field_root(parse_json(LEVEL, strlen(LEVEL), &error), &error);
    hexmap_map *map = document_read(&document, &memory);
    arena_leave(&memory);
    arena_free(&memory);
    file = map_version_new("file", map, 1, (digest128){{0}});
    hexmap_map_release(map);
}

void remove_database(void)
{
    map_version_release(file);
    real->close(real);
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

static bool cut_off(problem *error)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL, "the database is down");
}

static bool enter(problem *error)
{
    pthread_mutex_lock(&real_lock);
    return !database.is_down || cut_off(error);
}

static bool leave(bool ok)
{
    pthread_mutex_unlock(&real_lock);
    return ok;
}

static bool list(backend *self, bool *everything, head_visitor *visit, void *context,
                 problem *error)
{
    (void)self;
    return leave(enter(error) && real->list(real, everything, visit, context, error));
}

static bool load(backend *self, const char *name, int64_t after, stored_map *found, problem *error)
{
    (void)self;
    database.loads++;
    return leave(enter(error) && real->load(real, name, after, found, error));
}

static bool read_snapshot(backend *self, snapshot *wanted, problem *error)
{
    (void)self;
    return leave(enter(error) && real->read_snapshot(real, wanted, error));
}

static bool commit(backend *self, map_change *changes, size_t count, problem *error)
{
    (void)self;
    if (atomic_exchange(&database.holds_commit, false)) {
        sem_post(&database.held);
        sem_wait(&database.released);
    }
    bool ok = leave(enter(error) && real->commit(real, changes, count, error));
    database.commits++;
    return database.loses_replies ? cut_off(error) : ok;
}

static bool compact(backend *self, const compaction *wanted, problem *error)
{
    (void)self;
    return leave(enter(error) && real->compact(real, wanted, error));
}

/* There is always news, after a pause. */
static int watch(backend *self, bool *has_changes)
{
    (void)self;
    pause_briefly();
    *has_changes = true;
    return -1;
}

static void close_view(backend *self)
{
    free(self);
}

static map_version *find_file(void *context, const char *name)
{
    (void)context;
    return strcmp(name, file->name) == 0 ? map_version_retain(file) : NULL;
}

static void ignore_line(void *context, const char *line)
{
    (void)context, (void)line;
}

backend *view_database(bool is_replica)
{
    backend *view = malloc(sizeof *view);
    ck_assert_ptr_nonnull(view);
    *view = (backend){.list = list,
                      .load = load,
                      .read_snapshot = read_snapshot,
                      .commit = commit,
                      .compact = compact,
                      .watch = is_replica ? watch : NULL,
                      .close = close_view};
    return view;
}

live_store *open_store(bool is_replica, size_t memory, size_t max_writes)
{
    live_options options = {
        .memory = memory, .max_writes = max_writes, .find_file = find_file, .log = ignore_line};
    problem error;
    live_store *store = live_open(view_database(is_replica), &options, &error);
    ck_assert_msg(store, "%s", error.detail);
    return store;
}

live_store *open_plain_store(void)
{
    return open_store(false, SIZE_MAX, SIZE_MAX);
}

static int keep_integer(void *result, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(int64_t *)result = strtoll(values[0], NULL, 10);
    return 0;
}

static int64_t run_sql(const char *sql)
{
    sqlite3 *connection;
    int64_t result = -1;
    pthread_mutex_lock(&real_lock);
    ck_assert_int_eq(sqlite3_open(path, &connection), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(connection, sql, keep_integer, &result, NULL), SQLITE_OK);
    sqlite3_close(connection);
    pthread_mutex_unlock(&real_lock);
    return result;
}

int64_t count_rows(const char *table)
{
    char sql[128];
    snprintf(sql, sizeof sql, "SELECT count(*) FROM %s", table);
    return run_sql(sql);
}

void alter_database(const char *sql)
{
    run_sql(sql);
}

void renew_in_database(const char *name, nanoseconds later)
{
    problem error;
    stored_map found = {0};
    ck_assert(load(NULL, name, INT64_MAX, &found, &error));
    map_change renewal = {
        .kind = CHANGE_PATCH, .name = name, .expected = found.head, .head = found.head};
    renewal.head.modified += later;
    ck_assert(commit(NULL, &renewal, 1, &error) && !renewal.conflicted);
}

static void post_done(live_request *request)
{
    sem_post(&((call *)request)->done);
}

void call_start(live_store *store, call *made, live_request request)
{
    made->request = request;
    made->request.body_length = request.body ? strlen(request.body) : 0;
    made->request.done = post_done;
    sem_init(&made->done, 0, 0);
    live_submit(store, &made->request);
}

void call_start_raise(live_store *store, call *made, const char *name, int q, int elevation)
{
    snprintf(made->body, sizeof made->body, "{\"cells\":[{\"hex\":[%d,0],\"elevation\":%d}]}", q,
             elevation);
    call_start(store, made, (live_request){.action = LIVE_PATCH, .name = name, .body = made->body});
}

int64_t call_finish(call *made)
{
    sem_wait(&made->done);
    const live_request *request = &made->request;
    int64_t version = request->result ? request->result->version : 0;
    map_version_release(request->result);
    return request->ok ? version : FAILED(request->error.code);
}

int64_t ask(live_store *store, live_request request)
{
    call made;
    call_start(store, &made, request);
    return call_finish(&made);
}

int64_t put_map(live_store *store, const char *name, const char *body)
{
    return ask(store, (live_request){.action = LIVE_PUT, .name = name, .body = body});
}

int64_t raise_hex(live_store *store, const char *name, int q, int elevation)
{
    call made;
    call_start_raise(store, &made, name, q, elevation);
    return call_finish(&made);
}

int64_t delete_map(live_store *store, const char *name)
{
    return ask(store, (live_request){.action = LIVE_DELETE, .name = name});
}

map_version *read_map(live_store *store, const char *name, int64_t min_version)
{
    call made;
    call_start(store, &made,
               (live_request){.name = name, .credentials = token, .min_version = min_version});
    sem_wait(&made.done);
    ck_assert_msg(made.request.ok, "%s", made.request.error.detail);
    return made.request.result;
}

int elevation_at(live_store *store, const char *name, int64_t min_version, int q)
{
    map_version *found = read_map(store, name, min_version);
    int elevation = hexmap_map_cell(found->map, (hexmap_hex){q, 0}).elevation;
    map_version_release(found);
    return elevation;
}

static void ignore_waking(live_listener *listener)
{
    (void)listener;
}

void listen_to(live_store *store, live_listener *listener, const char *name,
               live_credentials credentials, int64_t since)
{
    *listener = (live_listener){.wake = ignore_waking, .has_version = since >= 0, .version = since};
    live_request request = {
        .action = LIVE_LISTEN, .name = name, .credentials = credentials, .listener = listener};
    ck_assert_int_gt(ask(store, request), 0);
}

void expect_event(live_store *store, live_listener *listener, live_event_kind kind, int64_t version)
{
    live_event event;
    AWAIT((event = live_next_event(store, listener)).kind != LIVE_NO_EVENT ||
          kind == LIVE_NO_EVENT);
    patch_release(event.change);
    ck_assert_int_eq(event.kind, kind);
    ck_assert_int_eq(event.version, version);
}

void pause_briefly(void)
{
    usleep(500);
}
