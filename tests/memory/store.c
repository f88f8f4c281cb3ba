/*
 * Fails each allocation in turn in the store, SQLite's too. A request has its usual effect, or says
 * that memory ran out. It never leaves half a change, or takes a sound map for a damaged one.
 */
#include "format/maps.h"
#include "store/files.h"
#include "store/harness.h"
#include "store/location.h"
#include "support/allocations.h"
#include "support/suite.h"

#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL_MEMBERS                                                                              \
    "\"format\":\"hexmap/1\",\"terrains\":{\"grass\":{}},\"fill\":\"grass\","                      \
    "\"shape\":{\"type\":\"hexagon\",\"radius\":2}"
#define SMALL "{" SMALL_MEMBERS "}"
#define LONG_MARKER "{\"markers\":{\"a\":{\"hex\":[0,0],\"description\":\"%*s\"}}}"
#define RAISE "{\"cells\":[{\"hex\":[0,0],\"elevation\":9}]}"

/* These thousands of commits need not reach the disk. */
__attribute__((visibility("default"))) int fsync(int fd)
{
    return fd < 0;
}

__attribute__((visibility("default"))) int fdatasync(int fildes)
{
    return fsync(fildes);
}

static sqlite3_mem_methods sqlite_allocator;

static void *allocate_for_sqlite(int size)
{
    return may_allocate() ? sqlite_allocator.xMalloc(size) : NULL;
}

static void *reallocate_for_sqlite(void *block, int size)
{
    return may_allocate() ? sqlite_allocator.xRealloc(block, size) : NULL;
}

static void count_sqlites_allocations(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_allocator);
    sqlite3_mem_methods counting = sqlite_allocator;
    counting.xMalloc = allocate_for_sqlite;
    counting.xRealloc = reallocate_for_sqlite;
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_MALLOC, &counting), SQLITE_OK);
}

static void expect_lack_of_memory(const problem *error, bool has_failed, long index)
{
    EXPECT(has_failed && strstr(error->detail, "memory") && !strstr(error->detail, "damaged"),
           "allocation %ld: %s", index, error->detail);
}

/* The digest of the map's export; all zero if there is no such map. */
static digest128 content_of(live_store *store, const char *name)
{
    call made;
    call_start(store, &made, (live_request){.name = name, .credentials = token});
    sem_wait(&made.done);
    if (!made.request.ok) {
        EXPECT(made.request.error.code == PROBLEM_UNKNOWN_MAP, "%s", made.request.error.detail);
        return (digest128){{0}};
    }
    char *text = export_text(made.request.result->map, false);
    digest128 digest = digest_of(text, strlen(text));
    free(text);
    map_version_release(made.request.result);
    return digest;
}

/* Each acts on the map "m". Only a read finds it unloaded. */
typedef struct scenario {
    const char *first; /* the PUT that made the map, which then had one patch; NULL for no map */
    live_action action;
    const char *body;
    size_t padding; /* if not 0, the body is a patch with a marker of that many bytes */
    bool reveals;
    bool has_aftermath; /* goes on allocating after its reply, until the store is closed */
} scenario;

static const scenario scenarios[] = {
    {NULL, LIVE_PUT, .body = SMALL},
    {NULL, LIVE_PUT, .body = FORK_OF("file")},
    {NULL, LIVE_PUT, .body = FORK_OF("edited")},
    {NULL, LIVE_PUT, .body = "{\"fork\":\"edited\",\"hide\":\"fog\",\"ttl\":1000}"},
    {SMALL, LIVE_PUT, .body = "{\"fork\":\"edited\",\"keep_key\":true}"},
    {SMALL, LIVE_PUT, .body = FORK_OF("m")},
    {SMALL, LIVE_READ, .body = NULL},
    {SMALL, LIVE_PATCH, .body = RAISE},
    {SMALL, LIVE_PATCH, .padding = 20000},
    {SMALL, LIVE_PATCH, .padding = 140000, .has_aftermath = true},
    {"{\"fork\":\"edited\",\"hide\":\"fog\"}", LIVE_PATCH, "{}", .reveals = true},
    {SMALL, LIVE_DELETE, .body = NULL},
};

static live_store *reopen(live_store *store)
{
    live_close(store);
    return open_plain_store();
}

static live_store *prepare(live_store *store, const scenario *plan)
{
    delete_map(store, "m");
    content_of(store, "edited");
    if (plan->first)
        EXPECT(put_map(store, "m", plan->first) > 0 && raise_hex(store, "m", 1, 1) > 0, "no map");
    return plan->action == LIVE_READ ? reopen(store) : store;
}

static void fail_each_allocation(const scenario *plan, live_request request)
{
    live_store *store = prepare(open_plain_store(), plan);
    digest128 before = content_of(store, "m");
    ck_assert_int_ge(ask(store, request), 0);
    digest128 after = content_of(store, "m");
    store = prepare(store, plan);
    long refusals = 0;
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        call made;
        allocations_fail_at(index);
        call_start(store, &made, request);
        bool is_done = call_finish(&made) >= 0;
        if (plan->has_aftermath)
            live_close(store);
        has_failed = allocations_restore();
        if (plan->has_aftermath)
            store = open_plain_store();

        digest128 left = content_of(store, "m");
        if (!is_done) {
            expect_lack_of_memory(&made.request.error, has_failed, index);
            refusals++;
            if (same_digest(left, before) && plan->action != LIVE_READ)
                continue;
            EXPECT(plan->action == LIVE_READ ||
                       made.request.error.code == PROBLEM_STORE_UNAVAILABLE,
                   "allocation %ld left its mark", index);
        }
        EXPECT(same_digest(left, after), "allocation %ld changed the result", index);
        if (plan->action != LIVE_READ) {
            store = reopen(store);
            EXPECT(same_digest(content_of(store, "m"), after), "allocation %ld lost it", index);
        }
        store = plan->action == LIVE_READ ? reopen(store) : prepare(store, plan);
    }
    live_close(store);
    ck_assert_int_gt(refusals, 0);
}

START_TEST(requests)
{
    const scenario *plan = &scenarios[_i];
    count_sqlites_allocations();
    make_database();
    live_store *store = open_plain_store();
    put_map(store, "edited", SMALL);
    raise_hex(store, "edited", 2, 2);
    map_version *source = read_map(store, "edited", 0);
    live_close(store);

    const hexmap_hex seen[] = {{0, 0}, {2, 0}};
    fog_reveal reveal = {source->map, seen, COUNT_OF(seen)};
    char *padded = NULL;
    if (plan->padding > 0)
        ck_assert(asprintf(&padded, LONG_MARKER, (int)plan->padding, "") > 0);
    fail_each_allocation(plan, (live_request){.action = plan->action,
                                              .name = "m",
                                              .credentials = token,
                                              .body = padded ? padded : plan->body,
                                              .reveal = plan->reveals ? &reveal : NULL});
    free(padded);
    map_version_release(source);
    remove_database();
}
END_TEST

START_TEST(an_expiry_is_made_in_the_end)
{
    count_sqlites_allocations();
    make_database();
    live_store *store = open_plain_store();
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        /* The commit after the PUT's is the expiry's, which waits until the count has begun. */
        call made;
        database.holds_commit = true;
        call_start(store, &made,
                   (live_request){.action = LIVE_PUT,
                                  .name = "m",
                                  .body = "{" SMALL_MEMBERS ",\"ttl\":0.001}"});
        sem_wait(&database.held);
        database.holds_commit = true;
        sem_post(&database.released);
        EXPECT(call_finish(&made) > 0, "%s", made.request.error.detail);
        sem_wait(&database.held);
        int commits = database.commits;
        allocations_fail_at(index);
        sem_post(&database.released);
        AWAIT(database.commits > commits);
        has_failed = allocations_restore();
        EXPECT(delete_map(store, "m") == FAILED(PROBLEM_UNKNOWN_MAP), "allocation %ld", index);
        EXPECT(count_rows("maps") + count_rows("snapshots") == 0, "allocation %ld", index);
    }
    live_close(store);
    remove_database();
}
END_TEST

/* SQLite's allocations do not count here, since a replica never stops asking it. */
START_TEST(a_replica_catches_up_in_the_end)
{
    make_database();
    live_store *writer_store = open_plain_store();
    live_store *replica = open_store(true, SIZE_MAX, SIZE_MAX);
    put_map(writer_store, "m", SMALL);
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        char name[32];
        snprintf(name, sizeof name, "new-%ld", index);
        map_version_release(read_map(replica, "m", raise_hex(writer_store, "m", 1, 1)));
        live_request edit = {.action = LIVE_PATCH, .name = "m", .body = RAISE};
        allocations_fail_at(index);
        put_map(writer_store, name, SMALL);
        ask(writer_store, edit);
        /* A write makes the replica catch up first. */
        delete_map(replica, "nothing");
        has_failed = allocations_restore();
        map_version_release(read_map(replica, "m", raise_hex(writer_store, "m", 2, (int)index)));
        EXPECT(same_digest(content_of(replica, "m"), content_of(writer_store, "m")) &&
                   same_digest(content_of(replica, name), content_of(writer_store, name)),
               "allocation %ld", index);
        delete_map(writer_store, name);
    }
    live_close(replica);
    live_close(writer_store);
    remove_database();
}
END_TEST

/* Automake's test driver sets the variable. */
static const char *fixture(const char *name)
{
    static char path[PATH_MAX];
    const char *folder = getenv("srcdir");
    snprintf(path, sizeof path, "%s/tests/fixtures/%s", folder ? folder : ".", name);
    return path;
}

static int gather_row(void *text, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        write_format(text, "%s,", values[i]);
    return 0;
}

/* Gives the digest of the rows that the script selects. */
static digest128 run_script(const char *path, const char *script)
{
    sqlite3 *connection;
    writer rows = {0};
    write_bytes(&rows, "", 1);
    EXPECT(sqlite3_open(path, &connection) == SQLITE_OK &&
               sqlite3_exec(connection, script, gather_row, &rows, NULL) == SQLITE_OK,
           "%s", sqlite3_errmsg(connection));
    sqlite3_close(connection);
    digest128 digest = digest_of(rows.data, rows.length);
    writer_free(&rows);
    return digest;
}

static bool ignore_head(void *context, const char *name, const map_head *head)
{
    (void)context, (void)name, (void)head;
    return true;
}

static bool open_and_upgrade(const char *folder, problem *error)
{
    backend *opened = backend_open(folder, error);
    bool ok = opened && opened->list(opened, &(bool){true}, ignore_head, NULL, error);
    if (opened)
        opened->close(opened);
    return ok;
}

/* Finishes the upgrade, gives the digest of what is stored, and empties the folder. */
static digest128 take_state(const char *folder, const char *path)
{
    problem error;
    EXPECT(open_and_upgrade(folder, &error), "%s", error.detail);
    digest128 state =
        run_script(path, "SELECT name, hex(checksum), hex(snapshot_checksum), last_patch FROM maps;"
                         "SELECT previous, text, hex(checksum) FROM patches;"
                         "SELECT hex(bytes) FROM snapshots; SELECT * FROM floors;");
    EXPECT(unlink(path) == 0 && rmdir(folder) == 0 && mkdir(folder, 0700) == 0,
           "a file was left in %s", folder);
    return state;
}

/* SQLite makes thousands of allocations here, so the run that counts them fails only a sample. */
START_TEST(an_upgrade_loses_nothing)
{
    const long stride = _i == 0 ? 1 : 11;
    if (stride > 1)
        count_sqlites_allocations();
    char folder[] = "/tmp/hexmap-test-XXXXXX", path[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/maps.db", folder);
    writer format_1 = {0};
    problem error;
    ck_assert(read_named_file(fixture("state-1.sql"), &format_1, &error));
    write_bytes(&format_1, "", 1);
    run_script(path, format_1.data);
    digest128 usual = take_state(folder, path);
    bool has_failed = true;
    for (long index = 0; has_failed; index += stride) {
        run_script(path, format_1.data);
        allocations_fail_at(index);
        bool is_open = open_and_upgrade(folder, &error);
        has_failed = allocations_restore();
        if (!is_open)
            expect_lack_of_memory(&error, has_failed, index);
        EXPECT(same_digest(take_state(folder, path), usual), "allocation %ld", index);
    }
    writer_free(&format_1);
    ck_assert_int_eq(rmdir(folder), 0);
}
END_TEST

START_TEST(a_store_opens_whole_or_not_at_all)
{
    make_database();
    live_store *store = open_plain_store();
    put_map(store, "m", SMALL);
    live_close(store);
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        problem error;
        backend *view = view_database(false);
        allocations_fail_at(index);
        store = live_open(view, &(live_options){.log = ignore_line}, &error);
        has_failed = allocations_restore();
        if (store) {
            EXPECT(live_measure(store).maps == 1, "allocation %ld", index);
            live_close(store);
        } else {
            expect_lack_of_memory(&error, has_failed, index);
        }
    }
    remove_database();
}
END_TEST

static problem load_failure;

static void ignore_loading(const map_version *fresh, const char *path)
{
    (void)fresh, (void)path;
}

static void keep_failure(const problem *error)
{
    load_failure = *error;
}

START_TEST(a_file_that_fails_to_load_is_there_after_a_reload)
{
    const char *path = fixture("every-feature.json");
    const file_reporter reporter = {.loaded = ignore_loading, .failed = keep_failure};
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        allocations_fail_at(index);
        file_maps *maps = file_maps_new(&path, 1, false);
        size_t failures = maps ? file_maps_load(maps, &reporter) : 0;
        has_failed = allocations_restore();
        if (!maps)
            continue;
        if (failures > 0)
            expect_lack_of_memory(&load_failure, has_failed, index);
        EXPECT(file_maps_load(maps, &reporter) == 0, "%s", load_failure.detail);
        map_version *found = file_maps_find(maps, "every-feature");
        EXPECT(found && found->version == 1, "allocation %ld", index);
        map_version_release(found);
        file_maps_free(maps);
    }
}
END_TEST

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void refuse_dropping(const char *name)
{
    ck_abort_msg("%s was dropped", name);
}

static void count_map(void *count, const map_version *each)
{
    *(int *)count += each->version == 1;
}

START_TEST(a_reload_that_fails_neither_drops_nor_adds_a_map)
{
    static const char wesnoth[] = "Xu, Xu, Xu\nXu, Gg, Xu\nXu, Xu, Xu\n";
    static const char *const files[][2] = {
        {"plain.json", SMALL},
        {"bare.map", wesnoth},
        {"wrapped.map", wesnoth},
        {"wrapper.json", "{\"format\":\"hexmap/1\",\"import\":{\"file\":\"wrapped.map\"}}"}};
    char folder[] = "/tmp/hexmap-test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i][0], files[i][1]);
    const char *path = folder;
    const file_reporter reporter = {
        .loaded = ignore_loading, .dropped = refuse_dropping, .failed = keep_failure};
    file_maps *maps = file_maps_new(&path, 1, false);
    ck_assert_uint_eq(file_maps_load(maps, &reporter), 0);
    bool has_failed = true;
    for (long index = 0; has_failed; index++) {
        allocations_fail_at(index);
        size_t failures = file_maps_load(maps, &reporter);
        has_failed = allocations_restore();
        if (failures > 0)
            expect_lack_of_memory(&load_failure, has_failed, index);
        int count = 0;
        file_maps_each(maps, count_map, &count);
        EXPECT(count == 3, "allocation %ld left %d maps", index, count);
    }
    file_maps_free(maps);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_int_eq(unlink(files[i][0]), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, requests, 0, COUNT_OF(scenarios));
    tcase_add_test(tests, an_expiry_is_made_in_the_end);
    tcase_add_test(tests, a_replica_catches_up_in_the_end);
    tcase_add_test(tests, a_store_opens_whole_or_not_at_all);
    tcase_add_loop_test(tests, an_upgrade_loses_nothing, 0, 2);
    tcase_add_test(tests, a_file_that_fails_to_load_is_there_after_a_reload);
    tcase_add_test(tests, a_reload_that_fails_neither_drops_nor_adds_a_map);
}
