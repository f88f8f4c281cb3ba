/* Maps to and from text, for the tests and fuzzers of the formats. */
#ifndef TESTS_FORMAT_MAPS_H
#define TESTS_FORMAT_MAPS_H

#include "format/fog/fog.h"
#include "format/load.h"

#include <stdlib.h>

static inline bool read_no_file(const char *path, size_t limit, writer *text, problem *error)
{
    (void)path, (void)limit, (void)text;
    return problem_set(error, PROBLEM_BAD_MAP, NULL, "no such file");
}

static inline void ignore_line(void *context, const char *line)
{
    (void)context, (void)line;
}

static inline bool find_one_project(const char *path, const char *extension, text_list *found,
                                    problem *error)
{
    (void)path;
    return text_list_add(found, extension, error);
}

/* The name that load_text gives a text. Its extension picks the reader of all but JSON and XML. */
static const char *text_path = "map";

/* A map in any format. Files that it names come from `read_file`; with NULL, there are none. */
static inline hexmap_map *load_text(const char *text, size_t length, file_reader *read_file,
                                    problem *error)
{
    writer copy = {0};
    write_bytes(&copy, text, length);
    if (copy.failed) {
        problem_out_of_memory(error);
        return NULL;
    }
    map_source source = {text_path,
                         read_file ? read_file : read_no_file,
                         {.say = ignore_line},
                         read_file ? find_one_project : NULL};
    return map_text_load(&source, &copy, error);
}

static inline hexmap_map *patch_within(hexmap_map *map, const char *text, size_t length,
                                       size_t max_work, writer *echo, problem *error)
{
    arena memory = {0};
    arena_enter(&memory);
    field parsed = field_root(parse_json(text, length, error), error);
    hexmap_map *patched =
        parsed.json ? document_patch(map, &parsed, &memory, max_work, echo) : NULL;
    arena_leave(&memory);
    arena_free(&memory);
    if (patched && echo)
        writer_finish(echo);
    return patched;
}

static inline hexmap_map *patch_with_text(hexmap_map *map, const char *text, size_t length,
                                          writer *echo, problem *error)
{
    return patch_within(map, text, length, 0, echo, error);
}

/* The echo is left unfinished. */
static inline hexmap_map *reveal_with_text(hexmap_map *copy, const fog_reveal *reveal,
                                           const char *rest, writer *echo, problem *error)
{
    arena memory = {0};
    arena_enter(&memory);
    field parsed = field_root(parse_json(rest, strlen(rest), error), error);
    hexmap_map *revealed = parsed.json ? fog_patch(copy, reveal, &parsed, &memory, 0, echo) : NULL;
    arena_leave(&memory);
    arena_free(&memory);
    return revealed;
}

/* Reveals the hexes from (-2, -2) to (7, 7). */
static inline hexmap_map *reveal_corner(hexmap_map *copy, const hexmap_map *source,
                                        const char *rest, writer *echo, problem *error)
{
    hexmap_hex hexes[100];
    size_t count = 0;
    for (int i = 0; i < 100; i++) {
        hexmap_hex hex = {i % 10 - 2, i / 10 - 2};
        if (hexmap_equal(hex, hexmap_wrap_hex(source, hex))) /* a reveal takes no copy of a hex */
            hexes[count++] = hex;
    }
    return reveal_with_text(copy, &(fog_reveal){source, hexes, count}, rest, echo, error);
}

/* To free(). */
static inline char *export_text(const hexmap_map *map, bool spaced)
{
    writer out = {.spaced = spaced};
    document_write(&out, map, false);
    writer_finish(&out);
    write_bytes(&out, "", 1);
    if (out.failed)
        abort();
    return out.data;
}

static inline bool exports_match(const hexmap_map *one, const hexmap_map *other)
{
    char *first = export_text(one, false);
    char *second = export_text(other, false);
    bool match = strcmp(first, second) == 0;
    free(first);
    free(second);
    return match;
}

/* A text that is read a few bytes at a time. */
typedef struct trickle {
    const char *at, *end;
    size_t step;
} trickle;

static inline size_t read_trickle(void *context, char *buffer, size_t room)
{
    trickle *text = context;
    size_t length = (size_t)(text->end - text->at);
    length = length < text->step ? length : text->step;
    length = length < room ? length : room;
    memcpy(buffer, text->at, length);
    text->at += length;
    return length;
}

static inline hexmap_map *stream_text(const char *text, size_t length, size_t step, problem *error)
{
    trickle source = {text, text + length, step};
    return document_read_export((text_source){read_trickle, &source}, error);
}

/* The map that loading the export gives, if both readers' maps export the same bytes; else NULL. */
static inline hexmap_map *reload(const hexmap_map *map, bool spaced)
{
    problem error;
    char *text = export_text(map, spaced);
    hexmap_map *again = load_text(text, strlen(text), NULL, &error);
    hexmap_map *streamed = stream_text(text, strlen(text), SIZE_MAX, &error);
    bool same = again && streamed && exports_match(map, again) && exports_match(map, streamed);
    free(text);
    hexmap_map_release(streamed);
    if (same)
        return again;
    hexmap_map_release(again);
    return NULL;
}

#endif
