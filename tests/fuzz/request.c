/*
 * Each line of the input is a query: see ask.h. Its reply, or its problem, must be JSON, and the
 * same whether or not the map has indexes and the scratch has been used. It is also asked of a
 * copy of the map that wraps.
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

static map_pair with_indexed_copy(hexmap_map *plain)
{
    hexmap_map *indexed = plain ? reload(plain, false) : NULL;
    if (!indexed || !used)
        abort();
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(indexed, HEXMAP_PROFILES); id++)
        if (hexmap_index_build(indexed, id, SIZE_MAX, NULL, used) != HEXMAP_OK)
            abort();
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!used)
        set_up();
    char *text = strndup((const char *)data, size);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (!line[0])
            continue;
        check(line, unwrapped);
        check(line, wrapped[strlen(line) % WRAP_COUNT]);
    }
    free(text);
    return 0;
}
