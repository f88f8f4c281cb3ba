/* The colours and symbols that pictures share with the explorer, from src/web/draw/palette.json. */
#ifndef TOOL_RENDER_PALETTE_H
#define TOOL_RENDER_PALETTE_H

#include "json/node.h"

#include <hexmap.h>
#include <stdio.h>

typedef struct terrain_look {
    char color[sizeof "#rrggbb"]; /* for a terrain with no colour of its own */
    size_t symbol;                /* the number in its symbol's id */
    int32_t one_in;               /* one tile in this many gets the symbol; 0 if there is none */
} terrain_look;

typedef struct palette {
    json_node *json;
    terrain_look *terrains; /* by the terrain's id */
} palette;

/* The palette lives in the arena that the thread is inside. Free its `terrains` afterwards. */
palette palette_for(const hexmap_map *map);

/* One of the palette's `colors`, such as "road". */
const char *palette_color(const palette *colors, const char *name);

/* Writes each symbol as an SVG group, with the id "symbol" and its number. */
void palette_write_symbols(const palette *colors, FILE *out);

#endif
