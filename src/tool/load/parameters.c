/* Writes parameters for a POST or a GET. In a URL, a hex is 3,-2 and a list repeats its name. */
#include "tool/load/parameters.h"

#include "tool/common/cli.h"
#include "tool/load/client.h"

static void put_name(parameter_writer *out, const char *name)
{
    if (out->in_url)
        write_format(&out->text, "%c%s=", out->text.length ? '&' : '?', name);
    else
        write_key(&out->text, name);
}

/* The numbers go inside `depth` brackets in JSON, and inside none in a URL. */
static void put_numbers(parameter_writer *out, const char *name, int depth, const double *numbers,
                        size_t count)
{
    put_name(out, name);
    for (int i = 0; i < depth && !out->in_url; i++)
        write_open(&out->text, '[');
    for (size_t i = 0; i < count; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.12g", numbers[i]);
        /* An exponent needs no plus sign, and in a URL it would be read as a space. */
        char *plus = strchr(number, '+');
        if (plus)
            memmove(plus, plus + 1, strlen(plus));
        if (out->in_url)
            write_format(&out->text, "%s%s", i ? "," : "", number);
        else
            write_json_text(&out->text, number);
    }
    for (int i = 0; i < depth && !out->in_url; i++)
        write_close(&out->text, ']');
}

void put_integer(parameter_writer *out, const char *name, int64_t value)
{
    put_numbers(out, name, 0, (double[]){(double)value}, 1);
}

void put_text(parameter_writer *out, const char *name, const char *value)
{
    put_name(out, name);
    if (!out->in_url) {
        write_string(&out->text, value);
        return;
    }
    char *escaped = require_memory(curl_easy_escape(NULL, value, 0));
    write_format(&out->text, "%s", escaped);
    curl_free(escaped);
}

void put_empty_object(parameter_writer *out, const char *name)
{
    if (out->in_url) {
        put_text(out, name, "{}");
        return;
    }
    write_open_member(&out->text, name, '{');
    write_close(&out->text, '}');
}

void put_hex(parameter_writer *out, const char *name, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, out->coords);
    put_numbers(out, name, 1, (double[]){at.x, at.y, at.z},
                (size_t)hexmap_coords_dimensions(out->coords));
}

void put_hexes(parameter_writer *out, const char *name, const hexmap_hex *hexes, size_t count)
{
    if (out->in_url) {
        for (size_t i = 0; i < count; i++)
            put_hex(out, name, hexes[i]);
    } else {
        put_name(out, name);
        write_hexes(&out->text, hexes, count, out->coords);
    }
}

void put_point(parameter_writer *out, hexmap_point point)
{
    put_numbers(out, "points", 2, (double[]){point.x, point.y}, 2);
}

void put_viewport(parameter_writer *out, const hexmap_layout *layout, hexmap_point middle,
                  double columns, double rows)
{
    double x = columns * layout->width / 2;
    double y = rows * layout->height / 2;
    put_numbers(out, "viewport", 1,
                (double[]){middle.x - x, middle.y - y, middle.x + x, middle.y + y}, 4);
}

char *take_parameters(parameter_writer *out)
{
    if (out->text.failed)
        require_ok(HEXMAP_NO_MEMORY);
    size_t length = out->in_url ? out->text.length : out->text.length - 1; /* the last comma */
    char *text = require_memory(strndup(out->text.data, length));
    writer_free(&out->text);
    return text;
}
