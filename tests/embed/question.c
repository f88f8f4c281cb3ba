/* When a question that is its map's last, as the tool's are, builds a path index. */
#include "embed/question.h"
#include "embed/field.h"

/* Asks a batch of long paths on a new map. */
static bool builds_index(int paths, bool more_may_follow)
{
    writer body = {0};
    write_format(&body, "{\"defaults\": %s, \"queries\": [", LONG_PATH);
    for (int i = 0; i < paths; i++)
        write_format(&body, "%s{\"query\": \"path\"}", i > 0 ? "," : "");
    write_format(&body, "]}");

    hexmap_map *map = load_field();
    question asked = {
        .name = "batch", .json = {body.data, body.length}, .more_may_follow = more_may_follow};
    writer reply = {0};
    problem error;
    arena memory = {0};
    arena_enter(&memory);
    EXPECT(question_answer(&asked, map, &reply, &error), "%s", error.detail);
    arena_leave(&memory);
    arena_free(&memory);
    bool has_index = hexmap_map_index_bytes(map) > 0;
    hexmap_map_release(map);
    writer_free(&reply);
    writer_free(&body);
    return has_index;
}

START_TEST(a_last_question_builds_an_index_only_if_the_rest_of_its_batch_repays_it)
{
    ck_assert(builds_index(60, true));
    ck_assert(!builds_index(60, false));
    ck_assert(builds_index(1000, false));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_last_question_builds_an_index_only_if_the_rest_of_its_batch_repays_it);
}
