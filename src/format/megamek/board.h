/* A MegaMek board once it is parsed, which the reader's files share. */
#ifndef FORMAT_MEGAMEK_BOARD_H
#define FORMAT_MEGAMEK_BOARD_H

#include "format/parsing/key_table.h"
#include "format/parsing/tile_grid.h"

/* What a hex line says after its id. Many hexes say the same. */
typedef struct board_tile {
    model_tile tile;
    bool has_road, has_pavement;
    bool gives_exits;
    uint8_t exits; /* the road's: a bit for each side, from north and on clockwise */
} board_tile;

typedef struct megamek_board {
    tile_grid grid;
    key_table tiles; /* of board_tile */
    bool has_roads;
    bool roads_join_pavement;
    size_t missing;       /* hexes that had no line */
    size_t first_missing; /* its index in the grid */
} megamek_board;

/* tile.c: reads LEVEL "TERRAINS" "THEME". NULL on failure. */
board_tile *read_board_tile(text_span text, problem *error);

/* roads.c */
bool list_board_roads(const map_model *model, object_sink sink);

#endif
