/* Writes the pieces of SVG that the layers are made of. Points are in SVG units. */
#ifndef TOOL_RENDER_SVG_H
#define TOOL_RENDER_SVG_H

#include "tool/render/picture.h"

/* Writes a user's text, escaped, as an element's content. */
void svg_text(picture *canvas, const char *text);
void svg_title(picture *canvas, const char *text);

/* The label's colour if it is plain CSS that is safe in an attribute, or else `fallback`. */
const char *svg_color(const hexmap_label *label, const char *fallback);

/* Starts a path with these attributes. Draw it with the functions below, then end it. */
void path_begin(picture *canvas, const char *format, ...) PRINTF_LIKE(2, 3);

/* `title` names it when the pointer is over it, and may be NULL. */
void path_end(picture *canvas, const char *title);

void path_move(picture *canvas, hexmap_point to);
void path_line(picture *canvas, hexmap_point to);
void path_curve(picture *canvas, const hexmap_curve *curve);

/* Adds the curve through the map's hexes. */
void path_route(picture *canvas, const hexmap_hex *hexes, size_t count);

/* A straight line to a copy of a hex. Across a seam, it is drawn both leaving and arriving. */
void path_shot(picture *canvas, hexmap_hex from, hexmap_hex aimed_at);

/* Adds the side of a tile that faces a hextor. */
void path_edge(picture *canvas, hexmap_hex tile, int hextor);

/* Adds the borders of a set of tiles. */
void path_region(picture *canvas, const hexmap_hex *tiles, size_t count);

/* Something to draw at a tile. Those with the same key are drawn as one path. */
typedef struct keyed_tile {
    hexmap_hex tile;
    int32_t key;
    int hextor;
} keyed_tile;

void sort_by_key(keyed_tile *items, size_t count);

/* Draws a region for each key, in order. `begin` starts its path, and returns its title. */
void draw_regions(picture *canvas, keyed_tile *items, size_t count,
                  const char *(*begin)(picture *canvas, int32_t key));

#endif
