/*
 * Each line of the input is a query: see ask.h. Its reply, or its problem, must be JSON, and the
 * same whether or not the map has indexes and the scratch has been used.
 */
#include "ask.h"
#include "fuzz.h"
#include "json/problem_details.h"
#include <jansson.h>

static hexmap_map *plain, *indexed;
static hexmap_scratch *used;

static void set_up(void)
{
    problem error;
    plain = map_file_load(EVERY_FEATURE_MAP, (note_sink){0}, &error);
    indexed = plain ? reload(plain, false) : NULL;
    used = hexmap_scratch_new();
    if (!indexed || !used)
        abort();
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(indexed, HEXMAP_PROFILES); id++)
        if (hexmap_index_build(indexed, id, SIZE_MAX, NULL, used) != HEXMAP_OK)
            abort();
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

static void check(const char *line)
{
    hexmap_scratch *fresh = hexmap_scratch_new();
    writer first = reply_to(line, plain, fresh);
    writer second = reply_to(line, indexed, used);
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
    if (!plain)
        set_up();
    char *text = strndup((const char *)data, size);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (line[0])
            check(line);
    free(text);
    return 0;
}
