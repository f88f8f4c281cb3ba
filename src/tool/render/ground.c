/* Draws the terrains, the hatching, the grid, and the relief by hill shading from the top left. */
#include "tool/common/cli.h"
#include "tool/render/svg.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHADES = 4,    /* each of light and of shadow */
    TERRACES = 12, /* the most steps that the whole range of elevations is drawn with */
    GRID_TILES_MAX = 20000
};

typedef struct relief {
    int32_t lowest;
    double terrace; /* levels of elevation in one step of the relief */
} relief;

static const char *begin_terrain(picture *canvas, int32_t id)
{
    const hexmap_terrain *terrain = hexmap_map_terrain(canvas->map, (hexmap_id)id);
    const char *color = svg_color(&terrain->label, canvas->colors.terrains[id].color);
    /* The stroke hides the seams that smoothing leaves between neighbours. */
    path_begin(canvas, "fill='%s' stroke='%s' stroke-width='%d'", color, color,
               canvas->stride > 1 ? 30 : 6);
    return terrain->label.name;
}

static const char *begin_hatching(picture *canvas, int32_t key)
{
    (void)key;
    path_begin(canvas, "fill='url(#hatching)'");
    return NULL;
}

/* Stripes the impassable ground. `items` has room for every tile. */
static void draw_hatching(picture *canvas, keyed_tile *items)
{
    size_t count = 0;
    for (size_t i = 0; i < canvas->tile_count; i++) {
        hexmap_id terrain = tile_cell(canvas, canvas->tiles[i]).terrain;
        if (hexmap_map_terrain(canvas->map, terrain)->cost == HEXMAP_IMPASSABLE)
            items[count++] = (keyed_tile){canvas->tiles[i], .key = 0};
    }
    if (count == 0)
        return;
    fprintf(canvas->out,
            "<pattern id='hatching' width='40' height='40' patternUnits='userSpaceOnUse' "
            "patternTransform='rotate(45) scale(%.2f)'>"
            "<rect width='6' height='40' fill='%s' opacity='.25'/>"
            "<rect x='6' width='6' height='40' fill='%s' opacity='.15'/></pattern>\n",
            canvas->zoom, palette_color(&canvas->colors, "shadow"),
            palette_color(&canvas->colors, "sunlight"));
    draw_regions(canvas, items, count, begin_hatching);
}

static relief measure_relief(const picture *canvas)
{
    int32_t lowest = INT16_MAX;
    int32_t highest = INT16_MIN;
    for (size_t i = 0; i < canvas->tile_count; i++) {
        int32_t elevation = tile_cell(canvas, canvas->tiles[i]).elevation;
        lowest = elevation < lowest ? elevation : lowest;
        highest = elevation > highest ? elevation : highest;
    }
    return (relief){lowest, fmax(1, (double)(highest - lowest) / TERRACES)};
}

/* How squarely a tile's side faces the light, from -1 to 1. */
static double facing_light(const picture *canvas, int hextor)
{
    hexmap_layout regular = hexmap_layout_regular(canvas->tile_layout.orientation, 1 / sqrt(3));
    hexmap_point out = hexmap_layout_center(&regular, hexmap_neighbor((hexmap_hex){0, 0}, hextor));
    return -0.6 * out.x - 0.8 * out.y;
}

/* From -SHADES, in deep shadow, to SHADES. */
static int32_t shade_of(const picture *canvas, relief range, hexmap_hex tile)
{
    int32_t elevation = tile_cell(canvas, tile).elevation;
    if (elevation == range.lowest)
        return 0; /* the lowest ground is not shaded, so that a sea looks flat */
    double light = 0;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexmap_cell beyond = tile_cell(canvas, hexmap_neighbor(tile, hextor));
        if (beyond.terrain != HEXMAP_NONE)
            light += (elevation - beyond.elevation) * facing_light(canvas, hextor);
    }
    double shade = (0.6 * light + 0.1 * (elevation - range.lowest)) / range.terrace;
    return (int32_t)lround(fmax(-SHADES, fmin(SHADES, shade)));
}

static const char *begin_shade(picture *canvas, int32_t shade)
{
    path_begin(canvas, "fill='%s' fill-opacity='%.2f'",
               palette_color(&canvas->colors, shade > 0 ? "sunlight" : "shadow"),
               abs(shade) * 0.07);
    return NULL;
}

static int terrace_of(relief range, hexmap_cell cell)
{
    return (int)((cell.elevation - range.lowest) / range.terrace);
}

/* Draws the lit or the dark edges at which the ground steps down by `drop` terraces or more. */
static void draw_steps(picture *canvas, relief range, int drop, bool lit, const char *style)
{
    path_begin(canvas, "stroke='%s' %s",
               palette_color(&canvas->colors, lit ? "sunlight" : "shadow"), style);
    for (size_t i = 0; i < canvas->tile_count; i++) {
        hexmap_hex tile = canvas->tiles[i];
        int terrace = terrace_of(range, tile_cell(canvas, tile));
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            hexmap_cell beyond = tile_cell(canvas, hexmap_neighbor(tile, hextor));
            if (beyond.terrain != HEXMAP_NONE && terrace - terrace_of(range, beyond) >= drop &&
                (facing_light(canvas, hextor) > 0) == lit)
                path_edge(canvas, tile, hextor);
        }
        if (i % 64 == 63)
            putc('\n', canvas->out);
    }
    path_end(canvas, NULL);
}

static void draw_grid(picture *canvas)
{
    path_begin(canvas, "id='grid' stroke='%s' stroke-opacity='.1' stroke-width='4'",
               palette_color(&canvas->colors, "grid"));
    for (size_t i = 0; i < canvas->tile_count; i++) {
        /* The other three sides are its neighbours'. */
        path_edge(canvas, canvas->tiles[i], 0);
        for (int corner = 1; corner <= 2; corner++)
            path_line(canvas, hexmap_layout_corner(&canvas->tile_layout, canvas->tiles[i], corner));
    }
    path_end(canvas, NULL);
}

void draw_ground(picture *canvas)
{
    keyed_tile *items = require_memory(calloc(canvas->tile_count + 1, sizeof *items));
    for (size_t i = 0; i < canvas->tile_count; i++)
        items[i] =
            (keyed_tile){canvas->tiles[i], .key = tile_cell(canvas, canvas->tiles[i]).terrain};
    fputs("<g id='terrain'>\n", canvas->out);
    draw_regions(canvas, items, canvas->tile_count, begin_terrain);

    fputs("</g>\n<g id='relief' pointer-events='none'>\n", canvas->out);
    draw_hatching(canvas, items);
    relief range = measure_relief(canvas);
    size_t shaded = 0;
    for (size_t i = 0; i < canvas->tile_count; i++) {
        items[shaded] =
            (keyed_tile){canvas->tiles[i], .key = shade_of(canvas, range, canvas->tiles[i])};
        shaded += items[shaded].key != 0;
    }
    draw_regions(canvas, items, shaded, begin_shade);
    free(items);
    if (canvas->stride == 1) {
        draw_steps(canvas, range, 1, true, "stroke-opacity='.3' stroke-width='8'");
        draw_steps(canvas, range, 1, false, "stroke-opacity='.2' stroke-width='12'");
        draw_steps(canvas, range, 2, false,
                   "stroke-opacity='.18' stroke-width='20' transform='translate(3 5)'");
    }
    if (canvas->stride == 1 && canvas->tile_count <= GRID_TILES_MAX)
        draw_grid(canvas);
    fputs("</g>\n", canvas->out);
}
