/* Formats text into an arena. */
#include "base/arena.h"

#include <stdio.h>

char *arena_format(arena *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = arena_allocate(self, size, 1);
    if (text) {
        va_start(values, format);
        vsnprintf(text, size, format, values);
        va_end(values);
    }
    return text;
}
