/* Draws the palette's symbols, such as trees and roofs, on the terrains that have one. */
#include "tool/render/svg.h"

enum {
    SYMBOL_TILES_MAX = 20000 /* in a larger picture they would be too small to see */
};

/* A number that looks random, and is the same for a tile in every picture. */
static unsigned scatter(hexmap_hex tile)
{
    unsigned bits = (unsigned)tile.q * 0x9e3779b1U + (unsigned)tile.r * 0x85ebca6bU;
    return (bits ^ bits >> 15) * 0x2c1b3c6dU >> 16;
}

void draw_symbols(picture *canvas)
{
    if (canvas->stride > 1 || canvas->tile_count > SYMBOL_TILES_MAX)
        return;
    fputs("<defs>\n", canvas->out);
    palette_write_symbols(&canvas->colors, canvas->out);
    fputs("</defs>\n<g id='symbols' pointer-events='none'>\n", canvas->out);
    for (size_t i = 0; i < canvas->tile_count; i++) {
        hexmap_hex tile = canvas->tiles[i];
        terrain_look look = canvas->colors.terrains[tile_cell(canvas, tile).terrain];
        unsigned chance = scatter(tile);
        if (look.one_in == 0 || chance % (unsigned)look.one_in != 0)
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->tile_layout, tile);
        fprintf(canvas->out, "<use href='#symbol%zu' x='%.0f' y='%.0f'/>\n", look.symbol,
                at.x + chance % 17 - 8, at.y + chance % 13 - 6);
    }
    fputs("</g>\n", canvas->out);
}
