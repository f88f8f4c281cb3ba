/* What the steps of an import share as they turn the model into a draft. No reader needs it. */
#ifndef FORMAT_IMPORT_IMPORTER_H
#define FORMAT_IMPORT_IMPORTER_H

#include "format/import/model.h"
#include "json/field.h"

enum {
    RULES_MAX = 10000,
    NO_RULE = RULES_MAX /* the lowest index wins, so this loses to every rule */
};

/* What a tile's properties say of its terrain. Each may be PROPERTY_INVALID. */
typedef struct terrain_traits {
    int32_t cost, height, opaque, cover;
} terrain_traits;

/* What a tile's properties, or the wrapper's entry for its terrain, say about entering it. */
typedef enum passage {
    PASSAGE_UNSAID,
    PASSAGE_OPEN,
    PASSAGE_CLOSED
} passage;

/* A tile as one layer uses it, and what it means. */
typedef struct used_tile {
    const model_layer *layer;
    uint32_t number;
    model_tile tile;
    const char *terrain_name;
    terrain_traits traits;
    passage passage;
    bool gives_cost; /* by its own properties, whatever the wrapper says */
    bool gives_elevation;
    bool is_meaningful;    /* it has a class, or a property that the importer knows */
    bool gives_terrain;    /* at least one hex takes its terrain from this tile */
    bool opens_impassable; /* it does so over an impassable tile, and says nothing of cost */
    int16_t elevation;
    uint16_t rule; /* the first that matches it */
    hexmap_id terrain;
} used_tile;

typedef struct import_rule {
    json_node *when; /* each key has a list of patterns */
    bool sets_terrain, sets_elevation;
    const char *terrain_name; /* where the rule sets the terrain, NULL removes the hex */
    int16_t elevation;
    hexmap_id terrain;
    bool matched;
} import_rule;

typedef struct importer {
    const map_reader *reader;
    map_model model;
    hexmap_draft *draft;
    bool is_for_starter;       /* the map will only be listed in a new wrapper */
    const model_layer *ground; /* NULL if no layer has a tile */
    bool is_ground_named;      /* by the wrapper, so that no other layer gives hexes */
    field wrapper_terrains;
    json_node *spellings;     /* of the names that are not ASCII, by their composed forms */
    json_node *rule_terrains; /* its keys are the terrains that rules name */
    import_rule *rules;
    size_t rule_count;
    used_tile **tiles;
    size_t tile_count, tile_capacity;
    bool gives_costs;
} importer;

/* tiles.c: asks the reader about a tile, and appends it to the importer's tiles. */
bool add_used_tile(importer *import, const model_layer *layer, uint32_t number);

/* Fails because one of a tile's properties is not what is `wanted`. */
bool fail_tile(const importer *import, const model_tile *tile, const char *property,
               const char *wanted);

/* ground.c: takes the layer that a wrapper's `import.layer` names, if it names one. */
bool read_ground(importer *import, const field *name);

/* Once the layers' tiles are counted: the one that has most, and the upper in a tie. */
const model_layer *fullest_layer(const map_model *model);

/* Likewise, the layer that is most like the ground. */
const model_layer *choose_ground(const map_model *model);

/* names.c. Each gives false or NULL when out of memory. This one gives Unicode's form NFC. */
const char *composed(const char *text, arena *memory);

/* Records how the wrapper spells its names. */
bool learn_spellings(importer *import, const field *document);

/* Gives the name as the wrapper spells it or, failing that, as it was first seen. */
const char *usual_spelling(const importer *import, const char *name);

typedef struct name_set {
    bool (*has)(const void *names, const char *name);
    const void *names;
    size_t count;
} name_set;

/* Gives the name or, if that is taken, "name#id". */
const char *unique_name(const char *name, uint32_t id, name_set taken, arena *memory);

/* doubts.c: once the terrains are defined, reports the choices that the file left open. */
bool say_doubts(const importer *import);

/* Fails if a tile's tileset cannot be read, and the wrapper does not say what the tile is. */
bool check_unreadable_tiles(const importer *import);

/* rules.c */
bool read_rules(importer *import, const field *list);

/* Sets the tile's rule, and marks every rule that matches it. */
bool match_rules(importer *import, used_tile *used);

/* terrains.c: names and defines the terrains, and gives each tile and rule its terrain's id. */
bool define_terrains(importer *import);

/* hexes.c */
bool import_hexes(importer *import);

/* objects.c: adds the markers and roads, once the hexes are there. */
bool import_objects(importer *import);

#endif
