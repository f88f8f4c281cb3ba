/*
 * Writes JSON straight into a buffer, which is many times faster than building a tree.
 *
 * Every value is written with a comma after it, which closing its container takes back. Running out
 * of memory sets `failed` and makes later writes do nothing, so callers check once, at the end.
 */
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include "base/budget.h"

#include <hexmap.h>
#include <string.h>

/* Takes the next part of a text, or gives false. */
typedef struct text_sink {
    bool (*write)(void *context, const char *text, size_t length);
    void *context;
} text_sink;

/* Starts zeroed, apart from `memory`, `spaced` and `sink`. */
typedef struct writer {
    budget *memory; /* may be NULL */
    bool spaced;    /* for people: a space after each colon, and after commas outside hex lists */
    bool failed;
    char *data;
    size_t length, capacity;
    const text_sink *sink; /* unless NULL, takes the text as the buffer fills; `data` is the rest */
} writer;

void writer_free(writer *out);
/* As if it had run out of memory. Gives false. */
bool writer_fail(writer *out);

/* Takes back the last comma and ends the line. The text is then `data`, `length` bytes long. */
void writer_finish(writer *out);

bool writer_grow(writer *out, size_t more);

/* Where to put up to `more` bytes; NULL on failure. */
static inline char *writer_reserve(writer *out, size_t more)
{
    bool fits = more < out->capacity - out->length || writer_grow(out, more);
    return fits ? out->data + out->length : NULL;
}

/* Bytes as they are, with no comma. */
static inline void write_bytes(writer *out, const void *bytes, size_t length)
{
    char *at = writer_reserve(out, length);
    if (at) {
        memcpy(at, bytes, length);
        out->length += length;
    }
}

void write_format(writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The bracket is '{' or '[', then '}' or ']'. */
void write_open(writer *out, char bracket);
void write_close(writer *out, char bracket);

/* For people: starts a line before the next member or element, or before closing. */
void write_line_break(writer *out, size_t indent);
void write_close_on_new_line(writer *out, char bracket, size_t indent);

/* Text must be valid UTF-8. A NULL string is null. */
void write_key(writer *out, const char *key);
void write_string(writer *out, const char *text);

/* A value that is JSON text already. */
void write_json_text(writer *out, const char *json);

void write_null(writer *out);
void write_boolean(writer *out, bool value);
void write_integer(writer *out, int64_t value);

/* Reads back as the same double. Null if it is not finite. */
void write_real(writer *out, double value);

void write_reals(writer *out, const double *values, size_t count);
void write_point(writer *out, hexmap_point point);
void write_points(writer *out, const hexmap_point *points, size_t count);
void write_hex(writer *out, hexmap_hex hex, hexmap_coords coords);
void write_hexes(writer *out, const hexmap_hex *hexes, size_t count, hexmap_coords coords);

#endif
