/* Reads the config file line by line. */
#include "daemon/settings/file.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unictype.h>
#include <unistr.h>

enum {
    LONGEST_LINE = 2 * PATH_MAX
};

/*
 * Stops one byte past the longest line. A lone CR ends a line too, or a file with such line ends
 * could read as one long comment. False at the end of the file.
 */
static bool next_line(FILE *file, char line[LONGEST_LINE + 2], size_t *length)
{
    int next = 0;
    *length = 0;
    while (*length <= LONGEST_LINE && (next = getc(file)) != EOF && next != '\n' && next != '\r')
        line[(*length)++] = (char)next;
    line[*length] = '\0';
    int after_return = next == '\r' ? getc(file) : '\n';
    if (after_return != '\n')
        ungetc(after_return, file);
    return next != EOF || *length > 0;
}

/* A comment starts the line or follows a space, so that a path or password may hold # or ;. */
static void cut_comment(char *line)
{
    ucs4_t before = ' ';
    for (char *at = line; *at; at += u8_mbtouc(&before, (const uint8_t *)at, strnlen(at, 4))) {
        if (strchr("#;", *at) && uc_is_property_white_space(before)) {
            *at = '\0';
            return;
        }
    }
}

/* Also trims Unicode's spaces, such as the no-break space in text copied from a web page. */
static char *trim(char *text)
{
    char *start = NULL, *end = text;
    for (char *at = text; *at;) {
        ucs4_t character;
        char *next = at + u8_mbtouc(&character, (const uint8_t *)at, strnlen(at, 4));
        if (!uc_is_property_white_space(character)) {
            start = start ? start : at;
            end = next;
        }
        at = next;
    }
    *end = '\0';
    return start ? start : end;
}

static bool parse_line(char *line, setting_taker *take, void *context, problem *error)
{
    cut_comment(line);
    line = trim(line);
    if (line[0] == '\0')
        return true;
    if (line[0] == '[')
        return problem_set(error, PROBLEM_BAD_VALUE, NULL, "there are no sections; remove %.100s",
                           line);
    const char *name = trim(strsep(&line, "=:"));
    if (!line)
        return problem_set(error, PROBLEM_BAD_VALUE, NULL,
                           "expected NAME = VALUE, in a file saved as UTF-8");
    return take(context, name, trim(line), error) || problem_prefix(error, name);
}

static bool parse_lines(FILE *file, const char *path, setting_taker *take, void *context,
                        problem *error)
{
    char line[LONGEST_LINE + 2] = "";
    size_t length;
    for (size_t number = 1; next_line(file, line, &length); number++) {
        size_t start = length - span_without_byte_order_mark((text_span){line, length}).length;
        if (length > LONGEST_LINE)
            problem_set(error, PROBLEM_BAD_VALUE, NULL, "over %d bytes long; shorten it",
                        LONGEST_LINE);
        else if (strlen(line) < length)
            problem_set(error, PROBLEM_BAD_VALUE, NULL, "expected text, in a file saved as UTF-8");
        else if (parse_line(line + start, take, context, error))
            continue;
        return problem_set(error, PROBLEM_BAD_VALUE, NULL, "%s, line %zu: %s", path, number,
                           error->detail);
    }
    return true;
}

bool setting_file_read(const char *path, setting_taker *take, void *context, problem *error)
{
    FILE *file = fopen(path, "re");
    bool ok = file && parse_lines(file, path, take, context, error);
    if (!file || ferror(file))
        ok = problem_set(error, PROBLEM_BAD_VALUE, NULL, "%s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return ok;
}
