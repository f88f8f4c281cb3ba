/* Writes a query's parameters, either as members of a JSON object or as a URL's query string. */
#ifndef TOOL_LOAD_PARAMETERS_H
#define TOOL_LOAD_PARAMETERS_H

#include "json/write.h"

/* Starts with empty text. For JSON, the caller opens and closes the object. */
typedef struct parameter_writer {
    writer text;
    bool in_url;
    hexmap_coords coords;
} parameter_writer;

void put_integer(parameter_writer *out, const char *name, int64_t value);
void put_text(parameter_writer *out, const char *name, const char *value);
void put_empty_object(parameter_writer *out, const char *name);
void put_hex(parameter_writer *out, const char *name, hexmap_hex hex);
void put_hexes(parameter_writer *out, const char *name, const hexmap_hex *hexes, size_t count);

/* Writes "points", as a list of one. */
void put_point(parameter_writer *out, hexmap_point point);

/* Writes "viewport": a rectangle round `middle`, about so many hexes across and down. */
void put_viewport(parameter_writer *out, const hexmap_layout *layout, hexmap_point middle,
                  double columns, double rows);

/* Frees the writer and returns its text, which the caller frees. Exits if memory ran out. */
char *take_parameters(parameter_writer *out);

#endif
