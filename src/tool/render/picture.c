/* Chooses a picture's frame, scale and tiles, and writes the start and end of its SVG. */
#include "tool/render/picture.h"

#include "tool/common/cli.h"
#include "tool/render/svg.h"

#include <math.h>
#include <stdlib.h>

static const double TILE_EXTENT = 200;  /* a tile's size in SVG units */
static const double TILE_PIXELS = 64;   /* its size in pixels, in a small picture */
static const double MOST_PIXELS = 2048; /* the longer side of a large one */
static const double ZOOM_EXTENT = 8400; /* pictures larger than this enlarge their names */

static hexmap_rect intersection(hexmap_rect a, hexmap_rect b)
{
    return (hexmap_rect){{fmax(a.min.x, b.min.x), fmax(a.min.y, b.min.y)},
                         {fmin(a.max.x, b.max.x), fmin(a.max.y, b.max.y)}};
}

static void choose_tiles(picture *canvas, const picture_options *options)
{
    size_t count = hexmap_map_hex_count(canvas->map);
    hexmap_hex *hexes = require_memory(malloc((count + 1) * sizeof *hexes));
    count = hexmap_map_hexes(canvas->map, &hexmap_map_settings(canvas->map)->layout,
                             options->viewport, hexes, count);
    int32_t stride = (int32_t)fmax(1, ceil(sqrt((double)count / (double)options->max_hexes)));
    for (size_t i = 0; i < count; i++) {
        if (hexes[i].q % stride == 0 && hexes[i].r % stride == 0)
            hexes[canvas->tile_count++] = (hexmap_hex){hexes[i].q / stride, hexes[i].r / stride};
    }
    canvas->stride = stride;
    canvas->tiles = hexes;
}

static hexmap_layout scaled_layout(const picture *canvas, double hexes_across)
{
    hexmap_layout layout = hexmap_map_settings(canvas->map)->layout;
    double factor = canvas->scale * hexes_across;
    layout.origin = picture_point(canvas, layout.origin);
    layout.size *= factor;
    layout.width *= factor;
    layout.height *= factor;
    layout.side *= factor;
    return layout;
}

picture picture_begin(FILE *out, const hexmap_map *map, const picture_options *options)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    picture canvas = {out, map, .frame = hexmap_map_bounds(map, &settings->layout)};
    canvas.colors = palette_for(map);
    if (options->viewport)
        canvas.frame = intersection(canvas.frame, *options->viewport);
    choose_tiles(&canvas, options);
    canvas.scale =
        TILE_EXTENT / fmax(settings->layout.width, settings->layout.height) / canvas.stride;
    canvas.hex_layout = scaled_layout(&canvas, 1);
    canvas.tile_layout = scaled_layout(&canvas, canvas.stride);

    hexmap_point size = picture_point(&canvas, canvas.frame.max);
    size = (hexmap_point){fmax(size.x, 1), fmax(size.y, 1)};
    double longer = fmax(size.x, size.y);
    double pixels = options->width > 0 ? options->width / size.x
                                       : fmin(TILE_PIXELS / TILE_EXTENT, MOST_PIXELS / longer);
    canvas.zoom = fmax(1, sqrt(longer / ZOOM_EXTENT));
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f' fill='none' stroke-linecap='round' stroke-linejoin='round' "
            "font-family='sans-serif' text-anchor='middle'>\n",
            fmax(1, size.x * pixels), fmax(1, size.y * pixels), size.x, size.y);
    if (settings->description)
        svg_title(&canvas, settings->description);
    return canvas;
}

void picture_end(picture *canvas)
{
    fputs("</svg>\n", canvas->out);
    free(canvas->tiles);
    free(canvas->colors.terrains);
}

hexmap_point picture_point(const picture *canvas, hexmap_point point)
{
    return (hexmap_point){(point.x - canvas->frame.min.x) * canvas->scale,
                          (point.y - canvas->frame.min.y) * canvas->scale};
}

bool picture_shows(const picture *canvas, hexmap_hex hex)
{
    hexmap_point at = hexmap_layout_center(&canvas->hex_layout, hex);
    hexmap_point size = picture_point(canvas, canvas->frame.max);
    return at.x > -TILE_EXTENT && at.y > -TILE_EXTENT && at.x < size.x + TILE_EXTENT &&
           at.y < size.y + TILE_EXTENT;
}
