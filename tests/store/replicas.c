/* Two stores on one database. */
#include "store/harness.h"
#include "support/suite.h"

static live_store *a, *b;

static void set_up(void)
{
    make_database();
    a = open_store(true, SIZE_MAX, SIZE_MAX);
    b = open_store(true, SIZE_MAX, SIZE_MAX);
    put_map(a, "m", LEVEL);
}

static void tear_down(void)
{
    live_close(a);
    live_close(b);
    remove_database();
}

static void expect_same_tag(int64_t version)
{
    map_version *first = read_map(a, "m", version);
    map_version *second = read_map(b, "m", version);
    ck_assert(same_tag(first->tag, second->tag));
    map_version_release(first);
    map_version_release(second);
}

START_TEST(a_write_sees_what_another_replica_acknowledged)
{
    for (int i = 0; i < 20; i++)
        ck_assert_int_eq(raise_hex(i % 2 ? a : b, "m", i, i), i + 2);
    ck_assert_int_eq(elevation_at(b, "m", 21, 19), 19);
    expect_same_tag(21);
    ck_assert_int_eq(delete_map(b, "m"), 0);
    ck_assert_int_eq(raise_hex(a, "m", 0, 0), FAILED(PROBLEM_UNKNOWN_MAP));
    ck_assert_int_eq(put_map(a, "m", LEVEL), 23);
}
END_TEST

START_TEST(the_loser_of_a_race_is_applied_on_top_or_refused)
{
    map_version *seen = read_map(b, "m", 1);
    call loser;
    database.holds_commit = true;
    call_start(b, &loser,
               (live_request){.action = _i == 2 ? LIVE_PUT : LIVE_PATCH,
                              .name = "m",
                              .body = _i == 2 ? FORK_OF("m") : "{}",
                              .must_match = only_version(_i == 1 ? seen : NULL)});
    sem_wait(&database.held);
    ck_assert_int_eq(raise_hex(a, "m", 1, 5), 2);
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&loser), _i == 1 ? FAILED(PROBLEM_STALE_VERSION) : 3);
    expect_same_tag(_i == 1 ? 2 : 3);
    ck_assert_int_eq(elevation_at(b, "m", 0, 1), 5);
    map_version_release(seen);
}
END_TEST

/* b's expiry is held up while the map is renewed, which changes its time and not its version. */
START_TEST(an_expiry_does_not_take_a_map_that_was_written_meanwhile)
{
    live_close(a);
    call put;
    database.holds_commit = true;
    call_start(
        b, &put,
        (live_request){.action = LIVE_PUT, .name = "m", .body = "{\"fork\":\"m\",\"ttl\":0.001}"});
    sem_wait(&database.held);
    database.holds_commit = true;
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&put), 2);
    sem_wait(&database.held);
    renew_in_database("m", 3600 * SECOND);
    sem_post(&database.released);
    ck_assert_int_eq(raise_hex(b, "m", 0, 1), 3);
    a = open_store(true, SIZE_MAX, SIZE_MAX);
    expect_same_tag(3);
}
END_TEST

#define PIER "{\"cells\":[{\"hex\":[99,0],\"terrain\":\"grass\"}]}"

/* Leaves "wide" loaded on both replicas, and b held in a commit to another map. */
static void hold_b_with_a_wide_map(call *held)
{
    put_map(a, "wide", WIDE_LEVEL);
    ck_assert_int_eq(raise_hex(b, "wide", 0, 1), 2);
    database.holds_commit = true;
    call_start_raise(b, held, "m", 0, 1);
    sem_wait(&database.held);
}

START_TEST(a_slow_patch_that_is_overtaken_is_tried_again_only_until_its_deadline)
{
    bool is_late = _i;
    call first, second, pier;
    hold_b_with_a_wide_map(&first);
    call_start(b, &pier, (live_request){.action = LIVE_PATCH, .name = "wide", .body = PIER});
    pier.request.deadline = is_late ? 0 : INT64_MAX;
    call_start_raise(b, &second, "m", 0, 2);
    database.holds_commit = true;
    sem_post(&database.released);
    sem_wait(&database.held);
    ck_assert_int_eq(raise_hex(a, "wide", 1, 5), 3);
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&first) + call_finish(&second), 2 + 3);
    ck_assert_int_eq(call_finish(&pier), is_late ? FAILED(PROBLEM_OVERLOADED) : 4);
    ck_assert_int_eq(elevation_at(b, "wide", 3, 1), 5);
}
END_TEST

START_TEST(a_write_waits_behind_slow_patches_from_elsewhere_only_until_its_deadline)
{
    bool is_late = _i;
    call first, waiting;
    hold_b_with_a_wide_map(&first);
    call_start_raise(b, &waiting, "wide", 1, 5);
    waiting.request.deadline = is_late ? 0 : INT64_MAX;
    ck_assert_int_eq(ask(a, (live_request){.action = LIVE_PATCH, .name = "wide", .body = PIER}), 3);
    sem_post(&database.released);
    ck_assert_int_eq(call_finish(&first), 2);
    ck_assert_int_eq(call_finish(&waiting), is_late ? FAILED(PROBLEM_OVERLOADED) : 4);
}
END_TEST

START_TEST(racing_writers_and_compactions_give_one_order)
{
    enum {
        ROUNDS = 30,
        AT_ONCE = 100,
        LAST = 1 + ROUNDS * AT_ONCE
    };
    static call calls[AT_ONCE];
    static bool is_taken[LAST + 1];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < AT_ONCE; i++)
            call_start_raise(i % 2 ? a : b, &calls[i], "m", i % 20, round * AT_ONCE + i);
        for (int i = 0; i < AT_ONCE; i++) {
            int64_t version = call_finish(&calls[i]);
            EXPECT(version > 1 && version <= LAST && !is_taken[version], "%ld", (long)version);
            is_taken[version] = true;
        }
    }
    expect_same_tag(LAST);
    live_store *fresh = open_plain_store();
    for (int q = 0; q < 20; q++) {
        ck_assert_int_eq(elevation_at(a, "m", LAST, q), elevation_at(fresh, "m", LAST, q));
        ck_assert_int_eq(elevation_at(b, "m", LAST, q), elevation_at(fresh, "m", LAST, q));
    }
    live_close(fresh);
}
END_TEST

START_TEST(listeners_hear_other_replicas)
{
    live_listener listener;
    raise_hex(a, "m", 0, 1);
    listen_to(b, &listener, "m", token, 2);
    raise_hex(a, "m", 0, 2);
    expect_event(b, &listener, LIVE_EVENT_PATCH, 3);
    put_map(a, "m", LEVEL);
    expect_event(b, &listener, LIVE_EVENT_RESET, 4);
    raise_hex(a, "m", 0, 3);
    expect_event(b, &listener, LIVE_EVENT_PATCH, 5);
    delete_map(a, "m");
    expect_event(b, &listener, LIVE_EVENT_DELETED, 6);
    live_leave(b, &listener);
}
END_TEST

START_TEST(loaded_maps_are_read_while_the_database_is_down)
{
    AWAIT(live_measure(b).maps == 1);
    database.is_down = true;
    AWAIT(!live_measure(b).is_available);
    ck_assert_int_eq(elevation_at(a, "m", 0, 0), 0);
    ck_assert_int_eq(raise_hex(a, "m", 0, 1), FAILED(PROBLEM_STORE_UNAVAILABLE));
    ck_assert_int_eq(ask(b, (live_request){.name = "m", .credentials = token}),
                     FAILED(PROBLEM_STORE_UNAVAILABLE));
    database.is_down = false;
    AWAIT(live_measure(b).is_available);
    ck_assert_int_eq(raise_hex(b, "m", 0, 1), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_expiry_does_not_take_a_map_that_was_written_meanwhile);
    tcase_add_test(tests, a_write_sees_what_another_replica_acknowledged);
    tcase_add_loop_test(tests, the_loser_of_a_race_is_applied_on_top_or_refused, 0, 3);
    tcase_add_loop_test(
        tests, a_slow_patch_that_is_overtaken_is_tried_again_only_until_its_deadline, 0, 2);
    tcase_add_loop_test(
        tests, a_write_waits_behind_slow_patches_from_elsewhere_only_until_its_deadline, 0, 2);
    tcase_add_test(tests, racing_writers_and_compactions_give_one_order);
    tcase_add_test(tests, listeners_hear_other_replicas);
    tcase_add_test(tests, loaded_maps_are_read_while_the_database_is_down);
}
