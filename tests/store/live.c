/* One store on its own database. */
#include "store/harness.h"
#include "support/suite.h"

static live_store *store;

static void set_up(void)
{
    make_database();
    store = open_plain_store();
}

static void tear_down(void)
{
    live_close(store);
    remove_database();
}

static void restart(size_t memory, size_t max_writes)
{
    live_close(store);
    store = open_store(false, memory, max_writes);
}

static bool share_a_map(const char *a, const char *b)
{
    map_version *first = read_map(store, a, 0);
    map_version *second = read_map(store, b, 0);
    bool is_shared = first->map == second->map;
    map_version_release(first);
    map_version_release(second);
    return is_shared;
}

static live_credentials put_for_key(const char *name, const char *body)
{
    call made;
    call_start(store, &made, (live_request){.action = LIVE_PUT, .name = name, .body = body});
    ck_assert_int_gt(call_finish(&made), 0);
    return live_credentials_of_key(made.request.key, LIVE_KEY_LENGTH);
}

/* Until database.released is posted, later writes queue up behind this one. */
static void hold_a_commit(call *first, const char *name)
{
    database.holds_commit = true;
    call_start_raise(store, first, name, 0, 1);
    sem_wait(&database.held);
}

static void raise_many_times(const char *name, int count)
{
    static call calls[500];
    for (int done = 0; done < count; done += (int)COUNT_OF(calls)) {
        for (int i = 0; i < (int)COUNT_OF(calls); i++)
            call_start_raise(store, &calls[i], name, i % 20, done + i);
        for (size_t i = 0; i < COUNT_OF(calls); i++)
            EXPECT(call_finish(&calls[i]) > 0, "%s", calls[i].request.error.detail);
    }
}

START_TEST(forks_share_memory_and_disk_and_outlast_their_source)
{
    put_map(store, "level", LEVEL);
    put_map(store, "twin", LEVEL);
    put_map(store, "a", FORK_OF("level"));
    put_map(store, "b", FORK_OF("file"));
    ck_assert(share_a_map("level", "a") && share_a_map("level", "twin"));
    ck_assert_int_eq(count_rows("snapshots"), 1);

    raise_hex(store, "level", 1, 7);
    put_map(store, "c", FORK_OF("level"));
    put_map(store, "d", FORK_OF("level"));
    raise_hex(store, "level", 1, 8);
    delete_map(store, "level");
    ck_assert_int_eq(count_rows("snapshots"), 2);
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert(share_a_map("a", "b") && share_a_map("c", "d"));
    ck_assert_int_eq(elevation_at(store, "a", 0, 1), 0);
    ck_assert_int_eq(elevation_at(store, "c", 0, 1), 7);
    ck_assert_int_eq(put_map(store, "e", FORK_OF("level")), FAILED(PROBLEM_UNKNOWN_MAP));
}
END_TEST

START_TEST(deleting_leaves_only_a_floor)
{
    ck_assert_int_eq(put_map(store, "m", LEVEL), 1);
    ck_assert_int_eq(raise_hex(store, "m", 0, 1), 2);
    ck_assert_int_eq(put_map(store, "m", FORK_OF("m")), 3);
    ck_assert_int_eq(raise_hex(store, "m", 0, 2), 4);
    ck_assert_int_eq(delete_map(store, "m"), 0);
    ck_assert_int_eq(count_rows("maps") + count_rows("patches") + count_rows("snapshots"), 0);
    ck_assert_int_eq(delete_map(store, "m"), FAILED(PROBLEM_UNKNOWN_MAP));
    ck_assert_int_eq(raise_hex(store, "m", 0, 1), FAILED(PROBLEM_UNKNOWN_MAP));
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert_int_eq(put_map(store, "m", LEVEL), 6);
    ck_assert_int_eq(put_map(store, "other", LEVEL), 1);
}
END_TEST

START_TEST(waiting_writes_share_a_commit_and_none_shows_before_it)
{
    put_map(store, "a", LEVEL);
    put_map(store, "b", LEVEL);
    static call first, calls[40];
    hold_a_commit(&first, "a");
    int commits = database.commits;
    for (int i = 0; i < 40; i++)
        call_start_raise(store, &calls[i], i % 2 ? "a" : "b", i == 38 ? 99 : 1, i);
    ck_assert_int_eq(elevation_at(store, "a", 0, 0), 0);
    sem_post(&database.released);

    ck_assert_int_eq(call_finish(&first), 2);
    for (int i = 0; i < 40; i++)
        ck_assert_int_eq(call_finish(&calls[i]) > 0, i != 38);
    ck_assert_int_eq(database.commits, commits + 2);
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert_int_eq(elevation_at(store, "a", 22, 1), 39);
    ck_assert_int_eq(elevation_at(store, "b", 20, 1), 36);
}
END_TEST

START_TEST(of_writes_with_one_tag_only_the_first_is_made)
{
    put_map(store, "a", LEVEL);
    put_map(store, "b", LEVEL);
    map_version *seen = read_map(store, "b", 0);
    static call first, calls[3];
    hold_a_commit(&first, "a");
    for (int i = 0; i < 3; i++)
        call_start(store, &calls[i],
                   (live_request){.action = i < 2 ? LIVE_PATCH : LIVE_DELETE,
                                  .name = "b",
                                  .body = "{}",
                                  .must_match = only_version(seen)});
    sem_post(&database.released);
    call_finish(&first);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(call_finish(&calls[i]), i == 0 ? 2 : FAILED(PROBLEM_STALE_VERSION));
    map_version_release(seen);
}
END_TEST

START_TEST(a_fork_waits_for_a_source_that_is_being_replaced)
{
    put_map(store, "a", LEVEL);
    put_map(store, "source", LEVEL);
    raise_hex(store, "source", 1, 5);
    restart(SIZE_MAX, SIZE_MAX);
    put_map(store, "keeps the file packed", FORK_OF("file"));
    static call first, replace, fork;
    hold_a_commit(&first, "a");
    call_start(store, &replace,
               (live_request){.action = LIVE_PUT, .name = "source", .body = FORK_OF("file")});
    call_start(store, &fork,
               (live_request){.action = LIVE_PUT, .name = "b", .body = FORK_OF("source")});
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&first) + call_finish(&replace) + call_finish(&fork), 2 + 3 + 1);
    ck_assert_int_eq(elevation_at(store, "source", 3, 1), 0);
}
END_TEST

START_TEST(a_slow_patch_does_not_hold_up_a_later_one_to_another_map)
{
    put_map(store, "small", LEVEL);
    put_map(store, "large", WIDE_LEVEL);
    static call first, pier, bystander;
    hold_a_commit(&first, "small");
    call_start(store, &pier,
               (live_request){.action = LIVE_PATCH,
                              .name = "large",
                              .body = "{\"cells\":[{\"hex\":[99,0],\"terrain\":\"grass\"}]}"});
    call_start_raise(store, &bystander, "small", 1, 1);
    for (int commit = 0; commit < 2; commit++) {
        database.holds_commit = true;
        sem_post(&database.released);
        sem_wait(&database.held);
    }
    ck_assert_int_eq(call_finish(&first) + call_finish(&bystander), 2 + 3);
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&pier), 2);
}
END_TEST

START_TEST(the_write_queue_is_bounded)
{
    restart(SIZE_MAX, 2);
    put_map(store, "m", LEVEL);
    static call first, second;
    hold_a_commit(&first, "m");
    call_start_raise(store, &second, "m", 0, 2);
    ck_assert_int_eq(raise_hex(store, "m", 0, 3), FAILED(PROBLEM_OVERLOADED));
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&first) + call_finish(&second), 2 + 3);
    ck_assert_int_eq(raise_hex(store, "m", 0, 3), 4);
}
END_TEST

static bool count_head(void *count, const char *name, const map_head *head)
{
    (void)name, (void)head;
    return ++*(int *)count;
}

static int count_listed(live_credentials credentials)
{
    int count = 0;
    ck_assert(live_list(store, &credentials, (name_range){"", "", SIZE_MAX}, count_head, &count));
    return count;
}

START_TEST(a_stranger_neither_sees_nor_loads_a_private_map)
{
    live_credentials old_key = put_for_key("m", "{\"public\":true," LEVEL_MEMBERS "}");
    live_credentials key = put_for_key("m", LEVEL);
    put_map(store, "other", LEVEL);
    put_map(store, "open", "{\"public\":true,\"fork\":\"m\"}");
    for (int restarts = 0; restarts < 2; restarts++) {
        ck_assert_int_eq(count_listed(old_key), 1);
        ck_assert_int_eq(count_listed(key), 2);
        ck_assert_int_eq(count_listed(token), 3);
        restart(SIZE_MAX, SIZE_MAX);
    }
    bool is_worth_asking;
    ck_assert(!live_find(store, "m", &old_key, 0, &is_worth_asking) && !is_worth_asking);
    ck_assert_int_eq(ask(store, (live_request){.name = "m"}), FAILED(PROBLEM_UNKNOWN_MAP));
    ck_assert_int_eq(database.loads, 0);
    ck_assert(!live_find(store, "m", &key, 0, &is_worth_asking) && is_worth_asking);
    ck_assert_int_eq(ask(store, (live_request){.name = "m", .credentials = key}), 2);
}
END_TEST

START_TEST(idle_maps_are_dropped_and_come_back_the_same)
{
    restart(1, SIZE_MAX);
    live_listener listener;
    put_map(store, "watched", LEVEL);
    listen_to(store, &listener, "watched", token, -1);
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < 8; i++) {
            char name[] = {(char)('a' + i), '\0'};
            if (round == 1)
                put_map(store, name, FORK_OF("file"));
            ck_assert_int_eq(elevation_at(store, name, 0, 1), (round - 1) * i);
            ck_assert_int_eq(raise_hex(store, name, 1, round * i), round + 1);
        }
    }
    ck_assert_int_ge(database.loads, 16);
    ck_assert_uint_le(live_measure(store).loaded_maps, 3);
    bool is_worth_asking;
    ck_assert_ptr_null(live_find(store, "watched", &token, 0, &is_worth_asking));

    /* A listener keeps no map in memory, and still hears a patch to one that is dropped at once. */
    raise_hex(store, "watched", 0, 1);
    raise_hex(store, "a", 0, 1);
    raise_hex(store, "b", 0, 1);
    expect_event(store, &listener, LIVE_EVENT_PATCH, 2);
    live_leave(store, &listener);
}
END_TEST

START_TEST(compaction_keeps_the_map_its_tag_and_recent_history)
{
    put_map(store, "m", LEVEL);
    raise_many_times("m", 6000);
    AWAIT(count_rows("patches") < 3000);
    map_version *before = read_map(store, "m", 6001);
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert_int_eq(count_rows("snapshots"), 1);
    map_version *after = read_map(store, "m", 6001);
    ck_assert(same_tag(after->tag, before->tag));
    for (int q = 0; q < 20; q++)
        ck_assert_int_eq(elevation_at(store, "m", 0, q), 5980 + q);
    map_version_release(before);
    map_version_release(after);

    live_listener recent, late;
    listen_to(store, &recent, "m", token, 6001 - 1024);
    expect_event(store, &recent, LIVE_EVENT_PATCH, 6001 - 1023);
    listen_to(store, &late, "m", token, 6001 - 1025);
    expect_event(store, &late, LIVE_EVENT_RESET, 6001);
    expect_event(store, &late, LIVE_NO_EVENT, 6001);

    raise_many_times("m", 500);
    expect_event(store, &late, LIVE_EVENT_PATCH, 6002);
    expect_event(store, &recent, LIVE_EVENT_RESET, 6501);
    expect_event(store, &recent, LIVE_EVENTS_END, 6501);
    live_leave(store, &recent);
    live_leave(store, &late);
    delete_map(store, "m");
    ck_assert_int_eq(count_rows("patches") + count_rows("snapshots"), 0);
}
END_TEST

START_TEST(a_new_key_cuts_off_listeners_with_the_old_one)
{
    live_listener player, server;
    listen_to(store, &player, "m", put_for_key("m", LEVEL), -1);
    listen_to(store, &server, "m", token, -1);
    put_map(store, "m", LEVEL);
    expect_event(store, &server, LIVE_EVENT_RESET, 2);
    raise_hex(store, "m", 0, 1);
    expect_event(store, &player, LIVE_EVENT_RESET, 3);
    expect_event(store, &player, LIVE_EVENTS_END, 3);
    delete_map(store, "m");
    expect_event(store, &server, LIVE_EVENT_PATCH, 3);
    expect_event(store, &server, LIVE_EVENT_DELETED, 4);
    expect_event(store, &server, LIVE_EVENTS_END, 4);
    live_leave(store, &player);
    live_leave(store, &server);
}
END_TEST

START_TEST(a_commit_whose_reply_was_lost_is_found_and_not_repeated)
{
    put_map(store, "m", LEVEL);
    database.loses_replies = true;
    ck_assert_int_eq(raise_hex(store, "m", 1, 5), FAILED(PROBLEM_STORE_UNAVAILABLE));
    ck_assert(!live_measure(store).is_available);
    database.loses_replies = false;
    ck_assert_int_eq(raise_hex(store, "m", 2, 6), 3);
    ck_assert_int_eq(elevation_at(store, "m", 0, 1), 5);
    ck_assert(live_measure(store).is_available);
}
END_TEST

START_TEST(a_damaged_map_is_reported_and_can_be_replaced)
{
    static const char *const damage[] = {
        "UPDATE snapshots SET bytes = x'00'", "DELETE FROM snapshots",
        "DELETE FROM patches WHERE version = 2", "UPDATE patches SET text = '{'"};
    put_map(store, "m", LEVEL);
    raise_hex(store, "m", 0, 1);
    raise_hex(store, "m", 0, 2);
    alter_database(damage[_i]);
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert_int_eq(raise_hex(store, "m", 0, 3), FAILED(PROBLEM_STORE_UNAVAILABLE));
    ck_assert_int_eq(put_map(store, "m", LEVEL), 4);
    restart(SIZE_MAX, SIZE_MAX);
    ck_assert_int_eq(raise_hex(store, "m", 0, 3), 5);
}
END_TEST

/* The damaged map's load waits behind two large ones, so the fork's small source loads first. */
START_TEST(a_fork_replaces_a_damaged_map_that_is_being_loaded)
{
    static const char large[] =
        "{\"format\":\"hexmap/1\",\"terrains\":{\"grass\":{}},"
        "\"shape\":{\"type\":\"hexagon\",\"radius\":400},\"fill\":\"grass\"}";
    static const char *const names[] = {"large", "as large", "damaged"};
    put_map(store, "a", LEVEL);
    put_map(store, "source", WIDE_LEVEL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put_map(store, names[i], i == 0 ? large : FORK_OF("large"));
    raise_hex(store, "damaged", 0, 1);
    alter_database("DELETE FROM patches");
    restart(SIZE_MAX, SIZE_MAX);
    static call first, fork, reads[COUNT_OF(names)];
    hold_a_commit(&first, "a");
    call_start(store, &fork,
               (live_request){.action = LIVE_PUT, .name = "damaged", .body = FORK_OF("source")});
    for (size_t i = 0; i < COUNT_OF(names); i++)
        call_start(store, &reads[i], (live_request){.name = names[i], .credentials = token});
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&first), 2);
    ck_assert_int_eq(call_finish(&fork), 3);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_int_eq(call_finish(&reads[i]), i < 2 ? 1 : FAILED(PROBLEM_STORE_UNAVAILABLE));
}
END_TEST

START_TEST(a_public_map_whose_head_is_found_damaged_leaves_the_public_list)
{
    put_map(store, "m", "{\"public\":true," LEVEL_MEMBERS "}");
    restart(SIZE_MAX, SIZE_MAX);
    alter_database("UPDATE maps SET hex_count = hex_count + 1");
    ck_assert_int_eq(ask(store, (live_request){.name = "m"}), FAILED(PROBLEM_STORE_UNAVAILABLE));
    ck_assert_int_eq(count_listed((live_credentials){0}), 0);
    ck_assert_int_eq(count_listed(token), 1);
    ck_assert_int_eq(delete_map(store, "m"), 0);
    ck_assert_int_eq(count_listed(token), 0);
}
END_TEST

static void sleep_past(nanoseconds time)
{
    AWAIT(clock_now() > time);
}

START_TEST(a_write_that_came_in_time_saves_its_map_however_long_it_is_queued)
{
    put_map(store, "other", LEVEL);
    nanoseconds earliest = clock_now() + SECOND / 2;
    put_map(store, "m", "{\"fork\":\"file\",\"ttl\":0.5}");
    nanoseconds latest = clock_now() + SECOND / 2;
    static call first, timely;
    hold_a_commit(&first, "other");
    /* A document is read by a job, so sweeps are made while this one is open. */
    call_start(store, &timely,
               (live_request){.action = LIVE_PUT,
                              .name = "m",
                              .body = "{\"keep_key\":true,\"ttl\":3600," LEVEL_MEMBERS "}"});
    bool was_in_time = clock_now() < earliest;
    sleep_past(latest + 10 * MILLISECOND);
    sem_post(&database.released);
    call_finish(&first);
    int64_t version = call_finish(&timely);
    ck_assert(!was_in_time || (version == 2 && !timely.request.created));
}
END_TEST

START_TEST(an_expired_map_is_gone_before_it_is_deleted)
{
    live_credentials key = put_for_key("m", "{\"fork\":\"file\",\"ttl\":0.05}");
    database.is_down = true;
    sleep_past(clock_now() + 60 * MILLISECOND);
    ck_assert_int_eq(ask(store, (live_request){.name = "m", .credentials = key}),
                     FAILED(PROBLEM_UNKNOWN_MAP));
    ck_assert_ptr_null(live_find(store, "m", &key, 0, &(bool){false}));
    ck_assert_int_eq(count_listed(token), 0);
    ck_assert_int_lt(raise_hex(store, "m", 0, 1), 0);
    database.is_down = false;
    ck_assert_int_eq(put_map(store, "m", "{\"fork\":\"file\",\"keep_key\":true}"), 3);
    ck_assert_int_eq(count_listed(key), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, forks_share_memory_and_disk_and_outlast_their_source);
    tcase_add_test(tests, deleting_leaves_only_a_floor);
    tcase_add_test(tests, waiting_writes_share_a_commit_and_none_shows_before_it);
    tcase_add_test(tests, of_writes_with_one_tag_only_the_first_is_made);
    tcase_add_test(tests, a_fork_waits_for_a_source_that_is_being_replaced);
    tcase_add_test(tests, a_slow_patch_does_not_hold_up_a_later_one_to_another_map);
    tcase_add_test(tests, a_write_that_came_in_time_saves_its_map_however_long_it_is_queued);
    tcase_add_test(tests, an_expired_map_is_gone_before_it_is_deleted);
    tcase_add_test(tests, the_write_queue_is_bounded);
    tcase_add_test(tests, a_stranger_neither_sees_nor_loads_a_private_map);
    tcase_add_test(tests, idle_maps_are_dropped_and_come_back_the_same);
    tcase_add_test(tests, compaction_keeps_the_map_its_tag_and_recent_history);
    tcase_add_test(tests, a_new_key_cuts_off_listeners_with_the_old_one);
    tcase_add_test(tests, a_commit_whose_reply_was_lost_is_found_and_not_repeated);
    tcase_add_test(tests, a_fork_replaces_a_damaged_map_that_is_being_loaded);
    tcase_add_test(tests, a_public_map_whose_head_is_found_damaged_leaves_the_public_list);
    tcase_add_loop_test(tests, a_damaged_map_is_reported_and_can_be_replaced, 0, 4);
}
