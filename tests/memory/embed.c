/* Fails each allocation in turn in libhexmap-json. A call gives its usual text, or a problem. */
#include "embed/field.h"
#include "support/allocations.h"
#include "json/problem_details.h"
#include "json/write.h"

#include <stdio.h>
#include <stdlib.h>

typedef char *operation(hexmap_map *map);

static char *export_or_refusal(hexmap_map *made, char *refusal)
{
    EXPECT(!made != !refusal, "a call gave both a map and a problem, or neither");
    char *text = made ? hexmap_json_export(made) : refusal;
    hexmap_map_release(made);
    return text;
}

static char *load(hexmap_map *map)
{
    (void)map;
    char *refusal;
    hexmap_map *made = hexmap_json_load(FIELD, &refusal);
    return export_or_refusal(made, refusal);
}

static char *load_file(hexmap_map *map)
{
    (void)map;
    char path[4096];
    const char *folder = getenv("srcdir");
    snprintf(path, sizeof path, "%s/tests/fixtures/every-feature.json", folder ? folder : ".");
    char *refusal;
    hexmap_map *made = hexmap_json_load_file(path, &refusal);
    return export_or_refusal(made, refusal);
}

static char *patch(hexmap_map *map)
{
    char *refusal;
    hexmap_map *made = hexmap_json_patch(map, FELL_TREES, &refusal);
    return export_or_refusal(made, refusal);
}

static char *ask(hexmap_map *map, const char *name, const char *parameters)
{
    int status;
    char *text = hexmap_json_ask(map, name, parameters, NULL, &status);
    EXPECT((status == 503) == (strstr(text, "overloaded") != NULL), "%d: %s", status, text);
    return text;
}

static char *ask_for_long_list(hexmap_map *map)
{
    return ask(map, "batch", "{\"queries\": [{\"query\": \"cells\"}, {\"query\": \"nothing\"}]}");
}

static char *ask_wrongly(hexmap_map *map)
{
    return ask(map, "path", "{\"from\": [99, 99], \"to\": [0, 0]}");
}

static char *ask_until_indexed(hexmap_map *map)
{
    char *text = ask(map, "path", LONG_PATH);
    for (int round = 0; round < 1000 && strstr(text, "found") && hexmap_map_index_bytes(map) == 0;
         round++) {
        hexmap_json_free(text);
        text = ask(map, "path", LONG_PATH);
    }
    EXPECT(!strstr(text, "found") || hexmap_map_index_bytes(map) > 0, "no index was built");
    return text;
}

static const struct {
    operation *run;
    const char *usual_part;
} cases[] = {{load, "hexmap/1"},       {load_file, "hexmap/1"},
             {patch, "hexmap/1"},      {ask_for_long_list, "results"},
             {ask_wrongly, "off_map"}, {ask_until_indexed, "found"}};

START_TEST(each_allocation_fails_in_turn)
{
    problem error;
    problem_out_of_memory(&error);
    writer expected = {0};
    problem_write(&expected, &error);
    writer_finish(&expected);
    write_bytes(&expected, "", 1);

    hexmap_map *map = load_field();
    char *usual = cases[_i].run(map);
    long refusals = 0;
    bool failed = true;
    for (long index = 0; failed; index++) {
        hexmap_map_release(map);
        map = load_field();
        allocations_fail_at(index);
        char *text = cases[_i].run(map);
        failed = allocations_restore();
        /* Only an export gives NULL, and only a file's problem begins with its name. */
        bool is_refusal = !text || strcmp(text, expected.data) == 0 ||
                          (cases[_i].run == load_file && strstr(text, error.detail));
        EXPECT(is_refusal ? failed : strcmp(text, usual) == 0, "allocation %ld: %.500s", index,
               text);
        refusals += is_refusal;
        hexmap_json_free(text);
    }
    ck_assert_int_gt(refusals, 0);
    expect_in(usual, cases[_i].usual_part);
    hexmap_map_release(map);
    writer_free(&expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_allocation_fails_in_turn, 0, COUNT_OF(cases));
}
