/* Exports that are written and read in pieces, against those that are handled whole. */
#include "maps.h"
#include "support/random.h"
#include "support/random_map.h"
#include "support/suite.h"

static const char sample[] =
    "{\"format\":\"hexmap/1\",\"description\":\"é\",\"coords\":\"odd-r\",\"eye\":12,"
    "\"void\":\"clear\",\"terrains\":{\"a\":{\"symbol\":\"🌲\"},\"b\":{}},\"barriers\":{\"w\":{}},"
    "\"roads\":{\"r\":{\"hexes\":[[0,0],[1,1]],\"properties\":{\"]\":[1.5,null]}}},"
    "\"markers\":{\"m\":{\"hex\":[1,0]}},\"profiles\":{\"p\":{\"costs\":{\"a\":2}}},"
    "\"grid\":{\"corner\":[0,0],\"legend\":{\"b\":\"b\"},\"terrain\":[\"🌲b\",[\"b\",\"a\"],\"b\"],"
    "\"elevation\":[\"1 2\",[3,4]],\"normals\":[\"0 0 1 0 1 0\"]},"
    "\"cells\":[{\"hex\":[1,1],\"normal\":[1,0,0]}],"
    "\"edges\":[{\"between\":[[0,0],[1,0]],\"barrier\":\"w\"}]}";

/* False if the stream is refused. Otherwise the whole text must give the same map. */
static bool expect_no_other_map(const char *text, size_t length, size_t step)
{
    problem error = {0};
    hexmap_map *streamed = stream_text(text, length, step, &error);
    if (!streamed) {
        EXPECT(error.code == PROBLEM_BAD_MAP && error.detail[0], "%.*s", (int)length, text);
        return false;
    }
    hexmap_map *whole = load_text(text, length, NULL, &error);
    EXPECT(whole && exports_match(whole, streamed), "%.*s", (int)length, text);
    hexmap_map_release(whole);
    hexmap_map_release(streamed);
    return true;
}

START_TEST(pieces_of_any_length_give_the_same_map)
{
    for (size_t step = 1; step < 200; step++)
        EXPECT(expect_no_other_map(sample, strlen(sample), step), "step %zu", step);
}
END_TEST

START_TEST(a_text_that_is_cut_off_or_runs_on_is_refused)
{
    for (size_t length = 0; length <= sizeof sample; length++)
        EXPECT(expect_no_other_map(sample, length, 7) == (length == strlen(sample)), "%zu", length);
}
END_TEST

START_TEST(a_damaged_text_is_refused_or_read_as_a_whole_one_is)
{
    static const char *const strays[] = {"", ",", ":", "[", "]", "{", "}", "\"", " ", "7", "é"};
    for (size_t at = 0; at < strlen(sample); at++) {
        for (size_t dropped = 0; dropped < 2; dropped++) {
            writer text = {0};
            write_format(&text, "%.*s%s%s", (int)at, sample,
                         strays[(at + (size_t)_i) % COUNT_OF(strays)], sample + at + dropped);
            expect_no_other_map(text.data, text.length, 1 + at % 3);
            writer_free(&text);
        }
    }
}
END_TEST

static bool append(void *context, const char *text, size_t length)
{
    write_bytes(context, text, length);
    return true;
}

static bool refuse(void *context, const char *text, size_t length)
{
    (void)context, (void)text, (void)length;
    return false;
}

START_TEST(a_sink_gets_the_same_text_through_a_small_buffer)
{
    uint64_t seed = (uint64_t)_i;
    hexmap_map *map = random_map(&seed, 90);
    writer collected = {0};
    writer out = {.spaced = _i % 2, .sink = &(text_sink){append, &collected}};
    document_write(&out, map, false);
    writer_finish(&out);
    ck_assert_uint_lt(out.capacity, 32768);
    write_bytes(&collected, out.data, out.length);
    write_bytes(&collected, "", 1);
    char *whole = export_text(map, out.spaced);
    ck_assert(strcmp(collected.data, whole) == 0);
    free(whole);
    writer_free(&out);
    writer_free(&collected);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_sink_that_refuses_fails_the_writer)
{
    writer out = {.sink = &(text_sink){refuse, NULL}};
    for (int i = 0; i < 10000; i++)
        write_integer(&out, i);
    ck_assert(out.failed);
}
END_TEST

/* A hex far away makes the edges sparse, so that they are listed and not looked for. */
START_TEST(dense_and_sparse_edges_are_written_alike)
{
    problem error;
    uint64_t seed = (uint64_t)_i;
    writer text = {0};
    write_format(&text, "{\"format\":\"hexmap/1\",\"terrains\":{\"a\":{}},\"barriers\":{\"w\":{}},"
                        "\"shape\":{\"type\":\"hexagon\",\"radius\":4},\"fill\":\"a\",\"edges\":[");
    for (int i = 0; i < 60; i++) {
        hexmap_hex hex = {random_between(&seed, -2, 1), random_between(&seed, -1, 2)};
        hexmap_hex other = hexmap_neighbor(hex, random_between(&seed, 0, 5));
        write_format(&text, "{\"between\":[[%d,%d],[%d,%d]],\"barrier\":\"w\"},", hex.q, hex.r,
                     other.q, other.r);
    }
    write_close(&text, ']');
    write_close(&text, '}');
    writer_finish(&text);
    const char *far = "{\"cells\":[{\"hex\":[99,99],\"terrain\":\"a\"}]}";
    hexmap_map *dense = load_text(text.data, text.length, NULL, &error);
    hexmap_map *sparse = patch_with_text(dense, far, strlen(far), NULL, &error);
    char *first = export_text(dense, false);
    char *second = export_text(sparse, false);
    ck_assert_str_eq(strstr(first, "\"edges\""), strstr(second, "\"edges\""));
    free(first);
    free(second);
    hexmap_map_release(dense);
    hexmap_map_release(sparse);
    writer_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, pieces_of_any_length_give_the_same_map);
    tcase_add_test(tests, a_text_that_is_cut_off_or_runs_on_is_refused);
    tcase_add_loop_test(tests, a_damaged_text_is_refused_or_read_as_a_whole_one_is, 0, 11);
    tcase_add_loop_test(tests, a_sink_gets_the_same_text_through_a_small_buffer, 0, 8);
    tcase_add_test(tests, a_sink_that_refuses_fails_the_writer);
    tcase_add_loop_test(tests, dense_and_sparse_edges_are_written_alike, 0, 4);
}
