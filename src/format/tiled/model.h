/* A Tiled map, checked and flattened, whichever syntax it came in. All of it lives in the arena. */
#ifndef FORMAT_TILED_MODEL_H
#define FORMAT_TILED_MODEL_H

#include "format/document/document.h"
#include "format/import/source.h"

enum {
    TILE_NUMBER_MASK = 0x0fffffff,         /* the four bits above are flips */
    LAYER_PLACES_MAX = 2 * HEXMAP_BOX_MAX, /* chunks reach past the hexes that they hold */
    ALL_PLACES_MAX = 16 * HEXMAP_BOX_MAX,
    SIDE_FILES_MAX = 64 * 1024 * 1024 /* bytes of tilesets and templates, together */
};

typedef struct tiled_tileset {
    uint32_t first_gid;
    const char *name;
    json_t *tiles;      /* by id, as text; only those that the tileset describes */
    json_t *properties; /* by id likewise, in files from before Tiled 1.2 */
    hexmap_point tile_size;
    hexmap_point anchor; /* of its tile objects: 0 to 1 from the left, and from the top */
} tiled_tileset;

/* A rectangle of tiles, still encoded. A finite layer is one chunk. */
typedef struct tiled_chunk {
    hexmap_box box;
    json_t *data;
    int line; /* 0 in JSON */
} tiled_chunk;

typedef enum tiled_compression {
    TILED_PLAIN,
    TILED_ZLIB,
    TILED_GZIP,
    TILED_ZSTD
} tiled_compression;

/* Holds either chunks or objects. */
typedef struct tiled_layer {
    struct tiled_layer *above;
    const char *name;
    hexmap_point offset; /* in pixels, its groups' included */
    bool base64;
    tiled_compression compression;
    tiled_chunk *chunks;
    size_t chunk_count;
    size_t places;     /* in all its chunks */
    size_t tile_count; /* known once it is decoded */
    json_t *objects;
} tiled_layer;

typedef struct tiled_map {
    const map_source *source;
    arena *pool;
    problem *error;
    size_t side_file_bytes;

    hexmap_settings settings;
    tiled_tileset *tilesets; /* by first_gid */
    size_t tileset_count;
    tiled_layer *bottom;
    hexmap_box box; /* of every chunk */
} tiled_map;

/* Fills in all but the first three fields. The problem does not name the map's own file. */
bool tiled_read(tiled_map *map, json_t *json);

bool tiled_read_tilesets(tiled_map *map, const field *list);

/* NULL if the number is below every tileset's. */
const tiled_tileset *tileset_of(const tiled_map *map, uint32_t gid);

/* What the tileset says of a tile, which may be NULL; and its properties, NULL if no memory. */
json_t *describe_tile(const tiled_tileset *tileset, uint32_t gid, json_t **properties);

/* Parses a tileset or template that the map refers to. NULL on failure. */
json_t *tiled_read_side_file(tiled_map *map, const char *name);

/* Writes the layer's tile numbers, without their flips, chunk after chunk. */
bool tiled_decode_layer(const tiled_layer *layer, uint32_t *gids, problem *error);

/* An element of a list. One from XML is a root, since its line places it better than a path. */
field tiled_element(const field *list, size_t index);

/* Puts an XML element's line before the problem, unless one is there already. Gives false. */
bool fail_at_line(const field *element);

/* Zeroed; NULL on failure, with the problem set. */
void *tiled_allocate(const tiled_map *map, size_t count, size_t size);

/* Tells the listener, after the file's name. */
void tiled_say(const map_source *source, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
