/*
 * The input is a Tiled map or a wrapper, then the files that it refers to, in the order that they
 * are asked for, with a form feed before each. No real file is opened.
 */
#include "fuzz.h"

static const char *next, *end;

static size_t take_part(const char **part)
{
    const char *feed = memchr(next, '\f', (size_t)(end - next));
    *part = next;
    next = feed ? feed + 1 : end;
    return (size_t)((feed ? feed : end) - *part);
}

static bool read_part(const char *path, size_t limit, writer *text, problem *error)
{
    (void)path, (void)limit;
    const char *part;
    size_t length = take_part(&part);
    write_bytes(text, part, length);
    return length > 0 || problem_set(error, PROBLEM_BAD_MAP, NULL, "no such file");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    next = (const char *)data;
    end = next + size;
    problem error = {0};
    const char *text;
    size_t length = take_part(&text);
    check_outcome(load_text(text, length, read_part, &error), &error);
    return 0;
}
