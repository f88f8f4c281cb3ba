/*
 * Each line of the input is a query: see ask.h. Its reply, or its problem, must be JSON, and the
 * same whether or not the map has indexes and the scratch has been used. It is also asked of a
 * copy of the map that wraps. A line that begins with a brace is a patch, which holds for the lines
 * after it.
 */
#include "ask.h"
#include "fuzz.h"
#include "json/problem_details.h"
#include <jansson.h>

typedef struct map_pair {
    hexmap_map *plain, *indexed;
} map_pair;

static map_pair unwrapped, wrapped[WRAP_COUNT];
static hexmap_scratch *used;

static void build_indexes(const hexmap_map *map)
{
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++)
        if (hexmap_index_build(map, id, SIZE_MAX, NULL, used) != HEXMAP_OK)
            abort();
}

static map_pair with_indexed_copy(hexmap_map *plain)
{
    hexmap_map *indexed = plain ? reload(plain, false) : NULL;
    if (!indexed || !used)
        abort();
    build_indexes(indexed);
    return (map_pair){plain, indexed};
}

static void set_up(void)
{
    used = hexmap_scratch_new();
    unwrapped = with_indexed_copy(map_file_load(EVERY_FEATURE_MAP, (note_sink){0}, &(problem){0}));
    for (size_t i = 0; i < WRAP_COUNT; i++)
        wrapped[i] = with_indexed_copy(wrapped_copy(unwrapped.plain, i));
}

static writer reply_to(const char *line, const hexmap_map *map, hexmap_scratch *scratch)
{
    writer out = {0};
    problem error = {0};
    if (!ask(map, scratch, line, &out, &error)) {
        if (error.detail[0] == '\0')
            abort();
        out.length = 0;
        problem_write(&out, &error);
        writer_finish(&out);
    }
    return out;
}

static void check(const char *line, map_pair maps)
{
    hexmap_scratch *fresh = hexmap_scratch_new();
    writer first = reply_to(line, maps.plain, fresh);
    writer second = reply_to(line, maps.indexed, used);
    json_t *parsed = json_loadb(first.data, first.length, JSON_DECODE_INT_AS_REAL, NULL);
    if (!parsed || first.length != second.length ||
        memcmp(first.data, second.data, first.length) != 0) {
        fprintf(stderr, "%.*s%.*s", (int)first.length, first.data, (int)second.length, second.data);
        abort();
    }
    json_decref(parsed);
    writer_free(&first);
    writer_free(&second);
    hexmap_scratch_free(fresh);
}

static void release(map_pair maps)
{
    hexmap_map_release(maps.plain);
    hexmap_map_release(maps.indexed);
}

/* The patched map inherits the indexes. They are new ones, since it repairs them in place. */
static void patch(const char *line, map_pair *maps, const map_pair *original)
{
    problem error;
    hexmap_map *plain = patch_with_text(maps->plain, line, strlen(line), NULL, &error);
    if (!plain || !is_quick_to_export(plain)) {
        hexmap_map_release(plain);
        return;
    }
    if (maps->plain == original->plain)
        *maps = with_indexed_copy(hexmap_map_retain(maps->plain));
    hexmap_map *indexed = patch_with_text(maps->indexed, line, strlen(line), NULL, &error);
    if (!indexed)
        abort();
    release(*maps);
    build_indexes(indexed);
    *maps = (map_pair){plain, indexed};
}

static void check_lines(const uint8_t *data, size_t size, const map_pair *original)
{
    map_pair maps = *original;
    char *text = strndup((const char *)data, size);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (line[0] == '{')
            patch(line, &maps, original);
        else if (line[0])
            check(line, maps);
    }
    free(text);
    if (maps.plain != original->plain)
        release(maps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!used)
        set_up();
    keeps_results = size / WRAP_COUNT % 2;
    check_lines(data, size, &unwrapped);
    check_lines(data, size, &wrapped[size % WRAP_COUNT]);
    return 0;
}
