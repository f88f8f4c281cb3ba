/*
 * What the parts of the Tiled parser share. XML is first turned into the tree that Tiled's JSON
 * would give, so the rest reads only that tree. A gid is Tiled's number for a tile, counted across
 * all of a map's tilesets.
 */
#ifndef FORMAT_TILED_PARSER_H
#define FORMAT_TILED_PARSER_H

#include "format/import/model.h"
#include "json/field.h"

/* The member in which an object that came from XML keeps its line. */
#define XML_LINE_KEY "@line"

enum {
    GID_MASK = 0x0fffffff /* the four bits above are flips */
};

typedef struct tiled_tileset {
    uint32_t first_gid;
    const char *name;
    json_node *tiles;       /* those that the tileset describes, with their ids as keys */
    json_node *properties;  /* likewise by id, in files from before Tiled 1.2 */
    const char *unreadable; /* NULL, or why its file cannot be read */
    hexmap_point tile_size;
    hexmap_point offset; /* by which its tiles are drawn, in pixels */
    hexmap_point anchor; /* of its tile objects: 0 to 1 from the left, and from the top */
} tiled_tileset;

/* The model's `content`. A layer's `content` is its list of objects. */
typedef struct tiled_map {
    tiled_tileset *tilesets; /* sorted by first_gid */
    size_t tileset_count;
    size_t side_file_bytes; /* of the tilesets, templates and projects read so far */
    json_node *classes;     /* the project's, by name; NULL until one is needed */
    bool has_project;
} tiled_map;

typedef enum tiled_compression {
    TILED_PLAIN,
    TILED_ZLIB,
    TILED_GZIP,
    TILED_ZSTD
} tiled_compression;

/* A chunk's `content`. */
typedef struct tiled_data {
    json_node *tiles; /* a list of gids, or text in CSV or base64 */
    bool is_base64;
    tiled_compression compression;
    int line; /* 0 in JSON */
} tiled_data;

/* xml.c: builds the tree in the arena that the thread is inside. NULL on failure. */
json_node *tiled_parse_xml(text_span text, problem *error);

/* data.c and objects.c, as map_reader describes them. */
bool tiled_decode_chunk(const map_model *model, const model_layer *layer, const model_chunk *chunk,
                        uint32_t *gids);
bool tiled_list_objects(const map_model *model, object_sink sink);

/* tileset.c */
bool tiled_read_tilesets(const map_model *model, const field *list);

/* Reads an entry of a map's list, or a template's. `referrer` is the file that holds it. */
bool tiled_read_tileset(const map_model *model, const char *referrer, const field *entry,
                        tiled_tileset *tileset);

/* NULL if the gid is below every tileset's. */
const tiled_tileset *tileset_of(const tiled_map *map, uint32_t gid);

/* Its `properties` lack those of its class, and are NULL on failure. */
model_tile tile_in(const map_model *model, const tiled_tileset *tileset, uint32_t gid);

/* The size of a tile's picture, which in an image collection is its own. */
hexmap_point size_of_tile(const tiled_tileset *tileset, uint32_t gid);

/* properties.c: turns Tiled's list of properties, its older object or NULL into an object. */
json_node *properties_by_name(const map_model *model, json_node *properties);

/*
 * Adds the members that `own` inherits from a class, if the project lets that be used as a "tile"
 * or an "object". Both give NULL on failure, and this one also if `own` is NULL.
 */
json_node *with_class_members(const map_model *model, json_node *own, const char *class_name,
                              const char *use);

/* tree.c: parses a tileset, template or project that `referrer` names. NULL on failure. */
json_node *tiled_read_side_file(const map_model *model, const char *referrer, const char *name);

/* Whether that failed for want of memory or by a limit, and not by the file's fault. */
bool tiled_is_exhausted(const map_model *model);

/* An element of a list. One from XML has no parent, so that problems give its line and no path. */
field tiled_element(const field *list, size_t index);

/* Puts an XML element's line before the problem, unless one is there already. Gives false. */
bool fail_at_line(const field *element);

/* Puts the field's place before a problem that the model or importer has set. Gives false. */
bool fail_at_field(const field *value);

/* Tiled writes empty text for what is not set, so that gives the fallback too. */
const char *tiled_text(const json_node *object, const char *key, const char *fallback);

/* A tile's or object's class, which most versions of Tiled save as "type". NULL if it has none. */
const char *class_of(const json_node *owner);

#endif
