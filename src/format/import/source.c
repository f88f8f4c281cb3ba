/* Formats the notes on a load. */
#include "format/import/source.h"

#include <stdio.h>

void say_note(const map_source *source, const char *format, ...)
{
    if (!source->notes.say)
        return;
    char line[2048];
    size_t length = (size_t)snprintf(line, sizeof line, "%.1000s: ", source->path);
    va_list values;
    va_start(values, format);
    vsnprintf(line + length, sizeof line - length, format, values);
    va_end(values);
    make_printable(line);
    source->notes.say(source->notes.context, line);
}
