/* The steps from a Tiled map to a draft. */
#ifndef FORMAT_TILED_IMPORTER_H
#define FORMAT_TILED_IMPORTER_H

#include "format/tiled/model.h"

enum {
    IMPORT_MEMORY_MAX = 512 * 1024 * 1024, /* for what is worked out about tiles and objects */
    RULES_MAX = 10000,
    NO_RULE = RULES_MAX, /* loses to every rule */
    TILES_MAX = 1 << 18  /* different tiles, counted once for each layer that they are on */
};

/* What a tile's properties say of its terrain. Each may be PROPERTY_INVALID. */
typedef struct terrain_traits {
    int32_t cost, height, opaque;
} terrain_traits;

/* One tile of a tileset, as it is used on one layer. */
typedef struct tile {
    const tiled_layer *layer;
    const tiled_tileset *tileset;
    uint32_t gid;
    const char *name, *kind;
    json_t *properties;
    terrain_traits traits;
    bool gives_cost, gives_elevation;
    bool speaks; /* whether it has a kind, or a property that means something here */
    int16_t elevation;
    uint16_t rule; /* the first that matches it */
    bool shown;    /* whether it gives some hex its terrain */
    hexmap_id terrain;
} tile;

typedef struct import_rule {
    json_t *when;
    bool sets_terrain, sets_elevation;
    const char *terrain_name; /* NULL leaves the hex out */
    int16_t elevation;
    hexmap_id terrain;
    bool matched;
} import_rule;

typedef struct importer {
    tiled_map map;
    hexmap_draft *draft;
    json_t *given_terrains; /* the wrapper's, or NULL */
    json_t *rule_terrains;  /* has the names that rules give as its keys */
    import_rule *rules;
    size_t rule_count;
    tile **tiles;
    size_t tile_count, tile_capacity;
    bool gives_costs;
} importer;

/* tile.c: appends to the importer's tiles. NULL on failure. */
tile *tile_add(importer *import, const tiled_layer *layer, uint32_t gid);

/* Fails because one of a tile's properties does not fit. */
bool tile_fail(const importer *import, const tile *used, const char *property, const char *wanted);

/* rules.c */
bool read_rules(importer *import, const field *list);

/* Sets the tile's rule, and marks every rule that matches it. */
bool match_rules(importer *import, tile *used);

/* terrains.c: names and defines the terrains, and gives each tile and rule its id. */
bool define_terrains(importer *import);

/* `name` or, if `taken` has that key, `name` with "#id" added. NULL when out of memory. */
const char *unused_name(const json_t *taken, const char *name, uint32_t id);

/* hexes.c */
bool import_hexes(importer *import);

/* objects.c: markers and roads. */
bool import_objects(importer *import);

#endif
