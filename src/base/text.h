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

/* The secret in a file, without any byte-order mark or white space that an editor added. */
static inline text_span token_in_file(text_span content)
{
    return span_trimmed(span_without_byte_order_mark(content));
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
