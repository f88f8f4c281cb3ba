/* Draws a map as SVG, a layer at a time. Any failure exits. */
#ifndef TOOL_RENDER_PICTURE_H
#define TOOL_RENDER_PICTURE_H

#include "query/common/result.h"
#include "tool/render/palette.h"

#include <stdio.h>

typedef struct picture_options {
    const hexmap_rect *viewport; /* in the map's layout; NULL for all of it */
    double width;                /* in pixels; 0 to suit the map */
    size_t max_hexes;
    bool numbers;
} picture_options;

/*
 * What is drawn are tiles: the map's hexes or, in an overview, larger hexes that each show the one
 * at their centre. A tile is 100 SVG units from centre to corner, so whole numbers are fine enough.
 */
typedef struct picture {
    FILE *out;
    const hexmap_map *map;
    palette colors;
    int32_t stride; /* tile (q, r) shows hex (stride * q, stride * r) */
    hexmap_hex *tiles;
    size_t tile_count;

    hexmap_layout hex_layout, tile_layout; /* both in SVG units */
    hexmap_rect frame;                     /* what is in view, in the map's layout */
    double scale;                          /* SVG units in one of the map's */
    double zoom;                           /* enlarges names and pins, to be read in any picture */
    hexmap_point pen;                      /* where the open path has got to */
} picture;

/* The thread must stay inside one arena until the picture ends. */
picture picture_begin(FILE *out, const hexmap_map *map, const picture_options *options);
void picture_end(picture *canvas);

static inline hexmap_hex tile_hex(const picture *canvas, hexmap_hex tile)
{
    return (hexmap_hex){tile.q * canvas->stride, tile.r * canvas->stride};
}

static inline hexmap_cell tile_cell(const picture *canvas, hexmap_hex tile)
{
    return hexmap_map_cell(canvas->map, tile_hex(canvas, tile));
}

/* The centre of the copy of `hex` that is nearest to `from`, in SVG units. */
static inline hexmap_point picture_center_near(const picture *canvas, hexmap_hex from,
                                               hexmap_hex hex)
{
    return hexmap_layout_center(&canvas->hex_layout, hexmap_wrap_nearest(canvas->map, from, hex));
}

/* A point of the map's layout, in SVG units. */
hexmap_point picture_point(const picture *canvas, hexmap_point point);

/* Whether the hex is in view, or just outside. */
bool picture_shows(const picture *canvas, hexmap_hex hex);

/* The layers, from the bottom. */
void draw_ground(picture *canvas);
void draw_symbols(picture *canvas);
void draw_barriers(picture *canvas);
void draw_roads(picture *canvas);
void draw_overlay(picture *canvas, const query_result *answer);
void draw_numbers(picture *canvas);
void draw_markers(picture *canvas);

#endif
