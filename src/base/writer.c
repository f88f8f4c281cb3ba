/* A growing buffer of bytes. */
#include "base/writer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 4096
};

void writer_free(writer *out)
{
    free(out->data);
    quota_give_back(out->quota, out->capacity);
    out->data = NULL;
    out->length = out->capacity = 0;
    out->failed = false;
}

bool writer_fail(writer *out)
{
    writer_free(out);
    out->failed = true;
    return false;
}

/* Empties the buffer into the sink. The last byte stays, so that it can still be taken back. */
static bool drain(writer *out)
{
    if (!out->sink || out->length < 2)
        return true;
    if (!out->sink->write(out->sink->context, out->data, out->length - 1))
        return false;
    out->data[0] = out->data[out->length - 1];
    out->length = 1;
    return true;
}

bool writer_grow(writer *out, size_t more)
{
    if (out->failed || more > SIZE_MAX / 4 || !drain(out))
        return writer_fail(out);
    if (out->sink && more < out->capacity - out->length)
        return true;
    size_t capacity = out->capacity ? out->capacity + out->capacity / 2 : FIRST_CAPACITY;
    if (capacity <= out->length + more)
        capacity = out->length + more + 1;
    if (!quota_take(out->quota, capacity - out->capacity))
        return writer_fail(out);
    out->capacity = capacity;
    char *data = realloc(out->data, capacity);
    if (!data)
        return writer_fail(out);
    out->data = data;
    return true;
}

void write_format(writer *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *at = writer_reserve(out, length + 1);
    if (!at)
        return;
    va_start(values, format);
    vsnprintf(at, length + 1, format, values);
    va_end(values);
    out->length += length;
}
