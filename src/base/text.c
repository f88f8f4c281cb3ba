/* Trims spans of text, and keeps lists of texts. */
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

text_span span_without_byte_order_mark(text_span text)
{
    static const char mark[] = "\xef\xbb\xbf";
    const size_t length = sizeof mark - 1;
    bool is_marked = text.length >= length && memcmp(text.start, mark, length) == 0;
    return is_marked ? (text_span){text.start + length, text.length - length} : text;
}

text_span span_trimmed(text_span text)
{
    while (text.length > 0 && isspace((unsigned char)text.start[0]))
        text = (text_span){text.start + 1, text.length - 1};
    while (text.length > 0 && isspace((unsigned char)text.start[text.length - 1]))
        text.length--;
    return text;
}

bool text_list_add(text_list *list, const char *text, problem *error)
{
    char *copy = strdup(text);
    char **items = copy ? reallocarray(list->items, list->count + 1, sizeof *items) : NULL;
    if (!items) {
        free(copy);
        return problem_out_of_memory(error);
    }
    list->items = items;
    items[list->count++] = copy;
    return true;
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}
