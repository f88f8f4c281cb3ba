/* The terrains, barriers and profiles that every generated map has. */
#ifndef GENERATE_PALETTE_H
#define GENERATE_PALETTE_H

#include <hexmap.h>

/* Their ids in a draft from palette_draft_new. */
enum {
    SEA = 1,
    SHALLOWS,
    RIVER,
    BEACH,
    GRASS,
    FARMLAND,
    MARSH,
    FOREST,
    HILLS,
    MOUNTAIN,
    PEAK,
    TOWN
};

enum {
    WALL = 1,
    STREAM
};

static inline bool is_water(hexmap_id terrain)
{
    return terrain >= SEA && terrain <= RIVER;
}

/* HEXMAP_NONE if no terrain has that symbol. */
uint16_t palette_terrain(char symbol);

hexmap_terrain palette_definition(hexmap_id terrain);

/* A draft with the palette and no hexes. The caller frees it even on failure. */
hexmap_status palette_draft_new(const hexmap_settings *settings, hexmap_draft **draft);

#endif
