/*
 * Writes JSON straight into a buffer, which is many times faster than building a tree.
 *
 * Every value is written with a comma after it, which closing its container takes back. A writer
 * that is `spaced` gets a space after each colon, and after commas outside lists of hexes.
 */
#ifndef JSON_WRITE_H
#define JSON_WRITE_H

#include "base/writer.h"

#include <hexmap.h>

/* Takes back the last comma and ends the line. The text is then `data`, `length` bytes long. */
void writer_finish(writer *out);

/* The bracket is '{' or '[', then '}' or ']'. */
void write_open(writer *out, char bracket);
void write_close(writer *out, char bracket);

/* For people: starts a line before the next member or element, or before closing. */
void write_line_break(writer *out, size_t indent);
void write_close_on_new_line(writer *out, char bracket, size_t indent);

/* Text must be valid UTF-8. A NULL string is null. */
void write_key(writer *out, const char *key);
void write_string(writer *out, const char *text);

/* Starts a member whose value is an object or a list. */
static inline void write_open_member(writer *out, const char *key, char bracket)
{
    write_key(out, key);
    write_open(out, bracket);
}

/* A value that is JSON text already. */
void write_json_text(writer *out, const char *json);

void write_null(writer *out);
void write_boolean(writer *out, bool value);
void write_integer(writer *out, int64_t value);

/* Reads back as the same double. Null if it is not finite. */
void write_real(writer *out, double value);

void write_integers(writer *out, const int64_t *values, size_t count);
void write_reals(writer *out, const double *values, size_t count);
void write_point(writer *out, hexmap_point point);
void write_points(writer *out, const hexmap_point *points, size_t count);
void write_hex(writer *out, hexmap_hex hex, hexmap_coords coords);
void write_hexes(writer *out, const hexmap_hex *hexes, size_t count, hexmap_coords coords);

/* The same text. It is faster if the hexes mostly go row by row, and slower if they do not. */
void write_hex_rows(writer *out, const hexmap_hex *hexes, size_t count, hexmap_coords coords);

#endif
