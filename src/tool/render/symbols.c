/* Trees, crags and roofs, on terrains whose names ask for them. */
#include "tool/render/svg.h"

#include <fnmatch.h>

enum {
    SYMBOL_TILES_MAX = 20000 /* in a larger picture they would be too small to see */
};

/* Translucent black and white, so that they suit any terrain's colour. */
static const struct symbol {
    const char *id;
    const char *names; /* a pattern for fnmatch */
    unsigned one_in;   /* how many tiles share one */
    const char *drawing;
} symbols[] = {
    {"trees", "*@(forest|wood|tree|jungle)*", 1,
     "<path fill='#04240f' fill-opacity='.36' d='M0-62l25 54h-50zM-34-14l25 54h-50zM34-10l25 "
     "54h-50z'/>"
     "<path fill='#efffc8' fill-opacity='.24' d='M0-62v54h-25zM-34-14v54h-25zM34-10v54h-25z'/>"},
    {"crag", "*@(mountain|peak)*", 1,
     "<path fill='#1b2238' fill-opacity='.32' d='M-8-52l36 56l12-14l26 48h-62l8-38z'/>"
     "<path fill='#fff' fill-opacity='.4' d='M-8-52l20 52l-8 38h-68z'/>"
     "<path stroke='#1b2238' stroke-opacity='.3' stroke-width='4' d='M-64 38l56-90'/>"},
    {"knolls", "*hill*", 1,
     "<path stroke='#3a300c' stroke-opacity='.3' stroke-width='7' "
     "d='M-52 4q28-46 56 0M-4 32q28-46 56 0'/>"},
    {"reeds", "*@(marsh|swamp|bog)*", 1,
     "<path stroke='#0b3028' stroke-opacity='.36' stroke-width='6' "
     "d='M-50 0h50M-25-8v-30M-36-8l-8-20M-14-8l8-20M0 42h50M25 34v-30M14 34l-8-20M36 34l8-20'/>"},
    {"furrows", "*@(farm|field|crop)*", 1,
     "<path stroke='#5a4608' stroke-opacity='.22' stroke-width='7' "
     "d='M-58-16l66-38M-54 14l96-56M-42 40l96-56M-8 54l66-38'/>"},
    {"roofs", "*@(town|city|village)*", 1,
     "<path fill='#fff6e4' fill-opacity='.85' d='M-52-14h40v26h-40zM10-30h38v26h-38zM-8 "
     "30h42v26h-42z'/>"
     "<path fill='#4a1408' fill-opacity='.6' d='M-58-14l26-24l26 24zM4-30l25-24l25 24zM-14 "
     "30l27-24l27 24z'/>"},
    {"waves", "*@(sea|ocean)", 7,
     "<path stroke='#fff' stroke-opacity='.2' stroke-width='7' d='M-44 4q22 16 44-8q22 24 44 8'/>"},
};

static const struct symbol *symbol_for(const char *terrain)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (fnmatch(symbols[i].names, terrain, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return &symbols[i];
    }
    return NULL;
}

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
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        fprintf(canvas->out, "<g id='%s'>%s</g>\n", symbols[i].id, symbols[i].drawing);
    fputs("</defs>\n<g id='symbols' pointer-events='none'>\n", canvas->out);
    for (size_t i = 0; i < canvas->tile_count; i++) {
        hexmap_hex tile = canvas->tiles[i];
        hexmap_id terrain = tile_cell(canvas, tile).terrain;
        const struct symbol *symbol =
            symbol_for(hexmap_map_terrain(canvas->map, terrain)->label.name);
        unsigned chance = scatter(tile);
        if (!symbol || chance % symbol->one_in != 0)
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->tile_layout, tile);
        fprintf(canvas->out, "<use href='#%s' x='%.0f' y='%.0f'/>\n", symbol->id,
                at.x + chance % 17 - 8, at.y + chance % 13 - 6);
    }
    fputs("</g>\n", canvas->out);
}
