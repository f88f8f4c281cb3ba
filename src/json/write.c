/* Writes JSON values as text. */
#include "json/write.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>

enum {
    HEX_TEXT_MAX = 3 * NUMBER_TEXT_MAX,
    VALUES_AT_ONCE = 128
};

static char last_byte(const writer *out)
{
    if (out->length == 0)
        return '\0';
    return out->data[out->length - 1];
}

static void take_back_comma(writer *out)
{
    out->length -= last_byte(out) == ',';
}

/* Where to put a value of up to `size` bytes, with room for its comma; NULL on failure. */
static inline char *begin_value(writer *out, size_t size)
{
    if (out->spaced && (last_byte(out) == ',' || last_byte(out) == ':'))
        write_bytes(out, " ", 1);
    return writer_reserve(out, size + 1);
}

static inline void end_with(writer *out, char *at, char last)
{
    *at++ = last;
    out->length = (size_t)(at - out->data);
}

void writer_finish(writer *out)
{
    take_back_comma(out);
    write_bytes(out, "\n", 1);
}

void write_open(writer *out, char bracket)
{
    char *at = begin_value(out, 0);
    if (at)
        end_with(out, at, bracket);
}

void write_close(writer *out, char bracket)
{
    take_back_comma(out);
    char *at = writer_reserve(out, 2);
    if (at) {
        *at++ = bracket;
        end_with(out, at, ',');
    }
}

void write_line_break(writer *out, size_t indent)
{
    char *at = writer_reserve(out, 1 + indent);
    if (!at)
        return;
    *at = '\n';
    memset(at + 1, ' ', indent);
    out->length += 1 + indent;
}

void write_close_on_new_line(writer *out, char bracket, size_t indent)
{
    if (last_byte(out) == ',') {
        take_back_comma(out);
        write_line_break(out, indent);
    }
    write_close(out, bracket);
}

static void write_quoted(writer *out, const char *text, char last)
{
    const size_t longest_escape = 6;
    char *at = begin_value(out, strlen(text) * longest_escape + 2);
    if (!at)
        return;
    *at++ = '"';
    for (; *text; text++) {
        if ((unsigned char)*text > '\\') { /* past all that need an escape, as small letters are */
            *at++ = *text;
            continue;
        }
        if ((unsigned char)*text < ' ') {
            at += snprintf(at, longest_escape + 1, "\\u%04x", (unsigned char)*text);
            continue;
        }
        if (*text == '"' || *text == '\\')
            *at++ = '\\';
        *at++ = *text;
    }
    *at++ = '"';
    end_with(out, at, last);
}

void write_key(writer *out, const char *key)
{
    write_quoted(out, key, ':');
}

void write_string(writer *out, const char *text)
{
    if (text)
        write_quoted(out, text, ',');
    else
        write_null(out);
}

void write_json_text(writer *out, const char *json)
{
    size_t length = strlen(json);
    char *at = begin_value(out, length);
    if (at)
        end_with(out, mempcpy(at, json, length), ',');
}

void write_null(writer *out)
{
    write_json_text(out, "null");
}

void write_boolean(writer *out, bool value)
{
    write_json_text(out, value ? "true" : "false");
}

void write_integer(writer *out, int64_t value)
{
    char *at = begin_value(out, NUMBER_TEXT_MAX);
    if (at)
        end_with(out, put_integer(at, value), ',');
}

void write_integers(writer *out, const int64_t *values, size_t count)
{
    write_open(out, '[');
    for (size_t next = 0; next < count;) {
        size_t end = count - next > VALUES_AT_ONCE ? next + VALUES_AT_ONCE : count;
        char *at = writer_reserve(out, (end - next) * NUMBER_TEXT_MAX);
        if (!at)
            return;
        for (bool is_spaced = out->spaced; next < end; next++) {
            if (is_spaced && next > 0)
                *at++ = ' ';
            at = put_integer(at, values[next]);
            *at++ = ',';
        }
        out->length = (size_t)(at - out->data);
    }
    write_close(out, ']');
}

static inline char *put_real_or_null(char *at, double value)
{
    return isfinite(value) ? put_real(at, value) : stpcpy(at, "null");
}

void write_real(writer *out, double value)
{
    char *at = begin_value(out, NUMBER_TEXT_MAX);
    if (at)
        end_with(out, put_real_or_null(at, value), ',');
}

void write_reals(writer *out, const double *values, size_t count)
{
    char *at = begin_value(out, (count + 1) * NUMBER_TEXT_MAX);
    if (!at)
        return;
    *at++ = '[';
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            at = out->spaced ? stpcpy(at, ", ") : mempcpy(at, ",", 1);
        at = put_real_or_null(at, values[i]);
    }
    *at++ = ']';
    end_with(out, at, ',');
}

void write_point(writer *out, hexmap_point point)
{
    write_reals(out, (double[]){point.x, point.y}, 2);
}

void write_points(writer *out, const hexmap_point *points, size_t count)
{
    write_open(out, '[');
    for (size_t i = 0; i < count; i++)
        write_point(out, points[i]);
    write_close(out, ']');
}

static inline char *put_hex(char *at, hexmap_hex hex, hexmap_coords coords)
{
    hexmap_position position = hexmap_to_coords(hex, coords);
    *at++ = '[';
    at = put_integer(at, position.x);
    *at++ = ',';
    at = put_integer(at, position.y);
    if (coords == HEXMAP_CUBE || coords == HEXMAP_XYZ) {
        *at++ = ',';
        at = put_integer(at, position.z);
    }
    *at++ = ']';
    return at;
}

void write_hex(writer *out, hexmap_hex hex, hexmap_coords coords)
{
    char *at = begin_value(out, HEX_TEXT_MAX);
    if (at)
        end_with(out, put_hex(at, hex, coords), ',');
}

/* Each of these two puts a comma after every hex. */
static char *put_hexes(char *at, const hexmap_hex *hex, const hexmap_hex *end, hexmap_coords coords)
{
    for (; hex < end; hex++) {
        at = put_hex(at, *hex, coords);
        *at++ = ',';
    }
    return at;
}

/* Along a row only the first number changes, so the text between two of those is made once. */
static char *put_rows(char *at, const hexmap_hex *hex, const hexmap_hex *end, hexmap_coords coords)
{
    *at++ = '[';
    while (hex < end) {
        int32_t row = hex->r;
        int32_t shift = hexmap_to_coords((hexmap_hex){0, row}, coords).x;
        char *first_end = put_integer(at, hex->q + shift);
        *first_end = ',';
        at = mempcpy(put_integer(first_end + 1, row), "],[", strlen("],["));

        char between[sizeof ",-2147483648],["];
        size_t length = (size_t)(at - first_end);
        memcpy(between, first_end, sizeof between);
        while (++hex < end && hex->r == row) {
            at = put_integer(at, hex->q + shift);
            memcpy(at, between, sizeof between);
            at += length;
        }
    }
    return at - strlen("[");
}

static inline void write_hex_list(writer *out, const hexmap_hex *hexes, size_t count,
                                  hexmap_coords coords, bool by_rows)
{
    write_open(out, '[');
    for (size_t next = 0; next < count;) {
        size_t end = count - next > VALUES_AT_ONCE ? next + VALUES_AT_ONCE : count;
        char *at = writer_reserve(out, (end - next) * HEX_TEXT_MAX);
        if (!at)
            return;
        at = (by_rows ? put_rows : put_hexes)(at, hexes + next, hexes + end, coords);
        out->length = (size_t)(at - out->data);
        next = end;
    }
    write_close(out, ']');
}

void write_hexes(writer *out, const hexmap_hex *hexes, size_t count, hexmap_coords coords)
{
    write_hex_list(out, hexes, count, coords, false);
}

void write_hex_rows(writer *out, const hexmap_hex *hexes, size_t count, hexmap_coords coords)
{
    bool only_shifts_rows =
        coords == HEXMAP_AXIAL || coords == HEXMAP_ODD_R || coords == HEXMAP_EVEN_R;
    write_hex_list(out, hexes, count, coords, only_shifts_rows);
}
