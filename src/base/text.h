/* Pieces and lists of plain text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/problem.h"

/* Text that need not end with a NUL. */
typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

text_span span_without_byte_order_mark(text_span text);
text_span span_trimmed(text_span text);

/* Removes the text up to a terminator, and gives it without that. */
static inline text_span span_take_ending_with(text_span *text, char terminator)
{
    const char *end = memchr(text->start, terminator, text->length);
    text_span line = {text->start, end ? (size_t)(end - text->start) : text->length};
    size_t taken = line.length + (end != NULL);
    *text = (text_span){text->start + taken, text->length - taken};
    return line;
}

static inline text_span span_take_line(text_span *text)
{
    return span_take_ending_with(text, '\n');
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Gives the next part of a text, up to `room` bytes, and its length: 0 at the end. */
typedef struct text_source {
    size_t (*read)(void *context, char *buffer, size_t room);
    void *context;
} text_source;

/* Starts zeroed, and owns its items. */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

/* Adds a copy. */
bool text_list_add(text_list *list, const char *text, problem *error);
/* Leaves it empty. */
void text_list_free(text_list *list);

#endif
