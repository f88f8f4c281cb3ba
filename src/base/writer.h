/*
 * A buffer of bytes that grows as it is written to. Running out of memory sets `failed` and makes
 * later writes do nothing, so callers check once, at the end.
 */
#ifndef BASE_WRITER_H
#define BASE_WRITER_H

#include "base/memory_quota.h"

#include <string.h>

/* Takes the next part of a text, or gives false. */
typedef struct text_sink {
    bool (*write)(void *context, const char *text, size_t length);
    void *context;
} text_sink;

/* Starts zeroed, apart from `quota`, `spaced` and `sink`. */
typedef struct writer {
    memory_quota *quota; /* may be NULL */
    bool spaced;         /* asks for text that is laid out for people to read */
    bool failed;
    char *data;
    size_t length, capacity;
    const text_sink *sink; /* unless NULL, takes the text as the buffer fills; `data` is the rest */
} writer;

void writer_free(writer *out);

/* Empties it and forgets any failure, but keeps its memory. */
static inline void writer_clear(writer *out)
{
    out->length = 0;
    out->failed = false;
}

/* Marks it as failed, as if it had run out of memory. Gives false. */
bool writer_fail(writer *out);

/* The slow part of writer_reserve. */
bool writer_grow(writer *out, size_t more);

/* Where to put up to `more` bytes; NULL on failure. */
static inline char *writer_reserve(writer *out, size_t more)
{
    bool fits = more < out->capacity - out->length || writer_grow(out, more);
    return fits ? out->data + out->length : NULL;
}

static inline void write_bytes(writer *out, const void *bytes, size_t length)
{
    char *at = writer_reserve(out, length);
    if (at) {
        memcpy(at, bytes, length);
        out->length += length;
    }
}

void write_format(writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
