/* libhexmap-json in a host that has a German locale and threads, and uses jansson itself. */
#include "embed/field.h"

#include <jansson.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long host_allocations;

static void *allocate_for_host(size_t size)
{
    host_allocations++;
    return malloc(size);
}

static void set_up_host(void)
{
    setenv("LOCPATH", "tests/embed", 1);
    ck_assert_msg(setlocale(LC_ALL, "de_DE"), "run this from the build folder");
    json_set_alloc_funcs(allocate_for_host, free);
}

static void expect_answer(const hexmap_map *map, const char *name, const char *parameters,
                          int wanted, const char *part)
{
    int status = 0;
    expect_in(hexmap_json_ask(map, name, parameters, NULL, &status), part);
    EXPECT(status == wanted, "%s gave %d", name, status);
}

static void use_reals(const hexmap_map *map)
{
    expect_answer(map, "centers", "{\"hexes\": [[0, 0]], \"layout\": {\"origin\": [0.25, 1.5e-9]}}",
                  200, "[0.25,1.5e-09");
    expect_answer(map, "range", "{\"from\": [0.5, 0], \"to\": [0, 0]}", 400, "0.5");
}

static void use_hosts_jansson(void)
{
    char text[16];
    json_t *value = json_loads("[1.5]", 0, NULL);
    snprintf(text, sizeof text, "%g", json_real_value(json_array_get(value, 0)));
    json_decref(value);
    EXPECT(strcmp(text, "1,5") == 0, "the host read %s", text);
}

START_TEST(the_hosts_locale_and_jansson_neither_matter_nor_change)
{
    hexmap_map *map = load_field();
    use_reals(map);
    expect_in(hexmap_json_export(map), "\"size\":1.5");
    char *refusal;
    ck_assert(!hexmap_json_load_file("no such file", &refusal));
    expect_in(refusal, "No such file");
    hexmap_map_release(map);

    ck_assert_int_eq(host_allocations, 0);
    use_hosts_jansson();
    ck_assert_int_gt(host_allocations, 0);
}
END_TEST

START_TEST(a_patch_makes_a_new_map_that_exports_and_loads_again)
{
    hexmap_map *map = load_field();
    hexmap_map *edited = hexmap_json_patch(map, FELL_TREES, NULL);
    char *exported = hexmap_json_export(edited);
    hexmap_map *copy = hexmap_json_load(exported, NULL);
    expect_answer(map, "path", "{\"from\": [0, 0], \"to\": [1, 0]}", 200, "\"cost\":3,");
    expect_answer(copy, "path", "{\"from\": [0, 0], \"to\": [1, 0]}", 200, "\"cost\":1,");
    hexmap_json_free(exported);
    hexmap_map_release(copy);
    hexmap_map_release(edited);
    hexmap_map_release(map);
}
END_TEST

static void expect_refused_patch(hexmap_map *map, const char *patch, const char *part)
{
    char *refusal;
    ck_assert(!hexmap_json_patch(map, patch, &refusal));
    expect_in(refusal, part);
}

START_TEST(bad_input_and_missing_arguments_give_problems)
{
    char *refusal;
    ck_assert(!hexmap_json_load("{", NULL) && !hexmap_json_export(NULL));
    ck_assert(!hexmap_json_load(NULL, &refusal));
    expect_in(refusal, "\"bad_request\"");
    ck_assert(!hexmap_json_load_file(NULL, &refusal));
    expect_in(refusal, "\"bad_request\"");
    ck_assert(!hexmap_json_load(
        "{\"format\": \"hexmap/1\", \"terrains\": {}, \"import\": {\"file\": \"a.tmx\"}}",
        &refusal));
    expect_in(refusal, "\"field\":\"import\"");

    hexmap_map *map = load_field();
    expect_refused_patch(map, "{\"reveal\": {\"map\": \"match\"}}", "only hexmapd can reveal");
    expect_refused_patch(map, "[]", "expected an object");
    expect_refused_patch(map, NULL, "\"bad_request\"");
    expect_refused_patch(NULL, FELL_TREES, "\"bad_request\"");
    expect_answer(map, NULL, "{}", 400, "\"bad_request\"");
    expect_answer(map, "path", NULL, 400, "the body is empty");
    expect_answer(map, "path", "{\"\xff\": 1}", 400, "save it as UTF-8");
    expect_answer(map, "p\xe4th", "{}", 404, "p?th");
    expect_answer(NULL, "path", LONG_PATH, 404, "needs a map");
    hexmap_json_free(NULL);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_body_may_be_as_long_as_the_daemons_and_no_longer)
{
    const size_t limit = (size_t)4 << 20;
    static const char start[] = "{\"from\": [0, 0], \"to\": [2, 0]}";
    char *body = calloc(limit + 2, 1);
    memcpy(memset(body, ' ', limit), start, sizeof start - 1);
    expect_answer(NULL, "range", body, 200, "2");
    body[limit] = ' ';
    expect_answer(NULL, "range", body, 413, "max-body");
    free(body);
}
END_TEST

static void *nest_deeply(void *unused)
{
    char body[3000] = {0};
    memset(body, '[', sizeof body - 1);
    expect_answer(NULL, "range", body, 400, "nest it less deeply");
    return unused;
}

START_TEST(the_deepest_json_fits_the_stack_that_the_guide_asks_for)
{
    pthread_attr_t options;
    pthread_attr_init(&options);
#ifndef __SANITIZE_THREAD__ /* which fills most of a small stack with its own state */
    pthread_attr_setstacksize(&options, (size_t)512 * 1024);
#endif
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, &options, nest_deeply, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&options);
}
END_TEST

static bool always(void *context)
{
    (void)context;
    return true;
}

START_TEST(the_scratchs_interrupt_stops_a_long_query)
{
    hexmap_map *map = hexmap_json_load(
        "{\"format\": \"hexmap/1\", \"terrains\": {\"grass\": {}}, \"fill\": \"grass\", "
        "\"shape\": {\"type\": \"hexagon\", \"radius\": 200}}",
        NULL);
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_scratch_set_interrupt(scratch, always, NULL);
    expect_in(hexmap_json_ask(map, "flow", "{\"to\": [0, 0]}", scratch, NULL), "\"timed_out\"");
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

static void *play(void *map)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (int round = 0; round < 100; round++) {
        expect_in(hexmap_json_ask(map, "path", LONG_PATH, scratch, NULL), "\"cost\":72,");
        hexmap_map *edited = hexmap_json_patch(map, FELL_TREES, NULL);
        use_reals(edited);
        expect_in(hexmap_json_export(edited), "\"size\":1.5");
        hexmap_map_release(edited);
        hexmap_map_release(load_field());
    }
    hexmap_scratch_free(scratch);
    return NULL;
}

START_TEST(threads_share_a_map_which_gets_an_index_while_the_host_uses_its_jansson)
{
    hexmap_map *map = load_field();
    ck_assert_uint_eq(hexmap_map_index_bytes(map), 0);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, play, map), 0);
    for (int round = 0; round < 20000; round++)
        use_hosts_jansson();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_gt(hexmap_map_index_bytes(map), 0);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_host, NULL);
    tcase_add_test(tests, the_hosts_locale_and_jansson_neither_matter_nor_change);
    tcase_add_test(tests, a_patch_makes_a_new_map_that_exports_and_loads_again);
    tcase_add_test(tests, bad_input_and_missing_arguments_give_problems);
    tcase_add_test(tests, a_body_may_be_as_long_as_the_daemons_and_no_longer);
    tcase_add_test(tests, the_deepest_json_fits_the_stack_that_the_guide_asks_for);
    tcase_add_test(tests, the_scratchs_interrupt_stops_a_long_query);
    tcase_add_test(tests, threads_share_a_map_which_gets_an_index_while_the_host_uses_its_jansson);
}
