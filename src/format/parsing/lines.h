/* Takes a text file apart by lines and separators, and puts a line's number in a problem. */
#ifndef FORMAT_PARSING_LINES_H
#define FORMAT_PARSING_LINES_H

#include "base/text.h"

#include <unistr.h>

typedef struct line_reader {
    text_span rest;
    size_t number; /* of the line that was taken last */
    char line_end;
} line_reader;

/* A line feed, unless a carriage return alone ends the first line, as on classic Mac OS. */
static inline char line_end_of(text_span text)
{
    text_span first = span_trimmed(span_take_line(&text));
    return memchr(first.start, '\r', first.length) ? '\r' : '\n';
}

static inline line_reader lines_of(text_span text)
{
    return (line_reader){span_without_byte_order_mark(text), 0, line_end_of(text)};
}

static inline text_span take_numbered_line(line_reader *lines)
{
    lines->number++;
    return span_take_ending_with(&lines->rest, lines->line_end);
}

/* Removes the text up to a separator, and gives it without that. It suits short fields. */
static inline text_span span_take_until(text_span *text, char separator)
{
    text_span part = {text->start, 0};
    while (part.length < text->length && part.start[part.length] != separator)
        part.length++;
    size_t taken = part.length + (part.length < text->length);
    *text = (text_span){text->start + taken, text->length - taken};
    return part;
}

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* Whether it is UTF-8 with no NUL, and so can be a name. */
static inline bool is_plain_text(text_span text)
{
    return !u8_check((const uint8_t *)text.start, text.length) &&
           !memchr(text.start, '\0', text.length);
}

/* Gives false. */
static inline bool blame_line(problem *error, size_t line)
{
    return error->code != PROBLEM_OVERLOADED &&
           problem_set(error, error->code, NULL, "line %zu: %s", line, error->detail);
}

#endif
