/*
 * Fails each allocation in turn while loading, patching, exporting and answering. The result must
 * be the usual one, or "out of memory". The inputs are the fuzzers' seeds.
 */
#include "fuzz/ask.h"
#include "fuzz/fuzz.h"
#include "fuzz/parts.h"
#include "support/allocations.h"
#include "support/suite.h"

#include <glob.h>
#include <unistd.h>

/* Writes what came of the input; false, with a problem, on failure. */
typedef bool operation(const char *input, writer *out, problem *error);

static hexmap_map *map;
static hexmap_scratch *scratch;

static bool is_out_of_memory(const problem *error)
{
    return error->code == PROBLEM_OVERLOADED && strstr(error->detail, "memory");
}

static writer usual_result(operation *run, const char *input)
{
    writer out = {0};
    problem error;
    EXPECT(run(input, &out, &error), "%s: %s", input, error.detail);
    return out;
}

static bool are_equal(const writer *one, const writer *other)
{
    return one->length == other->length &&
           (one->length == 0 || memcmp(one->data, other->data, one->length) == 0);
}

/* After each failure the same scratch and map must give the usual result again. */
static void fail_each_allocation(operation *run, const char *input)
{
    scratch = hexmap_scratch_new();
    writer usual = usual_result(run, input);
    long refusals = 0;
    bool failed = true;
    for (long index = 0; failed; index++) {
        hexmap_scratch_free(scratch);
        scratch = hexmap_scratch_new();
        writer out = {0};
        problem error = {0};
        allocations_fail_at(index);
        bool done = run(input, &out, &error);
        failed = allocations_restore();
        EXPECT(done ? are_equal(&out, &usual) : failed && is_out_of_memory(&error),
               "allocation %ld of %.60s: %.*s%s", index, input, done ? (int)out.length : 0,
               out.data, error.detail);
        refusals += !done;
        writer again = usual_result(run, input);
        EXPECT(are_equal(&again, &usual), "allocation %ld of %.60s left its mark", index, input);
        writer_free(&again);
        writer_free(&out);
    }
    ck_assert_int_gt(refusals, 0);
    writer_free(&usual);
    hexmap_scratch_free(scratch);
}

/* Releases the map, which may be NULL. */
static bool export_map(hexmap_map *made, writer *out, problem *error)
{
    if (!made)
        return false;
    out->spaced = true;
    document_write(out, made, false);
    hexmap_map_release(made);
    return !out->failed || problem_out_of_memory(error);
}

static bool load_and_export(const char *text, writer *out, problem *error)
{
    return export_map(load_parts(text, strlen(text), error), out, error);
}

static bool stream_and_export(const char *text, writer *out, problem *error)
{
    return export_map(stream_text(text, strlen(text), SIZE_MAX, error), out, error);
}

static bool write_wrapper(const char *path, writer *out, problem *error)
{
    return map_file_write_starter(out, path, "a.json", (note_sink){0}, error) &&
           (!out->failed || problem_out_of_memory(error));
}

static bool load_file_and_export(const char *path, writer *out, problem *error)
{
    return export_map(map_file_load(path, (note_sink){0}, error), out, error);
}

static bool patch_and_export(const char *text, writer *out, problem *error)
{
    return export_map(patch_with_text(map, text, strlen(text), out, error), out, error);
}

/* Reveals the map, and then what the patch makes of it. */
static bool hide_and_reveal(const char *text, writer *out, problem *error)
{
    static const char marker[] = "{\"markers\": {\"scout\": {\"hex\": [0, 0]}}}";
    hexmap_map *later = patch_with_text(map, text, strlen(text), NULL, error);
    hexmap_map *blank = later ? fog_blank(map, "fog", error) : NULL;
    hexmap_map *first = blank ? reveal_corner(blank, map, marker, out, error) : NULL;
    hexmap_map *second = first ? reveal_corner(first, later, "{}", out, error) : NULL;
    hexmap_map_release(later);
    hexmap_map_release(blank);
    hexmap_map_release(first);
    return export_map(second, out, error);
}

/* The reveal brings a barrier beside a hex, which the rest of the patch may remove. */
static bool reveal_with_patch(const char *text, writer *out, problem *error)
{
    hexmap_map *blank = fog_blank(map, "fog", error);
    hexmap_map *revealed = blank ? reveal_corner(blank, map, text, out, error) : NULL;
    hexmap_map_release(blank);
    return export_map(revealed, out, error);
}

static bool list_folder(const char *path, writer *out, problem *error)
{
    map_files files = {0};
    bool found =
        find_files_above(path, "am", &files.required, error) && map_files_find(path, &files, error);
    for (size_t i = 0; found && i < files.required.count; i++)
        write_string(out, files.required.items[i]);
    map_files_free(&files);
    return found && (!out->failed || problem_out_of_memory(error));
}

static bool answer(const char *line, writer *out, problem *error)
{
    return ask(map, scratch, line, out, error);
}

/* A query that suits the map may not suit it once it wraps. The refusal is then the result. */
static bool answer_or_refuse(const char *line, writer *out, problem *error)
{
    if (ask(map, scratch, line, out, error))
        return true;
    writer_free(out);
    write_string(out, error->detail);
    return !is_out_of_memory(error) && (!out->failed || problem_out_of_memory(error));
}

/* Indexes a copy of the map, and keeps those indexes through the lines' patches. */
static bool answer_with_indexes(const char *lines, writer *out, problem *error)
{
    hexmap_map *edited = hexmap_map_without_indexes(map);
    bool ok = edited || problem_out_of_memory(error);
    for (const char *at = lines; ok && *at; at += strcspn(at, "\n") + 1) {
        char line[ASK_LINE_MAX];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\n"), at);
        if (line[0] == '{') {
            for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(edited, HEXMAP_PROFILES); id++)
                hexmap_index_build(edited, id, SIZE_MAX, NULL, scratch);
            hexmap_map *next = patch_with_text(edited, line, strlen(line), NULL, error);
            hexmap_map_release(edited);
            ok = (edited = next) != NULL;
        } else {
            writer reply = {0};
            ok = ask(edited, scratch, line, &reply, error);
            if (ok)
                write_bytes(out, reply.data, reply.length);
            writer_free(&reply);
        }
    }
    hexmap_map_release(edited);
    return ok && (!out->failed || problem_out_of_memory(error));
}

static void try_with_indexes(char *lines)
{
    fail_each_allocation(answer_with_indexes, lines);
}

/* As in the fuzzer, each line is a query, or a patch that holds for the lines after it. */
static void try_requests(char *lines)
{
    problem error;
    map = map_file_load(EVERY_FEATURE_MAP, (note_sink){0}, &error);
    for (char *line; (line = strsep(&lines, "\n"));) {
        if (line[0] == '{') {
            hexmap_map *patched = patch_with_text(map, line, strlen(line), NULL, &error);
            EXPECT(patched, "%s: %s", line, error.detail);
            hexmap_map_release(map);
            map = patched;
        } else if (line[0]) {
            fail_each_allocation(answer, line);
            hexmap_map *unwrapped = map;
            map = wrapped_copy(unwrapped, strlen(line) % WRAP_COUNT);
            fail_each_allocation(answer_or_refuse, line);
            hexmap_map_release(map);
            map = unwrapped;
        }
    }
    hexmap_map_release(map);
}

static void try_loading(char *text)
{
    fail_each_allocation(load_and_export, text);
    problem error;
    hexmap_map *loaded = load_parts(text, strlen(text), &error);
    char *exported = export_text(loaded, false);
    fail_each_allocation(stream_and_export, exported);
    free(exported);
    hexmap_map_release(loaded);
}

static void try_patching(char *text)
{
    fail_each_allocation(patch_and_export, text);
    fail_each_allocation(hide_and_reveal, text);
}

static void for_each_seed(const char *pattern, void (*try)(char *text))
{
    glob_t seeds;
    ck_assert_int_eq(glob(pattern, 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        writer text = {0};
        problem error;
        ck_assert(read_named_file(seeds.gl_pathv[i], &text, &error));
        write_bytes(&text, "", 1);
        text_path = seeds.gl_pathv[i];
        try(text.data);
        text_path = "map";
        writer_free(&text);
    }
    globfree(&seeds);
}

START_TEST(documents)
{
    for_each_seed("tests/fuzz/seeds/document/*", try_loading);
}
END_TEST

START_TEST(tiled_maps)
{
    for_each_seed("tests/fuzz/seeds/tiled/*", try_loading);
}
END_TEST

START_TEST(other_editors_maps)
{
    for_each_seed("tests/fuzz/seeds/editors/*", try_loading);
}
END_TEST

START_TEST(files_and_folders)
{
    fail_each_allocation(load_file_and_export, EVERY_FEATURE_MAP);
    fail_each_allocation(list_folder, "tests/fuzz/seeds/document");
    fail_each_allocation(list_folder, "tests/fuzz/seeds/editors");
    fail_each_allocation(write_wrapper, "tests/fuzz/seeds/editors/megamek.board");
}
END_TEST

START_TEST(patches)
{
    problem error;
    map = load_text(map_to_patch, strlen(map_to_patch), NULL, &error);
    for_each_seed("tests/fuzz/seeds/patch/*", try_patching);
    fail_each_allocation(reveal_with_patch,
                         "{\"cells\": [{\"hex\": [1, 0], \"terrain\": null}],"
                         " \"edges\": [{\"between\": [[0, 0], [1, 0]], \"barrier\": null}]}");
    hexmap_map *unwrapped = map;
    map = wrapped_copy(unwrapped, 2);
    hexmap_map_release(unwrapped);
    for_each_seed("tests/fuzz/seeds/patch/seam.json", try_patching);
    hexmap_map_release(map);
}
END_TEST

START_TEST(queries_and_batches)
{
    keeps_results = _i == 1;
    for_each_seed("tests/fuzz/seeds/request/*", try_requests);
}
END_TEST

START_TEST(indexes_that_are_inherited_and_repaired)
{
    problem error;
    map = map_file_load(EVERY_FEATURE_MAP, (note_sink){0}, &error);
    for_each_seed("tests/fuzz/seeds/request/repair", try_with_indexes);
    hexmap_map_release(map);
}
END_TEST

/* The last point is refused, after the hexes before it have passed the reply's budget. */
START_TEST(a_batch_whose_query_fails_after_its_reply_has)
{
    writer line = {0};
    write_format(&line, "/batch {\"queries\": [{\"query\": \"locate\", \"points\": [");
    for (int i = 0; i < 500; i++)
        write_format(&line, "[1e6,1e6],");
    write_format(&line, "[1e18,0]]}]}%c", '\0');
    writer out = {.quota = &(memory_quota){.limit = 4096}};
    problem error;
    ck_assert(!ask(NULL, NULL, line.data, &out, &error));
    ck_assert(is_out_of_memory(&error));
    writer_free(&out);
    writer_free(&line);
}
END_TEST

/* Automake's test driver sets the variable. */
static void enter_source_folder(void)
{
    const char *folder = getenv("srcdir");
    ck_assert(!folder || chdir(folder) == 0);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_source_folder, NULL);
    tcase_add_test(tests, documents);
    tcase_add_test(tests, tiled_maps);
    tcase_add_test(tests, other_editors_maps);
    tcase_add_test(tests, files_and_folders);
    tcase_add_test(tests, patches);
    tcase_add_loop_test(tests, queries_and_batches, 0, 2);
    tcase_add_test(tests, indexes_that_are_inherited_and_repaired);
    tcase_add_test(tests, a_batch_whose_query_fails_after_its_reply_has);
}
