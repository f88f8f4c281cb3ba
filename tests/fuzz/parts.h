/*
 * Loads a map from one text: a map or a wrapper, then the files that it refers to, in the order
 * that they are asked for, with a form feed before each. No real file is opened.
 */
#ifndef TESTS_FUZZ_PARTS_H
#define TESTS_FUZZ_PARTS_H

#include "format/maps.h"

static const char *next_part, *parts_end;

static inline size_t take_part(const char **part)
{
    const char *feed = memchr(next_part, '\f', (size_t)(parts_end - next_part));
    *part = next_part;
    next_part = feed ? feed + 1 : parts_end;
    return (size_t)((feed ? feed : parts_end) - *part);
}

static inline bool read_part(const char *path, size_t limit, writer *text, problem *error)
{
    (void)path, (void)limit;
    const char *part;
    size_t length = take_part(&part);
    write_bytes(text, part, length);
    if (text->failed)
        return problem_out_of_memory(error);
    return length > 0 || problem_set(error, PROBLEM_BAD_MAP, NULL, "no such file");
}

static inline hexmap_map *load_parts(const char *parts, size_t size, problem *error)
{
    next_part = parts;
    parts_end = parts + size;
    const char *text;
    size_t length = take_part(&text);
    return load_text(text, length, read_part, error);
}

#endif
